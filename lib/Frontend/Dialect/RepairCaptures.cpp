#include "Frontend/Dialect/Repairer.h"
#include "Frontend/Sema/Closures.h"

#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace unwarp {

void unifyCaptures(const RepairRound &Round) {
  struct Lambda {
    CaptureDefault Default;
    std::vector<std::string> Captures;
    bool Varies = false;
  };
  llvm::MapVector<SourceLocation, Lambda> Passed;
  for (const CXXRecordDecl *Closure : passedClosures(Round.Declared))
    if (const std::optional<CaptureDefault> Default = captureDefaultOf(*Closure, Round.File))
      Passed.insert({Closure->getLocation(), {*Default, capturesOf(*Closure)}});

  for (const FunctionDecl *Function : Round.Declared.Functions) {
    const CXXRecordDecl *Closure =
        isLambdaCallOperator(Function) ? cast<CXXMethodDecl>(Function)->getParent() : nullptr;
    auto *Known = Closure ? Passed.find(Closure->getLocation()) : Passed.end();
    if (Known == Passed.end() || Closure->isDependentContext())
      continue;
    Lambda &Shared = Known->second;
    const std::vector<std::string> Own = capturesOf(*Closure);
    Shared.Varies |= Own != Shared.Captures;
    for (const std::string &Name : Own) {
      // Written out, the elements of a pack stay together.
      Shared.Varies |= Name.ends_with("...");
      if (!llvm::is_contained(Shared.Captures, Name))
        Shared.Captures.push_back(Name);
    }
  }

  for (const auto &[Default, Captures, Varies] : llvm::make_second_range(Passed))
    if (Varies) {
      Round.Out.remove(Default.Removed);
      Round.Out.insertBefore(Default.Close, Round.Strings.save(Default.addition(Captures)));
    }
}

} // namespace unwarp
