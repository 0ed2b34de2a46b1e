// Loops over vectors, and the branches and assignments in them.
#include "Emit/Vectors.h"

#include "Vectorize/PromoteShared.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace unwarp {

VectorPrinter::VectorPrinter(const Version &Made, EmitContext &Shared, Frame &Vars,
                             ExprPrinter &Scalars, const Ranges &Bounds, Writer &Out)
    : Made(Made), Levels(Made.Levels), Machine(Made.Shape.target()), Shared(Shared), K(Shared.K),
      Vars(Vars), Scalars(Scalars), Bounds(Bounds), Out(Out), Lanes{Level::Lane, Levels, Bounds, K},
      Patterns(Lanes) {
  Patterns.SplitsPrivate = true;
}

void VectorPrinter::loop(const Stmt &LaneLoop) {
  const Expr *First = LaneLoop.Args[0], *Last = LaneLoop.Args[1];
  const auto IsWhole = [&](const Expr *Bound) {
    return Bounds.zeros(Bound) >= llvm::Log2_32(Machine.Lanes);
  };
  const std::string End = Last->isConstant()
                              ? std::to_string(llvm::divideCeil(Last->Bits, Machine.Lanes))
                              : "simd::vectorsFor(" + Scalars.value(Last) + ")";
  Out.open(llvm::formatv("for (int {0} = {1}; {0} < {2}; ++{0})", Vars.Part,
                         Scalars.value(K.binary(Op::Shr, First, llvm::Log2_32(Machine.Lanes))),
                         End));
  Out.line(llvm::formatv("const int {0} = {1} * {2};", Vars.Lane, Machine.Lanes, Vars.Part));
  Mask Active;
  if (First->isConstant() && Last->isConstant() && Last->Bits <= 64 &&
      !(IsWhole(First) && IsWhole(Last)))
    Active = llvm::formatv("simd::fromBits({0:x}UL >> {1})",
                           llvm::maskTrailingOnes<uint64_t>(Last->Bits) &
                               ~llvm::maskTrailingOnes<uint64_t>(First->Bits),
                           Vars.Lane);
  else if (!IsWhole(First))
    Active = llvm::formatv("simd::between({0}, {1}, {2})", Vars.Lane, Scalars.value(First),
                           Scalars.value(Last));
  else if (!IsWhole(Last))
    Active = llvm::formatv("simd::below({0}, {1})", Vars.Lane, Scalars.value(Last));
  statements(LaneLoop.Body, Active.empty() ? Active : keep("simd::Mask", "active", Active));
  Out.close();
}

std::string VectorPrinter::keep(llvm::StringRef Type, const llvm::Twine &Name,
                                const std::string &Value) {
  if (Constants.contains(Value))
    return Value;
  const std::string Kept = Vars.claim(Name.str());
  Constants.insert(Kept);
  Out.line(llvm::formatv("const {0} {1} = {2};", Type, Kept, Value));
  return Kept;
}

VectorPrinter::Mask VectorPrinter::narrow(const Mask &Active, const Printed &Condition,
                                          const llvm::Twine &Name) {
  return keep("simd::Mask", Name,
              Active.empty() ? Condition.Text
                             : Active + " & " + Condition.within(ExprPrinter::Prefix));
}

void VectorPrinter::declareBefore(const Stmt &S, const Mask &Active) {
  for (const Variable *Local : Vars.declaredBefore(&S)) {
    Scopes[Local] = Active;
    const auto Reads = [&](const Expr *Arg) {
      return contains(Arg, [&](const Expr *E) { return E->Var == Local; });
    };
    const bool IsLoaded =
        S.is(StmtKind::Group) &&
        llvm::is_contained(llvm::map_range(S.Body, std::mem_fn(&Stmt::Target)), Local);
    if (IsLoaded || (Local == S.Target && llvm::none_of(S.Args, Reads)))
      Undeclared.insert(Local);
    else if (Levels.of(Local) != Level::Lane)
      Out.line(Vars.declaration(Local));
    else
      Out.line(vectorTypeOf(Local->Ty) + " " + Vars.vector(Local) + "{};");
  }
}

