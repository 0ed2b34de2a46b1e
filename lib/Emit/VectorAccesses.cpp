// Loads and stores, by preference: one vector, a plan of permutations, or a gather or a scatter.
#include "Emit/Vectors.h"

#include "Analysis/Dependence.h"
#include "Analysis/Displacement.h"
#include "Analysis/LinearForm.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

namespace unwarp {

static std::string maskOperand(const std::string &Active) {
  return Active.empty() ? "" : ", " + Active;
}

static std::string plus(int64_t Offset) {
  return Offset == 0 ? ""
                     : llvm::formatv(" {0} {1}", Offset < 0 ? '-' : '+', std::abs(Offset)).str();
}

static bool isInterleaved(const Expr *Address) {
  const Variable *Object = rootObject(Address);
  return Object && Object->Where == Space::Interleaved;
}

const Type *VectorPrinter::inMemory(const Type *Ty) const {
  return Ty->isBool() ? K.byte() : Ty->isPointer() ? K.integer(8, false) : Ty;
}

/// To a GPU, any byte but 0 is true.
std::string VectorPrinter::fromMemory(const Type *Ty, const std::string &Value) const {
  return Ty->isBool() ? "simd::notEqual(" + Value + ", simd::uints(0))" : Value;
}

bool VectorPrinter::isContiguous(const Expr *Address) {
  if (isInterleaved(Address))
    return Address->Kind != Op::Element || !Levels.varies(Address->arg(1));
  const std::optional<ByteOffsets> Offsets =
      offsetsInVector(Address, Address, Patterns, Made.Shape, K);
  return Offsets && llvm::all_of(llvm::enumerate(*Offsets), [&](const auto &Entry) {
           return static_cast<uint64_t>(Entry.value()) ==
                  Entry.index() * Address->Ty->Element->Size;
         });
}

/// In the vector's first lane.
std::string VectorPrinter::firstAddress(const Expr *Address, const Mask &Active) {
  if (isInterleaved(Address))
    return "&" + Scalars.object(Address);
  return uniform(K.castToPointer(Address, inMemory(Address->Ty->Element)), Active).Text;
}

/// Varying integers, each with the bytes that it counts.
using IndexTerms = llvm::SmallVector<std::pair<const Expr *, int64_t>, 2>;

/// Returns what is left of `E` without the terms that it adds to `Found`; null if those are not all
/// integers.
static const Expr *takeTerms(const Expr *E, int64_t Scale, const Uniformity &Levels, ExprPool &Pool,
                             IndexTerms &Found) {
  constexpr int64_t MaxScale = 1 << 24;
  if (!Levels.varies(E))
    return E;
  const llvm::SmallVector<int64_t, 2> Factors = linearFactors(E);
  const bool IsModest = llvm::all_of(Factors, [&](int64_t Factor) {
    return Factor >= -MaxScale && Factor <= MaxScale && std::abs(Scale * Factor) <= MaxScale;
  });
  if (Factors.empty() || E->Ty->Size < 8 || !IsModest) {
    Found.emplace_back(E, Scale);
    return E->Ty->isPointer() ? nullptr : Pool.constant(E->Ty, 0);
  }
  llvm::SmallVector<const Expr *, 2> Args;
  for (const auto [Arg, Factor] : llvm::zip(E->Args, Factors))
    if (!Args.emplace_back(takeTerms(Arg, Scale * Factor, Levels, Pool, Found)))
      return nullptr;
  return Pool.rebuild(E, Args);
}

const StrideEstimator &VectorPrinter::estimator() {
  return Estimator ? *Estimator : Estimator.emplace(Made.Tree, Lanes);
}

bool VectorPrinter::mayBeConsecutive(const Expr *Address) {
  return Made.Shape.Likely && !rootObject(Address) && !Patterns.split(Address) &&
         estimator().followsFromIndex(Address);
}

bool VectorPrinter::tendsToLieTogether(const Expr *Address) {
  constexpr unsigned MinLanes = 8;
  if (!Made.Shape.Likely || Machine.Lanes < MinLanes || Address->Kind != Op::Element ||
      isInterleaved(Address) || Levels.varies(Address->arg(0)))
    return false;
  const std::optional<StrideEstimate> Estimate = estimator().of(Address->arg(1));
  return Estimate && std::abs(Estimate->Step) <= 2;
}

std::string VectorPrinter::scattered(const Expr *Address, const Mask &Active) {
  const Type *Ty = inMemory(Address->Ty->Element);
  const char *Form = mayBeConsecutive(Address) ? "Run" : "";
  const auto Indexed = [&](const std::string &Base, const std::string &Index, uint64_t Scale) {
    if (Scale == 4 && Ty->Size == 4 && tendsToLieTogether(Address))
      return llvm::formatv("Near<{0}>({1}, {2}", Shared.Types.declare(Ty), Base, Index).str();
    return llvm::formatv("{0}<{1}{2}>({3}, {4}", Scale <= Ty->Size ? Form : "",
                         Shared.Types.declare(Ty),
                         Scale == Ty->Size ? "" : ", " + std::to_string(Scale), Base, Index)
        .str();
  };
  const Variable *Object = rootObject(Address);
  if (isInterleaved(Address))
    return Indexed("&" + Scalars.object(Address->arg(0)),
                   value(K.binary(Op::Mul, K.cast(Address->arg(1), K.int32()),
                                  static_cast<int64_t>(Vars.copies(Object))),
                         Active)
                           .within(ExprPrinter::Additive) +
                       " + simd::from(0)",
                   Ty->Size);

  if (Object && Object->Where != Space::Global) {
    const bool IsPrivate = Object->Where == Space::Private;
    const uint64_t Scale =
        Ty->Size >= 4 && !IsPrivate && wordIndex(Address, Ty->Size, K) ? Ty->Size : 1;
    const Printed Index = value(wordIndex(Address, Scale, K), Active);
    return Indexed("(char *)" + Scalars.value(K.addressOf(Object)),
                   IsPrivate ? llvm::formatv("{0} + simd::from(0) * {1}",
                                             Index.within(ExprPrinter::Additive), Object->Ty->Size)
                                   .str()
                             : Index.Text,
                   Scale);
  }

  // Gathers take twice as many signed 32-bit indices as addresses.
  IndexTerms Terms;
  const Expr *Base = takeTerms(Address, 1, Levels, K, Terms);
  int64_t Scale = 8;
  for (const auto &[Term, Factor] : Terms)
    Scale = std::gcd(Scale, Factor);
  uint64_t Reach = 0;
  const Expr *Index = K.intConstant(0);
  for (const auto &[Term, Factor] : Base ? Terms : IndexTerms()) {
    const llvm::APInt Most =
        llvm::APIntOps::umax(Bounds.max(Term).abs(), (Bounds.min(Term) + 1).abs());
    Reach += Most.getLimitedValue(UINT32_MAX) * std::abs(Factor / Scale);
    Index = K.add(Index, K.binary(Op::Mul, K.cast(Term, K.int32()), Factor / Scale));
  }
  const bool IsOneIndex = Terms.size() == 1 && Terms.front().second == Scale;
  // An unsigned one counts from the middle of its range instead.
  if (Base && IsOneIndex && Reach > INT32_MAX && Terms.front().first->Ty == K.uint32() &&
      Ty->Size >= 4)
    return Indexed(llvm::formatv("(char *){0} + ({1}L << 31)",
                                 uniform(Base, Active).within(ExprPrinter::Prefix), Scale),
                   value(K.binary(Op::BitXor, Index, INT32_MIN), Active).Text, Scale);
  if (!Base || Reach > (IsOneIndex ? INT32_MAX : INT32_MAX / 2))
    return llvm::formatv("{0}<{1}>({2}", Form, Shared.Types.declare(Ty),
                         value(Address, Active).Text);
  return Indexed(uniform(Base, Active).Text, value(Index, Active).Text, Scale);
}

std::string VectorPrinter::loadOne(const Expr *Address, const Mask &Active) {
  const Type *Ty = Address->Ty->Element;
  if (isContiguous(Address))
    return fromMemory(Ty,
                      "simd::load(" + firstAddress(Address, Active) + maskOperand(Active) + ")");
  return fromMemory(Ty, "simd::gather" + scattered(Address, Active) + maskOperand(Active) + ")");
}

std::optional<AccessPlan> VectorPrinter::planAtOffsets(AccessRequest Request, const Expr *Leader,
                                                       Mask &Active, std::string &Start) {
  const Window Around = windowAround(Request.Columns);
  const bool HasWindow = Request.Masked && !Request.Stores && Around.Size <= MaxWindowBytes;
  // Less than a vector is better loaded under the mask, where that can be done.
  std::optional<AccessPlan> Plan =
      HasWindow && Around.Size >= Machine.bytes() ? std::nullopt : planAccess(Request, Machine);
  const bool UsesWindow = HasWindow && !Plan;
  if (UsesWindow) {
    Request.Masked = false;
    Plan = planAccess(Request, Machine);
  }
  if (!Plan)
    return std::nullopt;
  std::string Origin = "(char *)" + uniform(Leader, Active).within(ExprPrinter::Prefix);
  if (UsesWindow)
    Origin = llvm::formatv(
        "simd::window<{0}>({1}{2}, simd::Ints{{{3}}, simd::Ints{{{4}}, {5}){6}", Around.Size,
        Origin, plus(Around.Start), llvm::make_range(Around.Firsts.begin(), Around.Firsts.end()),
        llvm::make_range(Around.Ends.begin(), Around.Ends.end()), Active, plus(-Around.Start));
  Start = Vars.claim("start");
  Out.line(llvm::formatv("char *const {0} = {1};", Start, Origin));
  Active = Request.Masked ? Active : "";
  return Plan;
}

/// Declares `Start`, from which the plan's pieces count. Clears `Active` if the plan needs no mask.
std::optional<AccessPlan> VectorPrinter::plan(llvm::ArrayRef<const Expr *> Addresses, bool Stores,
                                              Mask &Active, std::string &Start) {
  const Expr *Leader = Addresses.front();
  if (isInterleaved(Leader) || (Addresses.size() == 1 && isContiguous(Leader)))
    return std::nullopt;
  const bool IsHarmless = !Stores && Made.Shape.maxLanes() % Machine.Lanes == 0 &&
                          llvm::all_of(Addresses, [&](const Expr *Each) {
                            return !Each->HasLoad && isInBounds(Each, Bounds);
                          });
  AccessRequest Fixed{.Columns = {}, .Stores = Stores, .Masked = !Active.empty() && !IsHarmless};
  AccessRequest ByRecord{
      .Columns = {}, .ByRecord = true, .Stores = Stores, .Masked = !Active.empty()};
  int64_t Least = 0;
  for (const Expr *Address : Addresses) {
    const auto Size = static_cast<unsigned>(Address->Ty->Element->Size);
    if (std::optional<ByteOffsets> Offsets =
            offsetsInVector(Address, Leader, Patterns, Made.Shape, K))
      Fixed.Columns.push_back({Size, std::move(*Offsets)});
    if (const std::optional<int64_t> Distance = constantDistance(Leader, Address, K);
        Distance && std::abs(*Distance) + Size <= MaxRecordBytes / 2) {
      ByRecord.Columns.push_back({Size, ByteOffsets(Machine.Lanes, *Distance)});
      Least = std::min(Least, *Distance);
    }
  }
  for (Column &Each : ByRecord.Columns)
    Each.Offsets.assign(Machine.Lanes, Each.Offsets.front() - Least);

  if (Fixed.Columns.size() == Addresses.size())
    if (std::optional<AccessPlan> Plan = planAtOffsets(std::move(Fixed), Leader, Active, Start))
      return Plan;
  std::optional<AccessPlan> Plan =
      ByRecord.Columns.size() == Addresses.size() ? planAccess(ByRecord, Machine) : std::nullopt;
  if (Plan) {
    const Expr *First = K.element(K.castToPointer(Leader, K.byte()), K.constant(K.int64(), Least));
    const std::string Records = value(First, Active).Text + maskOperand(Active);
    Start = Vars.claim("records");
    Out.line(llvm::formatv("simd::Records {0}({1});", Start, Records));
    Active.clear();
  }
  return Plan;
}

/// The operands that say where a vector's pieces lie.
static std::string piecesOf(const AccessPlan &Plan, const AccessPlan::InMemory &Vector,
                            const std::string &Start) {
  llvm::SmallVector<std::string> Places;
  for (const auto [Lane, Offset] : Vector.Pieces)
    Places.push_back(Start + (Plan.ByRecord ? llvm::formatv("[{0}]", Lane).str() : "") +
                     plus(Offset));
  return llvm::join(Places, ", ");
}

static std::string maskOfWords(const AccessPlan::InMemory &Vector, const std::string &Active) {
  const auto Width = static_cast<int>(Vector.LaneOfWord.size());
  uint64_t Bits = 0;
  llvm::SmallVector<int, 16> Lanes;
  for (const auto [Place, Lane] : llvm::enumerate(Vector.LaneOfWord)) {
    Bits |= uint64_t{Lane >= 0} << Place;
    Lanes.push_back(Lane < 0 ? Width : Lane);
  }
  if (Lanes.empty())
    return "";
  if (Active.empty())
    return llvm::formatv(", simd::fromBits({0:x})", Bits);
  return llvm::formatv(", simd::maskOfWords<{0}>({1})",
                       llvm::make_range(Lanes.begin(), Lanes.end()), Active);
}

std::vector<std::string> VectorPrinter::load(llvm::ArrayRef<const Expr *> Addresses,
                                             const Mask &Wanted,
                                             llvm::MutableArrayRef<WordOrigin> Found) {
  std::vector<std::string> Values;
  Mask Active = Wanted;
  std::string Start;
  const std::optional<ByteOffsets> First =
      isInterleaved(Addresses.front())
          ? std::nullopt
          : offsetsInVector(Addresses.front(), Addresses.front(), Patterns, Made.Shape, K);
  if (First && llvm::all_equal(*First) && Active.empty() &&
      llvm::all_of(Addresses, [&](const Expr *Each) {
        return constantDistance(Addresses.front(), Each, K);
      })) {
    for (const Expr *Address : Addresses)
      Values.push_back(spread(Address->Ty->Element, Scalars.value(K.load(Address))).Text);
    return Values;
  }
  const std::optional<AccessPlan> Plan = plan(Addresses, false, Active, Start);
  if (!Plan) {
    for (const Expr *Address : Addresses)
      Values.push_back(loadOne(Address, Active));
    return Values;
  }

  std::vector<std::string> InMemory;
  for (const AccessPlan::InMemory &Vector : Plan->Memory)
    InMemory.push_back(
        keep("simd::Uints", "words",
             (Plan->PieceBytes == Machine.bytes()
                  ? "simd::loadWords("
                  : llvm::formatv("simd::loadPieces<{0}>(", Plan->PieceBytes).str()) +
                 piecesOf(*Plan, Vector, Start) + maskOfWords(Vector, Active) + ")"));
  llvm::ArrayRef Columns = Plan->Wanted;
  for (const auto [Address, From] : llvm::zip(Addresses, Found)) {
    const uint64_t Size = Address->Ty->Element->Size;
    From = {InMemory, Columns.take_front(Size / 4)};
    Columns = Columns.drop_front(llvm::divideCeil(Size, 4));
  }
  const std::vector<std::string> Words = permute(Plan->Route, std::move(InMemory));
  auto Next = Words.begin();
  for (const auto [Address, Shifts] : llvm::zip(Addresses, Plan->Shifts)) {
    const Type *Ty = inMemory(Address->Ty->Element);
    std::string Value = *Next++;
    if (Ty->Size == 8)
      Value = llvm::formatv("simd::fromHalves<{0}>({1}, {2})", vectorTypeOf(Ty), Value, *Next++);
    else if (Ty->Size < 4)
      Value = llvm::formatv("simd::field<{0}>({1}, simd::Uints{{{2}})", Shared.Types.declare(Ty),
                            Value, llvm::make_range(Shifts.begin(), Shifts.end()));
    else if (Ty != K.uint32())
      Value = llvm::formatv("simd::as<{0}>({1})", vectorTypeOf(Ty), Value);
    Values.push_back(fromMemory(Address->Ty->Element, Value));
  }
  return Values;
}

std::optional<std::vector<std::string>> VectorPrinter::forward(llvm::ArrayRef<const Expr *> Values,
                                                               const AccessPlan &Plan) {
  std::vector<std::string> Loads;
  std::vector<Selection> Columns;
  for (const Expr *Value : Values) {
    const auto From = Value->Kind == Op::Read ? Origins.find(Value->Var) : Origins.end();
    if (From == Origins.end() || (!Loads.empty() && Loads != From->second.Vectors))
      return std::nullopt;
    Loads = From->second.Vectors;
    llvm::append_range(Columns, From->second.Words);
  }
  std::vector<Selection> Wanted = Plan.Wanted;
  for (Selection &Words : Wanted)
    for (Word &Each : Words)
      Each = Each.isAny() ? Each : Columns[Each.Vector][Each.Place];
  const Routing Direct = route(static_cast<int>(Loads.size()), Wanted, Machine);
  if (Direct.Cost > Plan.Route.Cost)
    return std::nullopt;
  return permute(Direct, std::move(Loads));
}

void VectorPrinter::store(llvm::ArrayRef<const Expr *> Addresses,
                          llvm::ArrayRef<const Expr *> Values, const Mask &Wanted) {
  std::vector<std::string> Texts;
  for (const Expr *Value : Values)
    Texts.push_back(value(K.cast(Value, inMemory(Value->Ty)), Wanted).Text);
  Mask Active = Wanted;
  if (const Expr *Only = Addresses.front(); Addresses.size() == 1 && !Levels.varies(Only))
    return Out.line("simd::storeLast(" + firstAddress(Only, Active) + ", " + Texts.front() +
                    maskOperand(Active) + ");");
  std::string Start;
  const std::optional<AccessPlan> Plan = plan(Addresses, true, Active, Start);
  if (!Plan) {
    for (const auto [Address, Text] : llvm::zip(Addresses, Texts))
      Out.line((isContiguous(Address) ? "simd::store(" + firstAddress(Address, Active)
                                      : "simd::scatter" + scattered(Address, Active)) +
               ", " + Text + maskOperand(Active) + ");");
    return;
  }

  std::optional<std::vector<std::string>> Stored = forward(Values, *Plan);
  if (!Stored) {
    std::vector<std::string> Given;
    for (const auto [Value, Text] : llvm::zip(Values, Texts)) {
      const std::string Name = "(simd::Uints)" + keep(vectorTypeOf(Value->Ty), "stored", Text);
      if (Value->Ty->Size == 8)
        llvm::append_values(Given, Name + ".Low", Name + ".High");
      else
        Given.push_back(Name);
    }
    Stored = permute(Plan->Route, std::move(Given));
  }
  for (const auto [Vector, Words] : llvm::zip(Plan->Memory, *Stored)) {
    const std::string Pieces = piecesOf(*Plan, Vector, Start);
    if (Plan->PieceBytes == Machine.bytes())
      Out.line(llvm::formatv("simd::storeWords({0}, {1}{2});", Pieces, Words,
                             maskOfWords(Vector, Active)));
    else
      Out.line(llvm::formatv("simd::storePieces<{0}>({1}, {2});", Plan->PieceBytes, Words, Pieces));
  }
}

} // namespace unwarp
