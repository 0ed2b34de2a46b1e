// Between two barriers, a tiled product reads its tile many times over. Where neighbouring lanes
// read it a stride apart, one transposed copy makes all of those loads contiguous.
#include "Transforms/Passes.h"

#include "Analysis/Affine.h"
#include "Analysis/CountedLoop.h"
#include "Analysis/Displacement.h"
#include "Analysis/LinearForm.h"
#include "Analysis/Pointers.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace unwarp {
namespace {

/// A shared array as rows of `Stride` words.
struct TileView {
  const Variable *Tile;
  const Type *Word;
  int64_t Stride;

  int64_t words() const { return static_cast<int64_t>(Tile->Ty->Size / Word->Size); }
  int64_t rows() const { return (words() + Stride - 1) / Stride; }
  bool operator==(const TileView &) const = default;
};

class TileTransposer : LaneAnalysis {
public:
  TileTransposer(const Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes)
      : LaneAnalysis(Tree, Shape, K), K(K), Memory(Tree, K), Notes(Notes) {}

  void run(Block &Stmts) {
    for (size_t Position = Stmts.size(); Position-- != 0;) {
      run(Stmts[Position].Body);
      run(Stmts[Position].Else);
      if (!Stmts[Position].is(StmtKind::Barrier))
        continue;
      const Block Copies = transposeIn(
          llvm::MutableArrayRef(Stmts).drop_front(Position + 1).take_until([](const Stmt &S) {
            return containsBarrier(S);
          }));
      Stmts.insert(Stmts.begin() + static_cast<ptrdiff_t>(Position) + 1, Copies.begin(),
                   Copies.end());
    }
  }

private:
  struct Usage {
    TileView View;
    unsigned Origin;
    /// By each thread.
    uint64_t Loads = 0;
  };

  std::optional<Affine> indexOf(const Expr *Load) const {
    const Variable *Object = Load->Kind == Op::Load ? rootObject(Load->arg(0)) : nullptr;
    if (!Object || Object->Where != Space::Shared || Load->HasVolatile || Load->Ty->Size < 4)
      return std::nullopt;
    const Expr *Index = wordIndex(Load->arg(0), Load->Ty->Size, K);
    const std::optional<Affine> Parts = Index ? Lanes.split(Index) : std::nullopt;
    return Parts && Parts->Stride > 1 ? Parts : std::nullopt;
  }

  static TileView viewOf(const Expr *Load, const Affine &Index) {
    return {rootObject(Load->arg(0)), Load->Ty, Index.Stride};
  }

  uint64_t tripsOf(const Stmt &Loop) const {
    constexpr uint64_t UsualTrips = 8;
    const std::optional<CountedLoop> Counted = matchCountedLoop(Loop);
    return Counted && Counted->Limit->isConstant()
               ? std::min<uint64_t>(Counted->Limit->Bits / Counted->Step, MaxThreads)
               : UsualTrips;
  }

  void count(llvm::ArrayRef<Stmt> Stmts, uint64_t Times, std::vector<Usage> &Found) const {
    llvm::DenseSet<const Expr *> Seen;
    for (const Stmt &S : Stmts) {
      for (const Expr *Arg : S.Args)
        walk(Arg, [&](const Expr *E) {
          const std::optional<Affine> Index = indexOf(E);
          if (!Index || !Seen.insert(E).second)
            return;
          const TileView View = viewOf(E, *Index);
          const auto Known = std::ranges::find(Found, View, &Usage::View);
          (Known == Found.end() ? Found.emplace_back(View, S.Origin) : *Known).Loads += Times;
        });
      // Under a lane's own condition, few may load.
      if (S.isBranch() && !Levels.varies(S.condition()))
        for (const Block *Arm : {&S.Body, &S.Else})
          count(*Arm, S.isLoop() ? std::min<uint64_t>(Times * tripsOf(S), INT32_MAX) : Times,
                Found);
    }
  }

