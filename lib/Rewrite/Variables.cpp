#include "Rewrite/Names.h"
#include "Rewrite/Passes.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// The whole declaration, up to its semicolon.
std::optional<TokenRange> declarationOf(const VarDecl &Variable, const ParsedFile &File) {
  const ArrayRef<Token> Code = File.tokens();
  const std::optional<unsigned> Begin = File.tokenAt(Variable.getBeginLoc());
  if (!Begin)
    return std::nullopt;
  unsigned Last = *Begin;
  while (Last + 1 < Code.size() && !Code[Last].is(";"))
    Last = (Code[Last].opens() ? matchingBracket(Code, Last).value_or(Last) : Last) + 1;
  return TokenRange{declarationStart(Code, *Begin), Last};
}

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

// A struct is a type of its own in each instantiation, is visible to lambdas without a capture, and
// can be jumped over. Nothing ever constructs it, as on a GPU.
void placeSharedVariables(const ParsedFile &File, const Inventory &Declared, Edits &Out) {
  const ArrayRef<Token> Code = File.tokens();
  llvm::DenseMap<SourceLocation, std::string> Structs;
  for (const VarDecl *Variable : Declared.Variables) {
    if (memorySpaceOf(*Variable) != MemorySpace::Shared || Variable->hasExternalStorage() ||
        Structs.contains(Variable->getBeginLoc()))
      continue;
    const std::optional<TokenRange> Range = declarationOf(*Variable, File);
    if (!Range)
      continue;
    const std::string Name = llvm::formatv("Shared{0}_{1}", Structs.size(), Variable->getName());
    Structs[Variable->getBeginLoc()] = Name;
    Out.wrap(*Range, "struct " + Name + " { ", " };");
    for (unsigned Index = Range->First; Index < Range->Last; ++Index)
      if (Code[Index].isOneOf("static", "inline"))
        Out.replace(Index, "");
      else if (Code[Index].opens())
        Index = matchingBracket(Code, Index).value_or(Index);
  }

  for (const DeclRefExpr *Use : Declared.SharedUses) {
    const auto *Variable = cast<VarDecl>(Use->getDecl());
    const std::optional<TokenRange> Range = File.tokensOf(Use->getSourceRange());
    if (!Range)
      continue;
    if (Variable->hasExternalStorage()) {
      Out.wrap(*Range, "::unwarp::dynamicShared<decltype(", ")>()");
      continue;
    }
    for (unsigned Qualifier = Range->First; Qualifier < Range->Last; ++Qualifier)
      Out.replace(Qualifier, "");
    Out.replace(Range->Last,
                "::unwarp::shared<" + Speller().scope(*Variable->getDeclContext()).value_or("") +
                    Structs.lookup(Variable->getBeginLoc()) + ">()." + Code[Range->Last].Text);
  }
}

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
