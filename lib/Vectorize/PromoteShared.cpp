#include "Vectorize/PromoteShared.h"

#include "Analysis/LanePatterns.h"
#include "Analysis/VectorCost.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace unwarp {

Routing routeOf(const Stmt &Permute, const BlockShape &Shape) {
  const auto Width = static_cast<int>(Shape.target().Lanes);
  const auto Sources = llvm::ArrayRef(Permute.Args).drop_until(std::mem_fn(&Expr::isConstant));
  std::vector<Selection> Wanted(llvm::divideCeil(Sources.size(), Width), Selection(Width));
  for (const auto [Lane, Source] : llvm::enumerate(Sources))
    if (const auto From = static_cast<int>(Source->value()); From >= 0)
      Wanted[Lane / Width][Lane % Width] = {From / Width, From % Width};
  const size_t Given = (Permute.Args.size() - Sources.size()) * Shape.paddedLanes() / Width;
  return route(static_cast<int>(Given), Wanted, Shape.target());
}

namespace {

using Mentions = llvm::MapVector<const Variable *, unsigned>;

Mentions sharedArraysIn(llvm::ArrayRef<Stmt> Stmts) {
  Mentions Found;
  walkExprs(Stmts, [&](const Expr *E) {
    if (E->Var && E->Var->isShared())
      ++Found[E->Var];
  });
  return Found;
}

/// Rewrites the statements that hold all accesses to one array. What it cannot rewrite stays.
class ArrayPromoter {
public:
  ArrayPromoter(const Variable *Array, Uniformity &Levels, const AffineAxis &Lanes, Kernel &K)
      : Array(Array), Levels(Levels), Lanes(Lanes), Shape(Lanes.Bounds.Shape), Patterns(Lanes),
        K(K) {}

  std::optional<Block> run(const Block &Stmts) {
    constexpr unsigned MaxPermutations = 500;
    for (Stmt S : Stmts) {
      if (!mentions(S)) {
        Out.push_back(std::move(S));
      } else if (S.is(StmtKind::LaneLoop) && llvm::all_of(S.Args, std::mem_fn(&Expr::isConstant))) {
        rewriteLoop(std::move(S));
      } else {
        if (S.is(StmtKind::Assign))
          S.Args[0] =
              replaceLoads(S.value(), [&](const Expr *Address) { return pick(Address, S.Origin); });
        Out.push_back(std::move(S));
      }
      if (Cost > MaxPermutations || mentions(Out.back()))
        return std::nullopt;
    }
    if (Cost >= StridedLanes || mentions(Out))
      return std::nullopt;
    return std::move(Out);
  }

private:
  /// Where a word of the array is now.
  struct Holder {
    const Variable *Register;
    int64_t Lane;
  };
  using Holders = llvm::SmallVector<Holder>;

  bool mentions(llvm::ArrayRef<Stmt> Stmts) const { return sharedArraysIn(Stmts).contains(Array); }

  const Variable *addWords(Level At) {
    const Variable *Register = K.addTemporary(Array->Name, K.uint32());
    Levels.Levels[Register] = At;
    return Register;
  }

  /// The offset of each of the current lanes' words; empty unless those are constants.
  llvm::SmallVector<int64_t> offsetsOf(const Expr *Address) {
    llvm::SmallVector<int64_t> Offsets;
    if (rootObject(Address) != Array || Address->Ty->Element->Size != sizeof(int))
      return Offsets;
    const std::optional<LanePattern> Parts = Patterns.split(Address);
    const std::optional<int64_t> Start = Parts ? constantOffset(Parts->Base) : std::nullopt;
    if (!Start)
      return Offsets;
    for (const int64_t Offset : Patterns.values(Parts->Offset).slice(First, Last - First))
      Offsets.push_back(static_cast<int64_t>(static_cast<uint64_t>(*Start) + Offset));
    if (llvm::any_of(Offsets,
                     [](int64_t Each) { return Each % 4 != 0 || !llvm::isUInt<20>(Each); }))
      Offsets.clear();
    return Offsets;
  }

  /// Empty unless all have been stored.
  Holders holdersOf(const Expr *Address) {
    Holders Found;
    for (const int64_t Offset : offsetsOf(Address))
      if (!Found.emplace_back(Words.lookup(Offset)).Register)
        return {};
    return Found;
  }

  void countIfStrided(const Expr *Address) {
    if (classifyAccess(Address, Lanes) >= Access::Strided)
      StridedLanes += Last - First;
  }

  const Expr *replaceLoads(const Expr *Root,
                           llvm::function_ref<const Variable *(const Expr *)> Find) {
    return K.replace(Root, [&](const Expr *E) {
      const Variable *Register = E->Kind == Op::Load && !E->HasVolatile ? Find(E->arg(0)) : nullptr;
      return Register ? K.bitCast(K.read(Register), E->Ty) : nullptr;
    });
  }

  /// For a load outside the lane loops.
  const Variable *pick(const Expr *Address, unsigned Origin) {
    First = 0;
    Last = 1;
    const Holders Found = holdersOf(Address);
    if (Found.empty())
      return nullptr;
    Out.push_back({.Kind = StmtKind::Shuffle,
                   .Origin = Origin,
                   .Target = addWords(Level::Block),
                   .Args = {K.read(Found.front().Register), K.intConstant(Found.front().Lane)}});
    return Out.back().Target;
  }