  /// Returns the statements that make the copies.
  Block transposeIn(llvm::MutableArrayRef<Stmt> Phase) {
    constexpr uint64_t MinReadsOfEachWord = 4;
    std::vector<Usage> Found;
    count(Phase, 1, Found);
    Block Copies;
    for (const auto &[View, Origin, Loads] : Found) {
      const Expr *Tile = K.castToPointer(K.addressOf(View.Tile), View.Word);
      const uint64_t Threads = std::max(Bounds.Shape.threads(), WarpSize);
      if (Loads * Threads < MinReadsOfEachWord * View.words() ||
          Memory.mayOverlap(Memory.effectsOf(Phase).Stores, Memory.of(Tile)))
        continue;
      Variable *Copy =
          K.addVariable(View.Tile->Name + "_transposed",
                        K.arrayOf(View.Word, View.rows() * View.Stride), Space::Shared);
      const Expr *Words = K.castToPointer(K.addressOf(Copy), View.Word);
      K.replaceAll(Phase, [&, &View = View](const Expr *E) -> const Expr * {
        const std::optional<Affine> Index = indexOf(E);
        if (!Index || viewOf(E, *Index) != View)
          return nullptr;
        const Expr *First = K.element(Words, transposedIndex(Index->Base, View));
        return K.load(K.element(First, K.cast(Lanes.index(), K.int64())));
      });
      const std::string Function =
          llvm::formatv("lanes::copyTransposed<{0}, {1}>", View.words(), View.Stride);
      Copies.push_back({.Kind = StmtKind::Call,
                        .Origin = Origin,
                        .Args = {Words, Tile},
                        .Function = K.addCallee({Function, Callee::Collective})});
      Notes.push_back(K.remark(RemarkKind::Transformed, Origin,
                               "this loads from a transposed copy of '" + View.Tile->Name + "'"));
    }
    return Copies;
  }

  /// Adds `Factor * Term` to a number of whole rows, or else to the rest.
  void distribute(const Expr *Term, int64_t Factor, int64_t Stride, const Expr *&Rows,
                  const Expr *&Rest) const {
    const llvm::SmallVector<int64_t, 2> Factors = linearFactors(Term);
    const auto IsSmall = [](int64_t Each) { return Each >= 0 && Each <= INT16_MAX; };
    if (Factor % Stride == 0) {
      Rows = K.add(Rows, K.binary(Op::Mul, Term, Factor / Stride));
    } else if (Factors.size() == 2 && IsSmall(Factor) && llvm::all_of(Factors, IsSmall)) {
      for (const auto [Part, Inner] : llvm::zip(Term->Args, Factors))
        if (Inner != 0)
          distribute(Part, Factor * Inner, Stride, Rows, Rest);
    } else {
      Rest = K.add(Rest, K.binary(Op::Mul, Term, Factor));
    }
  }

  const Expr *transposedIndex(const Expr *Index, const TileView &View) const {
    const Expr *Row = K.intConstant(0);
    const Expr *Rest = Row;
    distribute(Index, 1, View.Stride, Row, Rest);
    const Expr *Column = Rest;
    if (!Bounds.of(Rest).getUnsignedMax().ult(View.Stride)) {
      const Callee *Floor = K.addCallee({"lanes::floorQuotient", Callee::Vector});
      const Expr *Carry = Bounds.isNonNegative(Rest)
                              ? K.binary(Op::Div, Rest, View.Stride)
                              : K.call(Floor, K.int32(), {Rest, K.intConstant(View.Stride)});
      Row = K.add(Row, Carry);
      Column = K.binary(Op::Sub, Rest, K.binary(Op::Mul, Carry, View.Stride));
    }
    return K.add(K.binary(Op::Mul, Column, View.rows()), Row);
  }

  Kernel &K;
  const Pointers Memory;
  Remarks &Notes;
};

} // namespace

void transposeTiles(Block &Tree, Kernel &K, const BlockShape &Shape, Remarks &Notes) {
  if (containsBarrier(Tree) && Shape.maxLanes() >= WarpSize / 4 &&
      Shape.Fibers != BlockShape::ForEachWarp)
    TileTransposer(Tree, K, Shape, Notes).run(Tree);
}

} // namespace unwarp