void VectorPrinter::assign(const Variable *Register, const std::string &Value, const Mask &Active) {
  const Home &Kept = Vars.home(Register);
  const std::string Name = Vars.vector(Register);
  if (Undeclared.contains(Register) && Kept.Assignments == 1)
    Constants.insert(Name);
  if (Undeclared.erase(Register))
    Out.line(llvm::formatv("{0}{1} {2} = {3};", Kept.Assignments == 1 ? "const " : "",
                           vectorTypeOf(Register->Ty), Name, Value));
  else if (Active == Scopes.lookup(Register) || (Kept.Assignments == 1 && !Kept.MaybeUnset))
    Out.line(Name + " = " + Value + ";");
  else
    Out.line(llvm::formatv("{0} = simd::select({1}, {2}, {0});", Name, Active, Value));
}

void VectorPrinter::noteOrigin(const Variable *Register, WordOrigin From) {
  // A constant has the scope of the vectors that it was made from.
  if (!From.Words.empty() && Constants.contains(Vars.vector(Register)))
    Origins[Register] = std::move(From);
}

void VectorPrinter::statements(llvm::ArrayRef<Stmt> Stmts, const Mask &Active) {
  for (const Stmt &S : Stmts) {
    Shared.markLines(S, Out);
    declareBefore(S, Active);
    for (const Stmt &Member :
         S.is(StmtKind::Group) ? llvm::ArrayRef(S.Body) : llvm::ArrayRef<Stmt>())
      declareBefore(Member, Active);
    if (S.is(StmtKind::Assign) && S.value()->HasVolatile) {
      Out.line("lanes::orderLoads();");
      assign(S.Target, loadOne(S.value()->arg(0), Active), Active);
      Out.line("lanes::orderLoads();");
    } else if (S.is(StmtKind::Assign)) {
      assign(S.Target, value(S.value(), Active).Text,
             S.Unmasked ? Scopes.lookup(S.Target) : Active);
      if (const Variable *Copied = S.value()->Kind == Op::Read ? S.value()->Var : nullptr)
        noteOrigin(S.Target, Origins.lookup(Copied));
    } else if (S.is(StmtKind::Atomic)) {
      const std::string Operands = invoke("", S.Args, Active).Text;
      Out.line(llvm::formatv("simd::addInOrder<{0}>{1}{2});", Shared.Types.declare(S.value()->Ty),
                             llvm::StringRef(Operands).drop_back(),
                             Active.empty() ? "" : ", " + Active));
    } else if (S.is(StmtKind::Call)) {
      // A hint, which the vector's first lane gives for all.
      Out.line(Scalars.call(*S.Function, S.Args, nullptr) + ";");
    } else if (S.is(StmtKind::If)) {
      branch(S, Active);
    } else if (S.is(StmtKind::Store) || S.Body.front().is(StmtKind::Store)) {
      const llvm::ArrayRef<Stmt> Stores =
          S.is(StmtKind::Store) ? llvm::ArrayRef(S) : llvm::ArrayRef(S.Body);
      store(llvm::to_vector(llvm::map_range(Stores, std::mem_fn(&Stmt::address))),
            llvm::to_vector(llvm::map_range(Stores, std::mem_fn(&Stmt::value))), Active);
    } else {
      const auto Addresses =
          llvm::map_range(S.Body, [](const Stmt &Load) { return Load.value()->arg(0); });
      std::vector<WordOrigin> Found(S.Body.size());
      for (const auto [Load, Value, From] :
           llvm::zip(S.Body, load(llvm::to_vector(Addresses), Active, Found), Found)) {
        assign(Load.Target, Value, Active);
        noteOrigin(Load.Target, std::move(From));
      }
    }
  }
}

void VectorPrinter::branch(const Stmt &S, const Mask &Active) {
  if (!Levels.varies(S.condition())) {
    Out.open("if (" + uniform(S.condition(), Active).Text + ")");
    statements(S.Body, Active);
    if (!S.Else.empty()) {
      Out.orElse();
      statements(S.Else, Active);
    }
    Out.close();
    return;
  }
  const Mask Then = narrow(Active, value(S.condition(), Active), "taken");
  const Mask Else =
      S.Else.empty() ? "" : narrow(Active, {"!" + Then, ExprPrinter::Prefix}, "others");
  arm(S.Body, Then);
  arm(S.Else, Else);
}

