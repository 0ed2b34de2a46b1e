#include "Analysis/Footprints.h"

#include "Analysis/Displacement.h"

#include "llvm/ADT/MapVector.h"

namespace unwarp {

/// The tests run in every block.
constexpr unsigned MaxIntervalSize = 300;
/// An index whose type or mask allows more than this would seem to overlap everything.
constexpr uint64_t MaxStaticSpan = 1 << 16;

Footprints::Footprints(Block Tree, const BlockShape &Shape, Kernel &K)
    : Tree(std::move(Tree)), K(K), Defined(findDefinitions(this->Tree)),
      Levels(analyzeUniformity(this->Tree)), Start(this->Tree, Defined, Levels, K),
      Bounds(this->Tree, Shape) {
  const Liveness Live = analyzeLiveness(this->Tree);
  walk(this->Tree, [&](const Stmt &S) {
    if (S.isLoop())
      for (const Expr *Test : operandsOf(Op::And, S.condition()))
        findCounter(S, Test, Live);
  });
}

const Expr *Footprints::call(llvm::StringRef Name, llvm::ArrayRef<const Expr *> Args) {
  if (llvm::is_contained(Args, nullptr))
    return nullptr;
  if (Name == "sum" && Args[0] == intervalOf(K.intConstant(0)))
    return Args[1];
  const Callee *&Function = Callees[Name];
  if (!Function)
    Function = K.addCallee({"lanes::interval::" + Name.str(), Callee::Pure});
  return K.call(Function, K.int64(), Args);
}

static const Expr *withoutWideCast(const Expr *E) {
  return E->isIntCast() && E->Ty->Size >= 4 && E->arg(0)->Ty->Size >= 4 ? E->arg(0) : E;
}

/// `while (counter + offset < limit) { ...; counter += step; }`, if nothing else reads the counter.
void Footprints::findCounter(const Stmt &Loop, const Expr *Test, const Liveness &Live) {
  if ((Test->Kind != Op::Lt && Test->Kind != Op::Le) || !Test->arg(0)->Ty->isInt())
    return;
  const VariableSet Assigned = assignedIn(Loop);
  const Expr *Counter = nullptr, *Offset = intervalOf(K.intConstant(0));
  for (const Expr *Term : operandsOf(Op::Add, withoutWideCast(Test->arg(0))))
    if (const Expr *Bare = withoutWideCast(Term);
        !Counter && Bare->Kind == Op::Read && Assigned.test(Bare->Var->Id))
      Counter = Bare;
    else
      Offset = call("sum", {Offset, intervalOf(Term)});
  if (!Counter || Counter->Ty->Size < 4 || Defined.MaybeUnset.test(Counter->Var->Id) ||
      Live.find(&Loop)->second.After.test(Counter->Var->Id))
    return;
  const auto Assignments = Defined.Of.lookup(Counter->Var);
  const auto *Step = llvm::find_if(llvm::ArrayRef(Loop.Body),
                                   [&](const Stmt &S) { return &S == Assignments.back(); });
  if (Assignments.size() != 2 || Step == llvm::ArrayRef(Loop.Body).end() ||
      !Assignments[0]->is(StmtKind::Assign) || !Step->is(StmtKind::Assign) ||
      contains(Loop.Body, [&](const Stmt &S) { return &S == Assignments[0]; }) ||
      liveAtEntry({Step + 1, llvm::ArrayRef(Loop.Body).end()}).test(Counter->Var->Id))
    return;
  llvm::SmallVector<const Expr *> Terms = operandsOf(Op::Add, Step->value());
  const auto *Own = llvm::find(Terms, Counter);
  if (Own == Terms.end())
    return;
  Terms.erase(Own);
  const Expr *Stride = call("natural", Offset);
  for (const Expr *Term : Terms)
    Stride = call("sum", {Stride, call("natural", intervalOf(Term))});

  const Expr *Last = call(
      "sum", {valuesOf(Test->arg(1)), intervalOf(K.intConstant(Test->Kind == Op::Lt ? -1 : 0))});
  const Expr *First = intervalOf(Assignments[0]->value());
  if (!Counter->Ty->Signed || !Test->arg(0)->Ty->Signed)
    First = call("natural", First);
  const Expr *Values = call("rising", {First, call("difference", {Last, Offset}), Stride});
  if (!Values)
    return;
  Intervals[Counter] = Values;
  Intervals[withoutWideCast(Test->arg(0))] = call("least", {call("sum", {Values, Offset}), Last});
}

const Expr *Footprints::valuesOf(const Expr *Value) {
  const Expr *Interval = intervalOf(Value);
  return Value->Ty->Signed ? Interval : call("natural", Interval);
}

const Expr *Footprints::intervalOf(const Expr *Value) {
  if (const Expr *Known = Intervals.lookup(Value))
    return Known;
  if (!Value->Ty->isInt())
    return nullptr;
  // Null is remembered only while the value is being worked out, since a counter may yet be found.
  if (!Intervals.try_emplace(Value, nullptr).second)
    return nullptr;
  const Expr *Found = computeInterval(Value);
  if (!Found || Found->Size > MaxIntervalSize) {
    const llvm::APInt Low = Bounds.min(Value), High = Bounds.max(Value);
    const auto Exactly = [&](const llvm::APInt &Bound) {
      return call("exactly", K.constant(K.int64(), Bound.trunc(64).getZExtValue()));
    };
    Found = (High - Low).ule(MaxStaticSpan) ? call("hull", {Exactly(Low), Exactly(High)}) : nullptr;
  }
  if (Found)
    return Intervals[Value] = Found;
  Intervals.erase(Value);
  return nullptr;
}

const Expr *Footprints::computeInterval(const Expr *Value) {
  if (Value->isConstant() && Value->Ty->Size >= 4)
    return call("exactly", K.constant(K.int64(), Value->asSigned()));
  if (Start.isFixed(Value))
    return call("exactly", K.cast(Value, K.int64()));
  if (Value->is(Builtin::Lane) || Value->is(Builtin::Row))
    return call("below",
                Value->is(Builtin::Lane) ? laneCount(Bounds.Shape, K) : rowCount(Bounds.Shape, K));
  if (Value->Ty->Size < 4)
    return nullptr;
  const auto Operands = [&](llvm::StringRef Name) {
    return call(Name, {intervalOf(Value->arg(0)), intervalOf(Value->arg(1))});
  };
  const auto Values = [&](llvm::StringRef Name) {
    return call(Name, {valuesOf(Value->arg(0)), valuesOf(Value->arg(1))});
  };
  const auto Power = [&] {
    return Value->arg(1)->isConstant() && Value->arg(1)->Bits < 31
               ? intervalOf(K.intConstant(int64_t{1} << Value->arg(1)->Bits))
               : nullptr;
  };
  switch (Value->Kind) {
  case Op::Read: {
    const Expr *Only = Defined.onlyValue(Value->Var);
    return Only ? intervalOf(Only) : nullptr;
  }
  case Op::Cast:
    return Value->isWidening()  ? valuesOf(Value->arg(0))
           : Value->isIntCast() ? intervalOf(Value->arg(0))
                                : nullptr;
  case Op::Negate:
    return call("difference", {intervalOf(K.intConstant(0)), intervalOf(Value->arg(0))});
  case Op::Add:
    return Operands("sum");
  case Op::Sub:
    return Operands("difference");
  case Op::Mul:
    return Operands("product");
  case Op::Shl:
    return call("product", {intervalOf(Value->arg(0)), Power()});
  case Op::Shr:
    return call("quotient", {call("natural", intervalOf(Value->arg(0))), Power()});
  case Op::Div:
    return Values("quotient");
  case Op::Rem:
    return Values("remainder");
  case Op::Min:
    return Values("least");
  case Op::Max:
    return Values("greatest");
  case Op::Select:
    return call("hull", {intervalOf(Value->arg(1)), intervalOf(Value->arg(2))});
  default:
    return nullptr;
  }
}

const Expr *Footprints::sourceOf(const Expr *Address) const {
  const Expr *Root = rootPointer(Address);
  const Expr *Value = Root->Kind == Op::Read ? Defined.onlyValue(Root->Var) : nullptr;
  if (Value && rootPointer(Value)->Kind != Op::Load)
    return sourceOf(Value);
  return Start.isFixed(Root) ? Root : nullptr;
}

/// The lowest and the highest value of the address.
std::optional<Footprint> Footprints::startsOf(const Expr *Address) {
  if (Start.isFixed(Address))
    return Footprint{K.cast(Address, K.int64()), K.cast(Address, K.int64())};
  const Expr *Inner = Address->Kind == Op::Read ? Defined.onlyValue(Address->Var)
                      : Address->isOffset()     ? Address->arg(0)
                                                : nullptr;
  const std::optional<Footprint> Base = Inner ? startsOf(Inner) : std::nullopt;
  if (!Base || (Address->Kind != Op::Field && Address->Kind != Op::Element))
    return Base;
  const Expr *Low = K.constant(K.int64(), Address->Bits), *High = Low;
  if (Address->Kind == Op::Element) {
    const Expr *Index = valuesOf(Address->arg(1));
    const Expr *Size = K.constant(K.int64(), Address->Ty->Element->Size);
    if (!Index)
      return std::nullopt;
    Low = call("lowest", {Index, Size});
    High = call("highest", {Index, Size});
  }
  return Footprint{K.add(Base->From, Low), K.add(Base->To, High)};
}

std::optional<llvm::SmallVector<Footprint>> Footprints::of(llvm::ArrayRef<const Expr *> Addresses) {
  // Unrolled accesses differ by constants, and share one footprint.
  llvm::MapVector<const Expr *, std::pair<int64_t, int64_t>> Families;
  for (const Expr *Address : Addresses) {
    const Expr *Source = sourceOf(Address);
    if (Source && Source->Kind == Op::AddressOf && Source->Var->Ty->Size != 0)
      Address = Source;
    const Displacement Place = splitDisplacement(Address, K);
    const int64_t End = Place.Bytes + static_cast<int64_t>(Address->Ty->Element->Size);
    auto &[Low, High] = Families.try_emplace(Place.Base, Place.Bytes, End).first->second;
    Low = std::min(Low, Place.Bytes);
    High = std::max(High, End);
  }
  llvm::SmallVector<Footprint> Result;
  for (const auto &[Base, Bytes] : Families) {
    const Expr *Source = sourceOf(Base);
    const Variable *Object = Source ? rootObject(Source) : nullptr;
    // The block's own memory is declared where it is first used.
    const std::optional<Footprint> Starts =
        Object && Object->Where != Space::Global ? std::nullopt : startsOf(Base);
    if (!Starts)
      return std::nullopt;
    Result.push_back({K.binary(Op::Add, Starts->From, Bytes.first),
                      K.binary(Op::Add, Starts->To, Bytes.second)});
  }
  return Result;
}

} // namespace unwarp
