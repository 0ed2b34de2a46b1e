#include "Frontend/Sema/ExecutionSpaces.h"
#include "Rewrite/Passes.h"

#include "clang/AST/Expr.h"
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

std::string deviceNameOf(const FunctionDecl &Function, unsigned Use, const ParsedFile &File) {
  if (const FunctionDecl *Own = ownVersionOf(Function, File);
      Own && File.tokenAt(Own->getLocation()) < Use)
    return "::" + ownName(Function);
  return llvm::StringSwitch<std::string>(Function.getName())
      .Case("__assert_fail", "::unwarp::assertFailedHere")
      .Case("clock", "::unwarp::deviceClock")
      .Default("");
}

void redirectToDevice(const DeclRefExpr &Name, const ParsedFile &File, Edits &Out) {
  const auto *Function = dyn_cast<FunctionDecl>(Name.getDecl());
  if (!Function || !Function->getIdentifier() || !Function->isExternC())
    return;
  const std::optional<TokenRange> Range = File.tokensOf(Name.getSourceRange());
  if (!Range)
    return;
  const std::string Replacement = deviceNameOf(*Function, Range->First, File);
  if (!Replacement.empty())
    for (unsigned Index = Range->First; Index <= Range->Last; ++Index)
      Out.replace(Index, Index == Range->Last ? Replacement : "");
}

} // namespace

void useDeviceLibrary(const ParsedFile &File, const DeviceCode &Device, Edits &Out) {
  for (const FunctionDecl *Function : Device.Functions) {
    if (ownVersionOf(*Function, File))
      renameOwnVersion(*Function, File, Out);
    forEachStatement(*Function, [&](const Stmt &Statement) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement))
        redirectToDevice(*Name, File, Out);
    });
  }
}

} // namespace unwarp
