// Loads move up to the first of their group, and stores down to the last. Only a lane's own
// accesses can tell, since those of different lanes in one loop have no order.
#include "Vectorize/GroupAccesses.h"

#include "Analysis/Dependence.h"
#include "Analysis/Displacement.h"
#include "Analysis/PrivateAccesses.h"
#include "Vectorize/AccessPlan.h"

#include "llvm/ADT/SetVector.h"

namespace unwarp {
namespace {

/// These bound the work for each statement.
constexpr size_t MaxOpenGroups = 24, MaxPassedStores = 32, MaxMembers = 32;
constexpr unsigned MaxGuardSize = 60;

struct Group {
  llvm::SetVector<const Expr *> Addresses;
  /// The condition inside a statement under which its lanes load.
  const Expr *Guard;
  /// Each access: the position of its statement, and its address.
  llvm::SmallVector<std::pair<size_t, const Expr *>> Uses;
  /// The addresses of the stores that a later load would pass.
  llvm::SmallVector<const Expr *> Passed;
};

class Grouper {
public:
  Grouper(const Block &Tree, Uniformity &Levels, Kernel &K, const BlockShape &Shape)
      : K(K), Levels(Levels), Shape(Shape), Bounds(Tree, Shape), Memory(Tree, K),
        Patterns({Level::Lane, Levels, Bounds, K}) {
    Patterns.SplitsPrivate = true;
  }

  void run(Block &Stmts) {
    for (Stmt &S : Stmts) {
      run(S.Body);
      run(S.Else);
    }
    groupLoads(Stmts);
    groupStores(Stmts);
  }

  uint64_t SmallestElement = UINT64_MAX;

private:
  std::optional<ByteOffsets> offsets(const Expr *Address, const Expr *Origin) {
    return offsetsInVector(Address, Origin, Patterns, Shape, K);
  }

  bool isIrregular(const Expr *Address) {
    const Variable *Object = rootObject(Address);
    if (!Levels.varies(Address) || (Object && Object->Where == Space::Interleaved))
      return false;
    const std::optional<ByteOffsets> Own = offsets(Address, Address);
    const auto Size = static_cast<int64_t>(Address->Ty->Element->Size);
    return !Own || llvm::any_of(llvm::enumerate(*Own), [&](const auto &Entry) {
      return Entry.value() != static_cast<int64_t>(Entry.index()) * Size;
    });
  }

  /// Whether the same vectors, or pieces of them, are likely to hold both.
  bool isNear(const Expr *Address, const Expr *Leader) {
    constexpr int64_t Usual = 32, MaxDense = 128;
    const std::optional<ByteOffsets> Own = offsets(Leader, Leader);
    if (!Own) {
      const std::optional<int64_t> Distance = constantDistance(Leader, Address, K);
      return Distance && std::abs(*Distance) < 2 * Usual;
    }
    const std::optional<ByteOffsets> Other = offsets(Address, Leader);
    int64_t Step = 0;
    for (const auto [Before, Next] : llvm::zip(*Own, llvm::drop_begin(*Own)))
      Step = std::max(Step, std::abs(Next - Before));
    const int64_t Reach = Step <= MaxDense ? std::max(Step, Usual) : Usual;
    return Other && llvm::all_of(llvm::zip(*Own, *Other), [&](const auto &Pair) {
             return std::abs(std::get<1>(Pair) - std::get<0>(Pair)) < Reach;
           });
  }

  bool isApart(const Expr *First, const Expr *Second) {
    return provedApart(First, Second, Memory, K) || liesBeside(First, Second, K);
  }

  void assumeNoWrap(const Group &Members) {
    for (const Expr *Address : Members.Addresses) {
      const Variable *Object = rootObject(Address);
      const std::optional<LanePattern> Parts = Patterns.split(Address);
      if ((!Object || Object->Where == Space::Global) &&
          splitDisplacement(Parts ? Parts->Base : Address, K).MayWrap)
        SmallestElement = std::min(SmallestElement, Address->Ty->Element->Size);
    }
  }

  // Loads.

  using LoadVisitor = llvm::function_ref<const Expr *(const Expr *Load, const Expr *Guard)>;

