#include "Frontend/Sema/ExecutionSpaces.h"
#include "Rewrite/Passes.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace unwarp {
namespace {

/// The program's first declaration of a function of the C library that it defines for the device
/// alone. Under its own name, that would take the library's place on the host too.
const FunctionDecl *ownVersionOf(const FunctionDecl &Function, const ParsedFile &File) {
  const FunctionDecl *Own = Function.getDefinition();
  if (!Own || !Own->isExternC() || !File.isUserText(Own->getLocation()) ||
      File.isUserText(Own->getFirstDecl()->getLocation()) ||
      executionSpaceOf(*Own, File) != ExecutionSpace::Device)
    return nullptr;
  while (File.isUserText(Own->getPreviousDecl()->getLocation()))
    Own = Own->getPreviousDecl();
  return Own;
}

std::string ownName(const FunctionDecl &Function) {
  return "unwarpOwn_" + Function.getName().str();
}

void renameOwnVersion(const FunctionDecl &Function, const ParsedFile &File, Edits &Out) {
  for (const FunctionDecl *Declared : Function.redecls())
    if (const std::optional<unsigned> Name = File.tokenAt(Declared->getLocation()))
      Out.replace(*Name, ownName(Function));
  // Each file may have one.
  if (const std::optional<unsigned> Start = File.tokenAt(Function.getInnerLocStart());
      Start && !Function.isInlineSpecified())
    Out.insertBefore(*Start, "inline ");
}

std::string deviceNameOf(const FunctionDecl &Function, unsigned Use, const ParsedFile &File,
                         bool Checked) {
  if (const FunctionDecl *Own = ownVersionOf(Function, File);
      Own && File.tokenAt(Own->getLocation()) < Use)
    return "::" + ownName(Function);
  return llvm::StringSwitch<std::string>(Function.getName())
      .Case("__assert_fail", "::unwarp::assertFailedHere")
      .Case("clock", "::unwarp::deviceClock")
      .Case("printf", "::unwarp::devicePrintf")
      .Case("malloc", Checked ? "" : "::unwarp::deviceMalloc")
      .Case("free", Checked ? "" : "::unwarp::deviceFree")
      .Default("");
}

void redirectToDevice(const DeclRefExpr &Name, const ParsedFile &File, bool Checked, Edits &Out) {
  const auto *Function = dyn_cast<FunctionDecl>(Name.getDecl());
  if (!Function || !Function->getIdentifier() || !Function->isExternC())
    return;
  const std::optional<TokenRange> Range = File.tokensOf(Name.getSourceRange());
  if (!Range)
    return;
  const std::string Replacement = deviceNameOf(*Function, Range->First, File, Checked);
  if (!Replacement.empty())
    for (unsigned Index = Range->First; Index <= Range->Last; ++Index)
      Out.replace(Index, Index == Range->Last ? Replacement : "");
}

/// The `new` keywords and the operands of `delete` that use the global heap, in every
/// instantiation.
class HeapUses {
public:
  explicit HeapUses(const ParsedFile &File) : File(File) {}

  void note(const Stmt &Statement) {
    if (const auto *New = dyn_cast<CXXNewExpr>(&Statement); New && New->getOperatorNew()) {
      const std::optional<unsigned> First = File.tokenAt(New->getBeginLoc());
      if (First && File.tokens()[*First + New->isGlobalNew()].is("new"))
        Allocations.try_emplace(*First + New->isGlobalNew(), true).first->second &=
            New->getNumPlacementArgs() == 0 && !isa<CXXMethodDecl>(New->getOperatorNew());
    } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Statement);
               Delete && Delete->getOperatorDelete()) {
      const Expr *Operand = Delete->getArgument()->IgnoreUnlessSpelledInSource();
      if (const auto Range = File.tokensOf(Delete->getArgument()->getSourceRange()))
        Deletions.try_emplace(*Range, true).first->second &=
            Operand->getType()->isPointerType() && !isa<CXXMethodDecl>(Delete->getOperatorDelete());
    }
  }

  void countAgainstLimit(Edits &Out) const {
    for (const auto &[Keyword, IsGlobal] : Allocations)
      if (IsGlobal)
        Out.replace(Keyword, "new (::unwarp::OnDeviceHeap{})");
    for (const auto &[Operand, IsGlobal] : Deletions)
      if (IsGlobal)
        Out.wrap(Operand, " ::unwarp::leavingHeap(", ")");
  }

private:
  const ParsedFile &File;
  std::map<unsigned, bool> Allocations;
  std::map<TokenRange, bool> Deletions;
};

} // namespace

void useDeviceLibrary(const ParsedFile &File, const DeviceCode &Device, bool Checked, Edits &Out) {
  HeapUses Heap(File);
  for (const FunctionDecl *Function : Device.Functions) {
    if (ownVersionOf(*Function, File))
      renameOwnVersion(*Function, File, Out);
    forEachStatement(*Function, [&](const Stmt &Statement) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement))
        redirectToDevice(*Name, File, Checked, Out);
      // A constant expression cannot hold a placement `new`.
      else if (!Checked && !Function->isConstexprSpecified())
        Heap.note(Statement);
    });
  }
  Heap.countAgainstLimit(Out);
}

} // namespace unwarp
