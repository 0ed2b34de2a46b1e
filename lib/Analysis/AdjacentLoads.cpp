#include "Analysis/AdjacentLoads.h"

#include "Analysis/Displacement.h"
#include "Analysis/VectorCost.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace unwarp {
namespace {

/// Half of the widest vector; unwarp/row_loads.h goes no further.
constexpr int64_t MaxWindowBytes = 32;

class WindowFinder {
public:
  WindowFinder(bool Masked, const AffineAxis &Lanes, const Pointers &Memory)
      : Masked(Masked), Lanes(Lanes), Memory(Memory) {}

  std::vector<LoadWindow> run(llvm::ArrayRef<Stmt> Stmts) {
    for (const auto &[Position, S] : llvm::enumerate(Stmts)) {
      if (!S.isLoop() && !S.PerThread)
        for (const Expr *Arg : S.Args)
          walkCertainLoads(Arg, [&](const Expr *Load) { collect(Load, Position); });
      pass(S);
    }
    for (const auto &Entry : Open)
      cover(Entry.second);
    return std::move(Windows);
  }

private:
  struct Member {
    size_t Position;
    const Expr *Load;
    /// Without the registers that only name a part of it.
    const Expr *Address;
    bool MayWrap;
  };
  /// By displacement.
  using Family = std::multimap<int64_t, Member>;

  const Expr *resolve(const Expr *Root) const {
    return Lanes.Pool.replace(
        Root, [&](const Expr *E) { return E->Kind == Op::Read ? Values.lookup(E->Var) : nullptr; });
  }

  bool mayGather(const Expr *Load) const {
    const Variable *Object = rootObject(Load->arg(0));
    return !Load->HasVolatile && Load->Ty->Size >= 4 && !(Object && Object->isPerThread()) &&
           classifyAccess(Load->arg(0), Lanes) >= Access::Strided;
  }

  bool gathers(const Family &Members) const {
    const auto &[Lowest, First] = *Members.begin();
    const uint64_t Size = First.Load->Ty->Size;
    const int64_t Span = Members.rbegin()->first - Lowest + static_cast<int64_t>(Size);
    const std::optional<Affine> Parts = Lanes.split(First.Load->arg(0));
    return !Parts || needsGather(Parts->Stride, Size, Masked) ||
           gapIsCostly(Parts->Stride, Span, Lanes.Bounds.Shape);
  }

  void collect(const Expr *E, size_t Position) {
    if (!mayGather(E))
      return;
    const Expr *Address = resolve(E->arg(0));
    if (!Lanes.Levels.varies(Address))
      return;
    const Displacement Place = splitDisplacement(Address, Lanes.Pool);
    Open[{Place.Base, E->Ty->Size}].emplace(Place.Bytes,
                                            Member{Position, E, Address, Place.MayWrap});
  }

  /// Ends the families whose addresses, or what is at them, the statement may change, and all of
  /// them if a thread may not get past it.
  void pass(const Stmt &S) {
    constexpr unsigned MaxResolvedSize = 40;
    if (!Open.empty()) {
      const Effects Own = Memory.effectsOf(S);
      const bool MayStop = Own.Orders || Own.Stores.Unknown || containsLoop(S);
      Open.remove_if([&](const auto &Entry) {
        const Expr *Base = Entry.first.first;
        const bool Ends = MayStop || readsAny(Base, Own.Writes) ||
                          Memory.mayOverlap(Own.Stores, Memory.of(Base)) ||
                          (Base->HasLoad && !S.is(StmtKind::Assign));
        if (Ends)
          cover(Entry.second);
        return Ends;
      });
    }
    const bool NamesIndex = S.is(StmtKind::Assign) && !S.value()->HasLoad &&
                            (S.Target->Ty->isInt() || S.Target->Ty->isPointer());
    const Expr *Value = NamesIndex ? resolve(S.value()) : nullptr;
    const VariableSet Changed = assignedIn(S);
    Values.remove_if([&](const auto &Entry) {
      return Changed.test(Entry.first->Id) || readsAny(Entry.second, Changed);
    });
    if (Value && Value->Size <= MaxResolvedSize && !readsAny(Value, Changed))
      Values[S.Target] = Value;
  }

  /// Where the object is known to go on to: the end of the word, or of the record that holds it.
  static int64_t endOf(const Family::value_type &Entry) {
    const Expr *Address = Entry.second.Address;
    const Type *Whole = Address->Kind == Op::Field ? Address->arg(0)->Ty->Element : nullptr;
    const uint64_t Rest = Whole && Whole->Size > Address->Bits ? Whole->Size - Address->Bits : 0;
    return Entry.first + static_cast<int64_t>(std::max(Rest, Entry.second.Load->Ty->Size));
  }

  void cover(const Family &Members) {
    if (!gathers(Members))
      return;
    const int64_t End = endOf(*Members.rbegin());
    for (auto First = Members.begin(); First != Members.end();) {
      const auto Size = static_cast<int64_t>(First->second.Load->Ty->Size);
      int64_t Bytes = MaxWindowBytes;
      while (Bytes > Size && (First->first + Bytes > End || !tryWindow(Members, First, Bytes)))
        Bytes /= 2;
      First = Members.lower_bound(First->first + Bytes);
    }
  }

  /// Adds the window if more than half of it is needed.
  bool tryWindow(const Family &Members, Family::const_iterator First, int64_t Bytes) {
    const auto Size = static_cast<int64_t>(First->second.Load->Ty->Size);
    LoadWindow Window{SIZE_MAX,
                      First->second.Address,
                      static_cast<unsigned>(Bytes / Size),
                      Members.rbegin()->second.MayWrap,
                      {}};
    unsigned Needed = 0;
    for (const auto &[Place, Each] :
         llvm::make_range(First, Members.lower_bound(First->first + Bytes))) {
      if ((Place - First->first) % Size != 0)
        return false;
      const auto Column = static_cast<unsigned>((Place - First->first) / Size);
      Needed |= 1U << Column;
      Window.Position = std::min(Window.Position, Each.Position);
      Window.MayWrap |= Each.MayWrap;
      Window.Loads.push_back({Each.Position, Each.Load, Column});
    }
    if (static_cast<unsigned>(llvm::popcount(Needed)) <= Window.Width / 2)
      return false;
    Windows.push_back(std::move(Window));
    return true;
  }

  const bool Masked;
  const AffineAxis &Lanes;
  const Pointers &Memory;
  llvm::MapVector<const Variable *, const Expr *> Values;
  /// By base and size of word.
  llvm::MapVector<std::pair<const Expr *, uint64_t>, Family> Open;
  std::vector<LoadWindow> Windows;
};

} // namespace

std::vector<LoadWindow> findLoadWindows(llvm::ArrayRef<Stmt> Stmts, bool Masked,
                                        const AffineAxis &Lanes, const Pointers &Memory) {
  return WindowFinder(Masked, Lanes, Memory).run(Stmts);
}

} // namespace unwarp