  /// Replaces each load outside an address by what the visitor returns, unless that is null.
  const Expr *replaceLoads(const Expr *E, const Expr *Guard, LoadVisitor Visit) {
    if (!E->HasLoad || Guard->HasLoad || Guard->Size > MaxGuardSize)
      return E;
    if (const Expr *Found = E->Kind == Op::Load ? Visit(E, Guard) : nullptr)
      return Found;
    llvm::SmallVector<const Expr *, 3> Args;
    for (const Expr *Arg : E->Args) {
      const bool NeedsTrue = E->Kind != Op::Or && Args.size() == 1;
      const Expr *Inner = !E->chooses() || Args.empty()
                              ? Guard
                              : K.both(Guard, NeedsTrue ? E->arg(0) : K.logicalNot(E->arg(0)));
      Args.push_back(replaceLoads(Arg, Inner, Visit));
    }
    return K.rebuild(E, Args);
  }

  bool admitsLoad(const Group &Open, const Expr *Address, const Expr *Guard) {
    return Open.Guard == Guard && Open.Addresses.size() < MaxMembers &&
           isNear(Address, Open.Addresses.front()) &&
           llvm::all_of(Open.Passed, [&](const Expr *Stored) { return isApart(Address, Stored); });
  }

  /// Whether later loads may still move up past the statement.
  bool survives(Group &Open, const Stmt &Passed, const VariableSet &Assigned) {
    const Expr *Leader = Open.Addresses.front();
    walk(Passed, [&](const Stmt &S) {
      if (S.is(StmtKind::Store) || S.is(StmtKind::Atomic))
        Open.Passed.push_back(S.address());
    });
    return !readsAny(Leader, Assigned) && !readsAny(Open.Guard, Assigned) &&
           Open.Passed.size() <= (Leader->HasLoad ? 0 : MaxPassedStores);
  }

  std::vector<Group> findLoadGroups(const Block &Stmts) {
    std::vector<Group> Groups;
    llvm::SmallVector<size_t> Open;
    for (const auto [Position, S] : llvm::enumerate(Stmts)) {
      const auto Join = [&](const Expr *Load, const Expr *Guard) -> const Expr * {
        const Expr *Address = Load->arg(0);
        if (!isIrregular(Address))
          return nullptr;
        auto *Found = llvm::find_if(
            Open, [&](size_t Index) { return admitsLoad(Groups[Index], Address, Guard); });
        if (Found == Open.end()) {
          if (Open.size() == MaxOpenGroups)
            Open.erase(Open.begin());
          Found = &Open.emplace_back(Groups.size());
          Groups.push_back({{}, Guard, {}, {}});
        }
        Groups[*Found].Addresses.insert(Address);
        Groups[*Found].Uses.emplace_back(Position, Address);
        return Load;
      };
      for (const Expr *Arg : S.Args)
        replaceLoads(Arg, K.truth(true), Join);
      const VariableSet Assigned = Open.empty() ? VariableSet() : assignedIn(S);
      llvm::erase_if(Open, [&](size_t Index) { return !survives(Groups[Index], S, Assigned); });
    }
    return Groups;
  }

  unsigned costOfLoads(llvm::ArrayRef<const Expr *> Addresses) {
    AccessRequest Request;
    for (const Expr *Address : Addresses)
      Request.Columns.push_back({static_cast<unsigned>(Address->Ty->Element->Size),
                                 offsets(Address, Addresses.front()).value()});
    const std::optional<AccessPlan> Plan = planAccess(Request, Shape.target());
    return Plan ? Plan->Cost : costByLane(Request, Shape.target());
  }

  /// A header before an array, such as a scale, shifts all the pieces in which a record is loaded.
  /// Takes it out of the group if it costs less alone.
  void leaveOutHeader(Group &Members) {
    const Expr *Leader = Members.Addresses.front();
    const std::optional<ByteOffsets> Own = offsets(Leader, Leader);
    if (!Own || !Shape.Likely || Members.Addresses.size() < 3 || !Members.Guard->isTrue() ||
        llvm::all_of(*Own, [](int64_t Offset) { return Offset % 8 == 0; }))
      return;
    const Expr *Header = *std::ranges::min_element(
        Members.Addresses, {}, [&](const Expr *Each) { return offsets(Each, Leader)->front(); });
    Group Rest = Members;
    Rest.Addresses.remove(Header);
    llvm::erase_if(Rest.Uses, [&](const auto &Use) { return Use.second == Header; });
    if (costOfLoads(Header) + costOfLoads(Rest.Addresses.getArrayRef()) <
        costOfLoads(Members.Addresses.getArrayRef()))
      Members = std::move(Rest);
  }

