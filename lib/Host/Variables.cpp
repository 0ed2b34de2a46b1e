#include "Host/Variables.h"

#include "Frontend/Sema/Kernels.h"
#include "Frontend/Sema/Names.h"
#include "Host/Passes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace unwarp {
namespace {

/// The `extern` that keeps a variable's first declaration from being its definition.
std::optional<unsigned> needlessExtern(const VarDecl &Variable, const ParsedFile &File) {
  const VarDecl &First = *Variable.getFirstDecl();
  const std::optional<unsigned> Name = File.tokenAt(First.getLocation());
  const MemorySpace Space = memorySpaceOf(First);
  if (!Name || First.hasDefinition() || First.isLocalExternDecl() ||
      First.getType()->isIncompleteType() || First.getType().isConstant(File.context()) ||
      Space == MemorySpace::Texture || Space == MemorySpace::Surface)
    return std::nullopt;
  const ArrayRef<Token> Code = File.tokens();
  for (unsigned At = declarationStart(Code, *Name); At < *Name; ++At)
    if (Code[At].is("extern") && Code[At + 1].Kind != TokenKind::Literal)
      return At;
  return std::nullopt;
}

} // namespace

std::vector<DeviceVariable> pairVariables(const View *Host, View Device, bool Relocatable) {
  std::vector<DeviceVariable> Pairs;
  llvm::StringMap<size_t> Places;
  const auto Add = [&](View Side, const VarDecl *DeviceVariable::*Member) {
    for (const VarDecl *Variable : Side.Declared.Variables) {
      if (memorySpaceOf(*Variable) == MemorySpace::Shared || Variable->isTemplated() ||
          Variable->getType()->isReferenceType())
        continue;
      const Speller::Spelling Name = Speller().name(*Variable);
      if (!Name)
        continue;
      const auto [Place, IsNew] = Places.try_emplace(*Name, Pairs.size());
      DeviceVariable &Pair = IsNew ? Pairs.emplace_back() : Pairs[Place->second];
      Pair.Name = *Name;
      Pair.*Member = Variable->getDefinition() ? Variable->getDefinition() : Variable;
      Pair.IsDefined =
          Variable->hasDefinition() || (!Relocatable && needlessExtern(*Variable, Side.File));
    }
  };
  Add(Device, &DeviceVariable::OnDevice);
  if (Host)
    Add(*Host, &DeviceVariable::OnHost);
  return Pairs;
}

void offerAddresses(const HostRequest &Request, Edits &Out) {
  llvm::StringSet<> Offered;
  const auto Offer = [&](const ValueDecl &Declared, const Twine &Check) {
    const std::string Symbol = addressSymbol(Declared);
    if (Offered.insert(Symbol).second)
      Out.append(
          positionOf(Declared.getLocation(), Declared.getASTContext().getSourceManager()),
          llvm::formatv("UNWARP_OFFER({0}, {1}){2}", Symbol, *Speller().address(Declared), Check));
  };
  for (const DeviceVariable &Variable : Request.Variables) {
    if (!Variable.OnHost || !Variable.IsDefined)
      continue;
    if (const std::optional<unsigned> Keyword = needlessExtern(*Variable.OnHost, Request.Host.File))
      Out.replace(*Keyword, "static");
    const VarDecl &Declared = Variable.declaration();
    Offer(
        Declared,
        llvm::formatv(" UNWARP_SAME_SIZE({0}, {1})",
                      Declared.getASTContext().getTypeSizeInChars(Declared.getType()).getQuantity(),
                      Variable.Name));
  }
  for (const ValueDecl *Imported : Request.Imports)
    Offer(*Imported, "");
}

} // namespace unwarp
