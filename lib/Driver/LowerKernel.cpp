#include "Driver/LowerKernel.h"

#include "Emit/Emit.h"
#include "Frontend/Sema/Kernels.h"
#include "Pipeline/OptimizationRemarks.h"

namespace unwarp {

static void countLoops(const Block &Tree, Verdict &Result) {
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::LaneLoop) && !runsOneLane(S)) {
      ++Result.Loops;
      Result.VectorLoops += S.Vector ? 1 : 0;
    }
  });
}

/// The fallback runs as a plain loop, unless its threads may wait for each other.
static Verdict fallBack(const clang::FunctionDecl &Function, const Remark &Reason, Verdict Result) {
  Result.Reasons = {Reason};
  if (llvm::is_contained({RemarkKind::SpinWait, RemarkKind::DivergentBarriers,
                          RemarkKind::DivergentWarpSync, RemarkKind::WideSync},
                         Reason.Kind))
    return Result;
  const std::optional<Remark> Meeting = findSynchronization(Function, Reason.Kind);
  if (Meeting && Meeting->Position != Reason.Position)
    Result.Reasons.push_back(*Meeting);
  Result.Optimized = !Meeting;
  Result.How = Meeting ? Way::Fibers : Way::ThreadLoop;
  return Result;
}

LoweredKernel lowerKernel(const clang::FunctionDecl &Function, llvm::StringRef Namespace,
                          llvm::ArrayRef<BlockSize> LikelySizes, const LoweringOptions &Options,
                          NamedDeclarations &Named, PassRunner &Passes) {
  Kernel Owner;
  NamedDeclarations Used;
  std::variant<Block, Remark> Built = [&] {
    const llvm::TimeRegion Timed(Passes.timer("import"));
    return buildTree(Function, Options.Floats, targetOf(Options.Machine).hasVectors(), Owner, Used);
  }();
  Verdict Result;
  Result.Name = kernelName(Function);
  Result.Position = Owner.position(0);

  if (const Remark *Reason = std::get_if<Remark>(&Built))
    return {fallBack(Function, *Reason, std::move(Result))};
  Lowering Imported(Owner, Result.Name, std::get<Block>(std::move(Built)));
  Imported.Shape.Machine = Options.Machine;
  Plan Planned =
      makePlan(std::move(Imported), LikelySizes, Options.KernelsInFile, Options.Spent, Passes);
  if (Planned.Reason)
    return {fallBack(Function, *Planned.Reason, std::move(Result))};

  Named.insert_range(Used);
  Result.How = Way::LaneLoops;
  Result.Optimized = true;
  Result.Barriers = Planned.Barriers;
  countLoops(Planned.Versions.front().Tree, Result);
  const llvm::TimeRegion Timed(Passes.timer("emit"));
  EmittedKernel Emitted = emitKernel(Planned, Namespace, Options.MarksLines, Owner);
  Result.Code = std::move(Emitted.Text);
  Result.Details = std::move(Planned.Details);
  return {std::move(Result), Planned.Versions.size(), Emitted.OutOfLineCalls,
          Planned.Versions.front().Shape.Fibers, Options.Spent};
}

Verdict giveUpLaneLoops(const clang::FunctionDecl &Function, const Verdict &Lowered) {
  const Verdict Slow = runOnFibers(Lowered.Name, Lowered.Position, RemarkKind::TooLarge,
                                   "the loops of this file would take minutes to compile, and this "
                                   "kernel's are among the longest; -Ofc=0 lifts the limit");
  return fallBack(Function, Slow.Reasons.front(), Slow);
}

Verdict runOnFibers(std::string Name, SourcePosition At, RemarkKind Kind,
                    const llvm::Twine &Reason) {
  Verdict Decided;
  Decided.Name = std::move(Name);
  Decided.Position = std::move(At);
  Decided.Reasons.push_back({Kind, Decided.Position, Reason.str(), {}});
  return Decided;
}

} // namespace unwarp
