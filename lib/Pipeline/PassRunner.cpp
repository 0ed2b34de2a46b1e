#include "Pipeline/PassRunner.h"

#include "IR/Verifier.h"

#include "llvm/Support/raw_ostream.h"

namespace unwarp {

llvm::Error checkPassNames(const PassOptions &Options) {
  for (const std::string &Name : Options.DumpAfter)
    if (Name != "all" && Name != "import")
      if (llvm::Error Unknown = findPass(Name).takeError())
        return Unknown;
  for (const std::string &Name : Options.Disabled) {
    llvm::Expected<const Pass &> Found = findPass(Name);
    if (!Found)
      return Found.takeError();
    if (Found->Kind == Pass::Required)
      return llvm::createStringError("the pass '" + Name + "' is not optional");
  }
  return llvm::Error::success();
}

void PassRunner::run(llvm::ArrayRef<Pass> Passes, Lowering &L) {
  for (const Pass &Step : Passes)
    if (!L.Refusal && (Step.Kind != Pass::IfLikely || L.Shape.Likely) &&
        (Step.Kind != Pass::Tuning || L.isTuned()) &&
        !llvm::is_contained(Options.Disabled, Step.Name))
      runOne(Step, L);
}

void PassRunner::runOne(const Pass &Step, Lowering &L) {
  assert(includes(Step.Takes, L.At) && "a pass is listed in the wrong phase");
  {
    const llvm::TimeRegion Timed(timer(Step.Name));
    Step.Run(L);
  }
  if (!L.Refusal)
    inspect(Step.Name, L);
}

void PassRunner::inspect(llvm::StringRef Name, const Lowering &L) const {
  if (llvm::is_contained(Options.DumpAfter, Name) || llvm::is_contained(Options.DumpAfter, "all")) {
    llvm::buffer_ostream Out(llvm::errs());
    Out << "// After " << Name << ":\n";
    printListing(L.toListing(), L.K, Out);
  }
  if (!Options.Verify)
    return;
  if (llvm::Error Fault = verify(L.Tree, L.At, L.K))
    llvm::reportFatalInternalError("the IR of '" + L.Name + "' is broken after '" + Name +
                                   "': " + llvm::toString(std::move(Fault)));
}

llvm::Timer *PassRunner::timer(llvm::StringRef Name) {
  return Options.Time ? &Timers.try_emplace(Name, Name, Name, Times).first->second : nullptr;
}

} // namespace unwarp
