#include "Rewrite/Passes.h"

#include "clang/AST/Expr.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace unwarp {

static void redirectToDevice(const DeclRefExpr &Name, const ParsedFile &File, Edits &Out) {
  const auto *Function = dyn_cast<FunctionDecl>(Name.getDecl());
  if (!Function || !Function->getIdentifier() || !Function->isExternC())
    return;
  const StringRef Replacement = llvm::StringSwitch<StringRef>(Function->getName())
                                    .Case("__assert_fail", "::unwarp::assertFailedHere")
                                    .Case("clock", "::unwarp::deviceClock")
                                    .Default("");
  const std::optional<TokenRange> Range = File.tokensOf(Name.getSourceRange());
  if (Replacement.empty() || !Range)
    return;
  for (unsigned Index = Range->First; Index <= Range->Last; ++Index)
    Out.replace(Index, Index == Range->Last ? Replacement : "");
}

void useDeviceLibrary(const ParsedFile &File, const DeviceCode &Device, Edits &Out) {
  for (const FunctionDecl *Function : Device.Functions)
    forEachStatement(*Function, [&](const Stmt &Statement) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(&Statement))
        redirectToDevice(*Name, File, Out);
    });
}

} // namespace unwarp
