#include "Pipeline/OptimizationRemarks.h"

#include "Analysis/VectorCost.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace unwarp {

static std::string whyScalar(const Stmt &S, const AffineAxis &Lanes) {
  if (S.isLoop())
    return "each thread runs this loop by itself, since it mostly accesses scattered memory";
  if (S.PerThread && S.is(StmtKind::If))
    return "each thread picks its own one of many cases";
  if (S.PerThread)
    return "a few threads at a time run this loop, since each sums over memory of its own";
  if (S.is(StmtKind::LaneLoop) && mostlyStrides(S.Body, Lanes))
    return "the lanes do little but load and store at addresses that are far apart";
  if (S.is(StmtKind::Atomic))
    return "this atomic runs one lane at a time";
  if (S.is(StmtKind::Call))
    return "'" + llvm::StringRef(S.Function->Name).ltrim(':').str() +
           "' is called one lane at a time";
  if (S.is(StmtKind::Store) && classifyAccess(S.address(), Lanes) != Access::Contiguous)
    return "the lanes store to addresses that are not consecutive";
  return "a volatile access or a library call here has no vector form";
}

static const Stmt &causeOfScalar(const Stmt &S, const AffineAxis &Lanes) {
  for (const Block *Arm : {&S.Body, &S.Else})
    for (const Stmt &Inner : *Arm)
      if (!S.isLoop() && !S.PerThread && isScalar(Inner, Lanes))
        return causeOfScalar(Inner, Lanes);
  return S; // NOLINT(bugprone-return-const-ref-from-parameter): S is part of the tree.
}

bool runsOneLane(const Stmt &LaneLoop) {
  return contains(LaneLoop.Body, [](const Stmt &S) {
    return S.PerThread && S.is(StmtKind::If) && S.condition()->isTrue();
  });
}

static void remarkOnLoop(const Stmt &Loop, const AffineAxis &Lanes, Kernel &K,
                         std::vector<Remark> &Notes) {
  if (runsOneLane(Loop))
    return;
  if (Loop.Vector) {
    Notes.push_back(
        K.remark(RemarkKind::VectorLoop, Loop.Origin, "the lane loop from here is vectorizable"));
  } else {
    const Stmt &Cause = causeOfScalar(Loop, Lanes);
    Notes.push_back(
        K.remark(RemarkKind::ScalarLoop, Cause.Origin, "scalar loop: " + whyScalar(Cause, Lanes)));
  }
  walk(Loop.Body, [&](const Stmt &S) {
    const auto Gathers = [&](const Expr *E) {
      return E->Kind == Op::Load && classifyAccess(E->arg(0), Lanes) == Access::Scattered;
    };
    if (Loop.Vector &&
        llvm::any_of(S.Args, [&](const Expr *Arg) { return contains(Arg, Gathers); }))
      Notes.push_back(
          K.remark(RemarkKind::Gather, S.Origin,
                   "this load gathers: its address does not step evenly with threadIdx.x"));
    if (S.is(StmtKind::Store) && classifyAccess(S.address(), Lanes) == Access::Scattered)
      Notes.push_back(
          K.remark(RemarkKind::Scatter, S.Origin,
                   "this store scatters: its address does not step evenly with threadIdx.x"));
    if (S.is(StmtKind::Atomic) && S.Scope == AtomicScope::Locked)
      Notes.push_back(K.remark(RemarkKind::ContendedAtomic, S.Origin,
                               "every thread locks global memory for this atomic"));
  });
}

void addOptimizationRemarks(const Version &Made, Kernel &K, std::vector<Remark> &Notes) {
  Notes.insert(Notes.begin(),
               K.remark(RemarkKind::Specialized, 0, "specialized for " + describe(Made.Shape)));
  llvm::SetVector<llvm::StringRef> Stored;
  for (const auto &[Var, Kept] : Made.Homes)
    if (Var->Where == Space::Register && !Var->Temporary &&
        (Kept.Count == Copies::PerLane || Kept.Count == Copies::PerThread))
      Stored.insert(Var->Name);
  if (!Stored.empty())
    Notes.push_back(K.remark(RemarkKind::PerThreadStorage, 0,
                             "kept per thread between loops: " + llvm::join(Stored, ", ")));

  const Ranges Bounds(Made.Tree, Made.Shape);
  const AffineAxis Lanes{Level::Lane, Made.Levels, Bounds, K};
  walk(Made.Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::LaneLoop))
      remarkOnLoop(S, Lanes, K, Notes);
    else if (S.is(StmtKind::CombinedAtomic))
      Notes.push_back(
          K.remark(RemarkKind::Transformed, S.Origin, "a row's lanes share one atomic here"));
    else if (S.is(StmtKind::Group) && S.Body.size() > 1)
      Notes.push_back(K.remark(RemarkKind::Transformed, S.Origin,
                               llvm::Twine("each lane ") +
                                   (S.Body.front().Target ? "loads " : "stores ") +
                                   llvm::Twine(S.Body.size()) + " neighbouring values at once"));
  });

  // Unrolling repeats a statement, but not what there is to say about it.
  std::vector<Remark> Distinct;
  for (Remark &Note : Notes)
    if (llvm::none_of(Distinct, [&](const Remark &Earlier) {
          return Earlier.Position == Note.Position && Earlier.Message == Note.Message;
        }))
      Distinct.push_back(std::move(Note));
  Notes = std::move(Distinct);
}

} // namespace unwarp
