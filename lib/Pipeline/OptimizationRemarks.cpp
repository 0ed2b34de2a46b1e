#include "Pipeline/OptimizationRemarks.h"

#include "Analysis/VectorCost.h"
#include "Vectorize/AccessPlan.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace unwarp {

bool runsOneLane(const Stmt &LaneLoop) {
  return contains(LaneLoop.Body, [](const Stmt &S) {
    return S.PerThread && S.is(StmtKind::If) && S.condition()->isTrue();
  });
}

namespace {

/// Says what takes time in lane loops.
class CostFinder {
public:
  CostFinder(const Version &Made, Kernel &K, std::vector<Remark> &Notes)
      : Shape(Made.Shape), K(K), Notes(Notes), Bounds(Made.Tree, Shape),
        Lanes{Level::Lane, Made.Levels, Bounds, K}, Patterns(Lanes) {
    Patterns.SplitsPrivate = true;
  }

  void visitLoop(const Stmt &Loop) {
    if (runsOneLane(Loop))
      return;
    if (Loop.Vector) {
      note(RemarkKind::VectorLoop, Loop, "the lane loop from here is vectorizable");
    } else if (isScalar(Loop, Lanes)) {
      for (const Stmt &S : Loop.Body)
        findScalarCauses(S);
    } else if (mostlyStrides(Loop.Body, Lanes)) {
      noteScalar(Loop, "the lanes do little but load and store at addresses that are far apart");
    }
    for (const Stmt &S : Loop.Body)
      findAccesses(S, Loop.Vector);
  }

private:
  void note(RemarkKind Kind, const Stmt &At, const llvm::Twine &Message) {
    Notes.push_back(K.remark(Kind, At.Origin, Message));
  }
  void noteScalar(const Stmt &At, const llvm::Twine &Why) {
    note(RemarkKind::ScalarLoop, At, "scalar loop: " + Why);
  }

  /// By the name that the user wrote, where the tree still has it.
  std::string nameOfCall(const Stmt &S, const Callee &Function) const {
    const llvm::StringRef Written = K.libraryCall(S.Origin);
    llvm::StringRef Name = Written.empty() ? Function.Name : Written;
    if (Name.ltrim(':').starts_with("unwarp::") || Name.starts_with("lanes::"))
      return "the function here";
    Name = Name.split('<').first;
    Name = Name.substr(Name.find_last_of(':') + 1);
    Name.consume_front("__builtin_");
    return "'" + Name.str() + "'";
  }

  void findScalarCauses(const Stmt &S) {
    if (S.isLoop())
      return noteScalar(
          S, "each thread runs this loop by itself, since it mostly accesses scattered memory");
    if (S.PerThread)
      return noteScalar(S, S.is(StmtKind::If) ? "each thread picks its own one of many cases"
                                              : "a few threads at a time run this loop, since each "
                                                "sums over memory of its own");
    if (S.is(StmtKind::Atomic) && isScalar(S, Lanes))
      noteScalar(S, "this atomic runs one lane at a time");
    else if (S.is(StmtKind::Call) && !endsKernel(*S.Function) && !S.isPrefetch())
      noteScalar(S, nameOfCall(S, *S.Function) + " is called one lane at a time");
    else if (S.Volatile || llvm::any_of(S.Args, std::mem_fn(&Expr::HasVolatile)))
      noteScalar(S, "this volatile access runs one lane at a time");
    else if (S.is(StmtKind::Store) && !Shape.target().hasVectors() && isScattered(S.address()))
      noteScalar(S, "the lanes store to addresses that are not consecutive");
    for (const Expr *Arg : S.Args)
      walk(Arg, [&](const Expr *E) {
        if (E->isScalarCall())
          noteScalar(S, nameOfCall(S, *E->Function) + " is called one lane at a time");
      });
    for (const Block *Arm : {&S.Body, &S.Else})
      for (const Stmt &Inner : *Arm)
        findScalarCauses(Inner);
  }

  /// Such a call costs nothing while all goes well.
  static bool endsKernel(const Callee &Function) {
    return llvm::StringRef(Function.Name).ends_with("::assertFailed");
  }

  /// Whether each lane needs an access of its own.
  bool isScattered(const Expr *Address, bool Stores = true) {
    const Access Kind = classifyAccess(Address, Lanes);
    if (Kind == Access::Uniform || Kind == Access::Contiguous)
      return false;
    if (!Shape.target().hasVectors())
      return Kind == Access::Scattered;
    const std::optional<ByteOffsets> Offsets =
        offsetsInVector(Address, Address, Patterns, Shape, K);
    const auto Size = static_cast<unsigned>(Address->Ty->Element->Size);
    return !Offsets ||
           !planAccess({.Columns = {{Size, *Offsets}}, .Stores = Stores}, Shape.target());
  }

  void noteIfScattered(const Stmt &S, const Expr *Address, bool Stores, bool InGroup) {
    if (InGroup ? classifyAccess(Address, Lanes) != Access::Scattered ||
                      offsetsInVector(Address, Address, Patterns, Shape, K)
                : !isScattered(Address, Stores))
      return;
    note(Stores ? RemarkKind::Scatter : RemarkKind::Gather, S,
         llvm::Twine(Stores ? "this store scatters" : "this load gathers") +
             ": neighbouring threads' addresses do not lie together");
  }

  void findAccesses(const Stmt &S, bool InVectors, bool InGroup = false) {
    for (const Expr *Arg : S.Args)
      walk(Arg, [&](const Expr *E) {
        if (InVectors && E->Kind == Op::Load)
          noteIfScattered(S, E->arg(0), false, InGroup);
      });
    if (S.is(StmtKind::Store) && !S.PerThread)
      noteIfScattered(S, S.address(), true, InGroup || !InVectors);
    if (S.is(StmtKind::Atomic) && S.Scope == AtomicScope::Locked)
      note(RemarkKind::ContendedAtomic, S, "every thread locks global memory for this atomic");
    for (const Block *Arm : {&S.Body, &S.Else})
      for (const Stmt &Inner : *Arm)
        findAccesses(Inner, InVectors, S.is(StmtKind::Group));
  }

  const BlockShape &Shape;
  Kernel &K;
  std::vector<Remark> &Notes;
  const Ranges Bounds;
  const AffineAxis Lanes;
  LanePatterns Patterns;
};

} // namespace

void addOptimizationRemarks(const Version &Made, Kernel &K, std::vector<Remark> &Notes) {
  Notes.insert(Notes.begin(),
               K.remark(RemarkKind::Specialized, 0, "specialized for " + describe(Made.Shape)));
  llvm::SetVector<llvm::StringRef> Stored;
  for (const auto &[Var, Kept] : Made.Homes)
    if (Var->Where == Space::Register && !Var->Temporary && K.libraryCall(Var->Origin).empty() &&
        (Kept.Count == Copies::PerLane || Kept.Count == Copies::PerThread))
      Stored.insert(llvm::StringRef(Var->Name).take_front(Var->Name.find("___")));
  if (!Stored.empty())
    Notes.push_back(K.remark(RemarkKind::PerThreadStorage, 0,
                             "kept per thread between loops: " + llvm::join(Stored, ", ")));

  CostFinder Costs(Made, K, Notes);
  walk(Made.Tree, [&](const Stmt &S) {
    if (S.is(StmtKind::LaneLoop))
      Costs.visitLoop(S);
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