  const Variable *gather(const Expr *Address, Stmt &Loop) {
    const Holders Found = holdersOf(Address);
    if (Found.empty())
      return nullptr;
    countIfStrided(Address);
    llvm::SetVector<const Variable *> Registers;
    llvm::SmallVector<const Expr *> Sources(First, K.intConstant(-1));
    bool Moves = false;
    for (const auto [Register, Lane] : Found) {
      Registers.insert(Register);
      const int64_t From =
          (llvm::find(Registers, Register) - Registers.begin()) * Shape.paddedLanes() + Lane;
      Moves |= From != std::ssize(Sources);
      Sources.push_back(K.intConstant(From));
    }
    if (!Moves)
      return Registers.front();
    if (llvm::any_of(Loop.Body, [&](const Stmt &S) { return Registers.contains(S.Target); }))
      finish(Loop);
    Stmt Made{.Kind = StmtKind::Permute, .Origin = Loop.Origin};
    for (const Variable *Register : Registers)
      Made.Args.push_back(K.read(Register));
    Made.Args.append(Sources);
    // The way down a tree takes what the way up took.
    const auto Earlier = llvm::find_if(
        Out, [&](const Stmt &S) { return S.is(StmtKind::Permute) && S.Args == Made.Args; });
    if (Earlier != Out.end())
      return Earlier->Target;
    Made.Target = addWords(Level::Lane);
    Cost += routeOf(Made, Shape).Cost;
    return Out.emplace_back(std::move(Made)).Target;
  }

  void keep(Stmt &Store) {
    const llvm::SmallVector<int64_t> Offsets = offsetsOf(Store.address());
    if (Offsets.empty() || Store.Volatile)
      return;
    countIfStrided(Store.address());
    Store = makeAssign(Store.Origin, addWords(Level::Lane), K.bitCast(Store.value(), K.uint32()));
    for (const auto [Index, Offset] : llvm::enumerate(Offsets))
      Words[Offset] = {Store.Target, First + static_cast<int64_t>(Index)};
  }

  /// Ends the loop with the statements that it has so far.
  void finish(Stmt &Loop) {
    Loop.Vector = !isScalar(Loop, Lanes) && !mostlyStrides(Loop.Body, Lanes);
    Out.push_back(Loop);
    Loop.Body.clear();
  }

  void rewriteLoop(Stmt Loop) {
    First = Loop.Args[0]->value();
    Last = std::max(First, Loop.Args[1]->value());
    Block Stmts;
    for (Stmt &S : std::exchange(Loop.Body, {}))
      append(Stmts, S.is(StmtKind::If) && S.condition()->isTrue() ? std::move(S.Body)
                                                                  : blockOf(std::move(S)));
    for (Stmt &S : Stmts) {
      if (!S.isLoop())
        for (const Expr *&Arg : S.Args)
          Arg = replaceLoads(Arg, [&](const Expr *Address) { return gather(Address, Loop); });
      if (S.is(StmtKind::Store))
        keep(S);
      Loop.Body.push_back(std::move(S));
    }
    finish(Loop);
  }

  const Variable *Array;
  Uniformity &Levels;
  const AffineAxis &Lanes;
  const BlockShape &Shape;
  LanePatterns Patterns;
  Kernel &K;
  Block Out;
  /// By offset.
  llvm::DenseMap<int64_t, Holder> Words;
  /// The lanes of the loop that is being rewritten.
  int64_t First = 0, Last = 0;
  uint64_t Cost = 0, StridedLanes = 0;
};

} // namespace

static void promoteIn(Block &Stmts, const Variable *Array, unsigned Count, Uniformity &Levels,
                      const AffineAxis &Lanes, Kernel &K) {
  for (Stmt &S : Stmts)
    for (Block *Arm : {&S.Body, &S.Else})
      if (S.isBranch() && sharedArraysIn(*Arm).lookup(Array) == Count)
        return promoteIn(*Arm, Array, Count, Levels, Lanes, K);
  if (std::optional<Block> Promoted = ArrayPromoter(Array, Levels, Lanes, K).run(Stmts))
    Stmts = std::move(*Promoted);
}

void promoteShared(Block &Tree, Uniformity &Levels, Kernel &K, const BlockShape &Shape) {
  if (!Shape.target().hasVectors() || Shape.rows() != 1 || Shape.Lanes == 0)
    return;
  const Mentions Arrays = sharedArraysIn(Tree);
  // These all start at the same address.
  const auto Dynamic = llvm::count_if(
      Arrays, [](const auto &Entry) { return Entry.first->Where == Space::DynamicShared; });
  for (const auto &[Array, Count] : Arrays)
    if (Array->Where == Space::Shared || Dynamic == 1) {
      const Ranges Bounds(Tree, Shape);
      promoteIn(Tree, Array, Count, Levels, {Level::Lane, Levels, Bounds, K}, K);
    }
}

} // namespace unwarp
