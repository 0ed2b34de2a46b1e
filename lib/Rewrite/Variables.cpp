#include "Rewrite/Names.h"
#include "Rewrite/Passes.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

StringRef nameOf(MemorySpace Space) {
  switch (Space) {
  case MemorySpace::Constant:
    return "Constant";
  case MemorySpace::Managed:
    return "Managed";
  case MemorySpace::Texture:
    return "Texture";
  case MemorySpace::Surface:
    return "Surface";
  default:
    return "Device";
  }
}

} // namespace

void registerVariables(const ParsedFile &File, const Inventory &Declared, Edits &Out) {
  unsigned Count = 0;
  for (const VarDecl *Variable : Declared.Variables) {
    const MemorySpace Space = memorySpaceOf(*Variable);
    if (Space == MemorySpace::Shared || Variable->isTemplated() ||
        !Variable->isThisDeclarationADefinition() || Variable->getType()->isReferenceType())
      continue;
    const Speller::Spelling Name = Speller().name(*Variable);
    if (!Name)
      continue;
    Out.append(File.position(Variable->getLocation()),
               llvm::formatv("UNWARP_REGISTER_VARIABLE({0}, {1}, {2}, {3}, {4})", ++Count,
                             nameOf(Space), stringLiteral(StringRef(*Name).drop_front(2)),
                             stringLiteral(linkName(*Variable)), *Name));
  }
}

} // namespace unwarp