/// A long arm is skipped when no lane takes it. A short one costs less than a wrong guess would.
void VectorPrinter::arm(const Block &Stmts, const Mask &Taken) {
  constexpr uint64_t MaxUnskipped = 80, CallSize = 30, GatherSize = 50;
  uint64_t Size = sizeOf(Stmts);
  walkExprs(Stmts, [&](const Expr *E) { Size += E->Kind == Op::Call ? CallSize : 0; });
  walkAccesses(Stmts,
               [&](const Expr *Address, bool) { Size += isContiguous(Address) ? 0 : GatherSize; });
  if (Size <= MaxUnskipped)
    return statements(Stmts, Taken);
  Out.open("if (simd::any(" + Taken + "))");
  statements(Stmts, Taken);
  Out.close();
}

std::vector<std::string> VectorPrinter::permute(const Routing &Route,
                                                std::vector<std::string> Vectors) {
  for (const Permutation &Step : Route.Steps)
    Vectors.push_back(keep("simd::Uints", "words",
                           llvm::formatv("simd::permute<{0}>({1}, {2})",
                                         llvm::make_range(Step.Places.begin(), Step.Places.end()),
                                         Vectors[Step.Left], Vectors[Step.Right])));
  std::vector<std::string> Results;
  for (const int Index : Route.Results)
    Results.push_back(Vectors[Index]);
  return Results;
}

void VectorPrinter::permute(const Stmt &S) {
  std::vector<std::string> Given;
  for (const Expr *Arg : S.Args)
    for (unsigned Part = 0; Arg->Var && Part < Made.Shape.paddedLanes() / Machine.Lanes; ++Part)
      Given.push_back(Vars.vectorAt(Arg->Var, std::to_string(Part)));
  for (const auto [Part, Result] :
       llvm::enumerate(permute(routeOf(S, Made.Shape), std::move(Given))))
    Out.line(Vars.vectorAt(S.Target, std::to_string(Part)) + " = " + Result + ";");
}

void VectorPrinter::shuffle(const Stmt &S) {
  const int Width = static_cast<int>(Machine.Lanes), Count = static_cast<int>(WarpSize) / Width;
  const Variable *Offered = S.Args.front()->Var;
  const llvm::ArrayRef Sources = llvm::ArrayRef(S.Args).drop_front();
  std::vector<std::string> Results;
  if (Sources.size() > 1) {
    std::vector<Selection> Wanted(Sources.size() / Width);
    std::vector<std::string> Given(Count);
    for (const auto [Lane, Source] : llvm::enumerate(Sources)) {
      const auto From = static_cast<int>(Source->Bits % WarpSize);
      Wanted[Lane / Width].push_back({From / Width, From % Width});
      Given[From / Width] = Vars.vectorAt(Offered, std::to_string(From / Width));
    }
    // Otherwise a result would replace what the next one needs.
    if (Offered == S.Target)
      for (std::string &Vector : Given)
        Vector = Vector.empty() ? "" : keep("simd::Uints", "offered", Vector);
    Results = permute(route(Count, Wanted, Machine), std::move(Given));
  } else if (Levels.varies(Sources.front())) {
    return Out.line(llvm::formatv("simd::shuffle({0}, {1}, {2});", Vars.array(S.Target),
                                  Vars.array(Offered), Vars.array(Sources.front()->Var)));
  } else {
    Results.assign(Count, keep("simd::Uints", "chosen",
                               llvm::formatv("simd::uints(simd::get<unsigned>({0}, {1}))",
                                             Vars.array(Offered), Scalars.value(Sources.front()))));
  }
  for (const auto [Part, Result] : llvm::enumerate(Results))
    Out.line(Vars.vectorAt(S.Target, std::to_string(Part)) + " = " + Result + ";");
}

} // namespace unwarp