  void groupLoads(Block &Stmts) {
    std::vector<Block> Ahead(Stmts.size());
    std::vector<llvm::DenseMap<std::pair<const Expr *, const Expr *>, const Expr *>> Loaded(
        Stmts.size());
    for (Group &Members : findLoadGroups(Stmts)) {
      leaveOutHeader(Members);
      if (Members.Uses.size() < 2)
        continue;
      assumeNoWrap(Members);
      const size_t First = Members.Uses.front().first;
      Stmt Made{.Kind = StmtKind::Group, .Origin = Stmts[First].Origin};
      for (const Expr *Address : Members.Addresses) {
        const Expr *Value = K.spill(accessName(Address), K.load(Address), Made.Origin, Made.Body);
        Levels.Levels[Value->Var] = Level::Lane;
        for (const auto &[Position, Used] : Members.Uses)
          if (Used == Address)
            Loaded[Position][{Address, Members.Guard}] = Value;
      }
      Stmt &Placed = Ahead[First].emplace_back(std::move(Made));
      if (!Members.Guard->isTrue())
        Placed = makeIf(Stmts[First].Origin, Members.Guard, blockOf(std::move(Placed)));
    }
    for (const auto [Position, S] : llvm::enumerate(std::exchange(Stmts, {}))) {
      append(Stmts, std::move(Ahead[Position]));
      for (const Expr *&Arg : S.Args)
        Arg = replaceLoads(Arg, K.truth(true), [&](const Expr *Load, const Expr *Guard) {
          return Loaded[Position].lookup({Load->arg(0), Guard});
        });
      Stmts.push_back(std::move(S));
    }
  }

  // Stores.

  /// Whether a store that is put off may pass the accesses of a statement.
  bool mayPass(const Expr *Stored, const Stmt &S) {
    bool Passes = !contains(S, [](const Stmt &Inner) { return Inner.is(StmtKind::Atomic); });
    walkAccesses(S,
                 [&](const Expr *Address, bool) { Passes = Passes && isApart(Address, Stored); });
    return Passes;
  }

  bool isGroupedStore(const Stmt &S) {
    return S.is(StmtKind::Store) && S.value()->Ty->Size >= 4 && !S.address()->HasLoad &&
           isIrregular(S.address());
  }

  /// The stores from `First` on that can all be made at the last of them.
  Group findStoreGroup(const Block &Stmts, size_t First) {
    const Expr *Leader = Stmts[First].address();
    Group Members{{}, nullptr, {{First, Leader}}, {}};
    Members.Addresses.insert(Leader);
    for (size_t Next = First + 1; Next < Stmts.size() && Members.Uses.size() < MaxMembers &&
                                  Next <= Members.Uses.back().first + MaxPassedStores;
         ++Next) {
      const Stmt &S = Stmts[Next];
      if (readsAny(Leader, assignedIn(S)) ||
          !llvm::all_of(Members.Addresses, [&](const Expr *Stored) { return mayPass(Stored, S); }))
        break;
      if (isGroupedStore(S) && isNear(S.address(), Leader)) {
        Members.Addresses.insert(S.address());
        Members.Uses.emplace_back(Next, S.address());
      }
    }
    return Members;
  }

  void groupStores(Block &Stmts) {
    for (size_t First = 0; First < Stmts.size(); ++First) {
      const Group Members = isGroupedStore(Stmts[First]) ? findStoreGroup(Stmts, First) : Group{};
      if (Members.Uses.size() < 2)
        continue;
      assumeNoWrap(Members);
      Stmt Made{.Kind = StmtKind::Group, .Origin = Stmts[First].Origin};
      for (const auto &[Position, Address] : Members.Uses) {
        Stmt &S = Stmts[Position];
        const Variable *Value = K.addTemporary("new_" + accessName(Address), S.value()->Ty);
        Levels.Levels[Value] = Level::Lane;
        Made.Body.push_back(makeStore(S.Origin, Address, K.read(Value)));
        S = makeAssign(S.Origin, Value, S.value());
      }
      Stmts.insert(Stmts.begin() + static_cast<ptrdiff_t>(Members.Uses.back().first) + 1,
                   std::move(Made));
    }
  }

  Kernel &K;
  Uniformity &Levels;
  const BlockShape &Shape;
  const Ranges Bounds;
  const Pointers Memory;
  LanePatterns Patterns;
};

} // namespace

uint64_t groupAccesses(Block &Tree, Uniformity &Levels, Kernel &K, const BlockShape &Shape) {
  if (!Shape.target().hasVectors())
    return UINT64_MAX;
  Grouper Pass(Tree, Levels, K, Shape);
  walkMutable(Tree, [&](Stmt &S) {
    if (S.Vector)
      Pass.run(S.Body);
  });
  return Pass.SmallestElement;
}

} // namespace unwarp
