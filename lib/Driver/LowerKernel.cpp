#include "Driver/LowerKernel.h"

#include "Emit/Emit.h"
#include "Frontend/Kernels.h"
#include "Kernel/Build.h"
#include "Lowering/Review.h"

namespace unwarp {

static void countLoops(const Block &Tree, Verdict &Result) {
  walk(Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::LaneLoop) && !runsOneLane(S)) {
      ++Result.Loops;
      Result.VectorLoops += S.Vector ? 1 : 0;
    }
  });
}

Verdict lowerKernel(const clang::FunctionDecl &Function, llvm::StringRef Namespace,
                    llvm::ArrayRef<BlockSize> LikelySizes, bool FastMath) {
  Kernel Owner;
  std::variant<Block, Remark> Built = buildTree(Function, FastMath, Owner);
  Verdict Result;
  Result.Name = kernelName(Function);
  Result.Position = Owner.position(0);

  if (const Remark *Reason = std::get_if<Remark>(&Built)) {
    Result.Reasons = {*Reason};
    if (Reason->Kind == RemarkKind::WideSync)
      return Result;
    const std::optional<Remark> Meeting = findSynchronization(Function, Reason->Kind);
    if (Meeting && Meeting->Position != Reason->Position)
      Result.Reasons.push_back(*Meeting);
    Result.Optimized = !Meeting;
    Result.How = Meeting ? Way::Fibers : Way::ThreadLoop;
    return Result;
  }

  Plan Planned = makePlan(std::get<Block>(std::move(Built)), LikelySizes, Owner);
  if (Planned.Reason) {
    Result.Reasons = {*Planned.Reason};
    return Result;
  }
  Result.How = Way::LaneLoops;
  Result.Optimized = true;
  Result.Barriers = Planned.Barriers;
  countLoops(Planned.Versions.front().Tree, Result);
  Result.Code = emitKernel(Planned, Namespace, Owner);
  Result.Details = std::move(Planned.Details);
  return Result;
}

} // namespace unwarp
