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

/// Turns the first `extern` declaration of a variable that the file never defines into a
/// definition.
bool defineExtern(const VarDecl &Variable, const ParsedFile &File, Edits &Out) {
  const std::optional<unsigned> Name = File.tokenAt(Variable.getLocation());
  if (!Name || Variable.hasDefinition() || !Variable.isFirstDecl() ||
      Variable.isLocalExternDecl() || Variable.getType()->isIncompleteType() ||
      Variable.getType().isConstant(File.context()))
    return false;
  const ArrayRef<Token> Code = File.tokens();
  for (unsigned At = declarationStart(Code, *Name); At < *Name; ++At)
    if (Code[At].is("extern") && Code[At + 1].Kind != TokenKind::Literal) {
      Out.replace(At, "static");
      return true;
    }
  return false;
}

} // namespace

void registerVariables(const ParsedFile &File, const Inventory &Declared, bool Relocatable,
                       Edits &Out) {
  unsigned Count = 0;
  for (const VarDecl *Variable : Declared.Variables) {
    const MemorySpace Space = memorySpaceOf(*Variable);
    if (Space == MemorySpace::Shared || Variable->isTemplated() ||
        Variable->getType()->isReferenceType())
      continue;
    const bool MayDefine =
        !Relocatable && Space != MemorySpace::Texture && Space != MemorySpace::Surface;
    if (!Variable->isThisDeclarationADefinition() &&
        !(MayDefine && defineExtern(*Variable, File, Out)))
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
