#include "Emit/Function.h"

#include "Emit/Frame.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {
namespace {

using llvm::formatv;

class FunctionPrinter {
public:
  FunctionPrinter(const Version &Made, const Kernel &K, TypePrinter &Types)
      : Made(Made), K(K), Vars(Made, Types), Bounds(Made.Tree, Made.Shape),
        Print(Types, Vars, Bounds) {}

  std::string run(llvm::StringRef Name) {
    line("// For " + describe(Made.Shape) + ".");
    open(formatv("UNWARP_BLOCK void {0}(const ::unwarp::Grid &{1}, ::unwarp::Extent blockIdx)",
                 Name, Vars.Launch));
    declarations();
    block(Made.Tree);
    close();
    return std::move(Out);
  }

  /// For a tree that is one Require.
  std::string test(llvm::StringRef Name) {
    open(formatv("static bool {0}(const ::unwarp::Grid &{1})", Name, Vars.Launch));
    declarations();
    line("return " + Print.value(Made.Tree.front().condition()) + ";");
    close();
    return std::move(Out);
  }

private:
  void declarations() {
    for (const std::string &Line : Vars.preamble())
      line(Line);
    for (const Variable *Var : Vars.declaredBefore(nullptr))
      line(Vars.declaration(Var));
  }

  void line(const std::string &Text) {
    if (!Text.empty())
      Out.append(static_cast<size_t>(Depth) * 2, ' ').append(Text).push_back('\n');
  }
  void open(const std::string &Head) {
    line(Head + " {");
    ++Depth;
  }
  void close() {
    --Depth;
    line("}");
  }

  void block(llvm::ArrayRef<Stmt> Stmts) {
    for (const Stmt &S : Stmts) {
      std::string Target = S.Target ? Vars.variable(S.Target) : "";
      for (const Variable *Var : Vars.declaredBefore(&S)) {
        const auto Reads = [&](const Expr *Arg) {
          return contains(Arg, [&](const Expr *E) { return E->Var == Var; });
        };
        if (Var == S.Target && Vars.home(Var).Count == Copies::One && llvm::none_of(S.Args, Reads))
          Target = Vars.declareScalar(Var, Target, Vars.home(Var).Assignments == 1);
        else
          line(Vars.declaration(Var));
      }
      statement(S, Target);
    }
  }

  void statement(const Stmt &S, const std::string &Target) {
    const auto Result = [&](const std::string &Value) {
      line((S.Target ? Target + " = " : "") + Value + ";");
    };
    switch (S.Kind) {
    case StmtKind::Assign:
      line(Print.assignment(
               Target, [&](const Expr *E) { return E->Kind == Op::Read && E->Var == S.Target; },
               S.value()) +
           ";");
      break;
    case StmtKind::Store:
      store(S);
      break;
    case StmtKind::Call:
      Result(Print.call(*S.Function, S.Args, S.Target ? S.Target->Ty : nullptr));
      break;
    case StmtKind::RowCall:
      rowCall(S);
      break;
    case StmtKind::Transpose:
    case StmtKind::Extend:
    case StmtKind::Permute:
      rowLoad(S);
      break;
    case StmtKind::Scatter:
      scatter(S);
      break;
    case StmtKind::Atomic:
      Result(formatv("lanes::{0}({1})", atomicName(S, "atomic"), list(S.Args)));
      break;
    case StmtKind::If:
      branch(S);
      break;
    case StmtKind::While:
      outerLoop("while (" + Print.value(S.condition()) + ")", S);
      block(S.Body);
      close();
      break;
    case StmtKind::Require:
      line("if (!(" + Print.value(S.condition()) + "))");
      line("  return general(" + Vars.Launch + ", blockIdx); // The block is at an edge.");
      break;
    case StmtKind::RowLoop:
      rowLoop(S);
      break;
    case StmtKind::LaneLoop:
      laneLoop(S);
      break;
    case StmtKind::Fence:
      break;
    default:
      if (S.isBarrier() || S.is(StmtKind::WarpSync))
        line(formatv("// {0}, line {1}", S.isBarrier() ? "__syncthreads()" : "__syncwarp()",
                     K.position(S.Origin).Line));
      if (!S.Args.empty())
        acrossLanes(S, Result);
    }
  }

  std::string list(llvm::ArrayRef<const Expr *> Args) {
    return llvm::join(llvm::map_range(Args, [&](const Expr *Arg) { return Print.value(Arg); }),
                      ", ");
  }

  std::string arrays(llvm::ArrayRef<const Expr *> Registers) {
    return llvm::join(
        llvm::map_range(Registers, [&](const Expr *Each) { return Vars.array(Each->Var); }), ", ");
  }

  static const char *scopeName(const Stmt &S) {
    static constexpr const char *Names[] = {"lanes::Locked", "lanes::InBlock", "lanes::Summed",
                                            "lanes::Queued"};
    return Names[static_cast<unsigned>(S.Scope)];
  }

  static std::string atomicName(const Stmt &S, llvm::StringRef Function) {
    static constexpr const char *Names[] = {"Add", "Min",      "Max",       "And",      "Or",
                                            "Xor", "Exchange", "Increment", "Decrement"};
    const char *Scope = scopeName(S);
    if (S.Atomic == AtomicKind::Swap)
      return formatv("compareAndSwap<{0}>", Scope);
    return formatv("{0}<lanes::Op::{1}, {2}>", Function, Names[static_cast<unsigned>(S.Atomic)],
                   Scope);
  }

  /// A statement whose first operand, or second for an atomic, is an array of the lanes' values.
  void acrossLanes(const Stmt &S, llvm::function_ref<void(const std::string &)> Result) {
    const bool IsAtomic = S.is(StmtKind::CombinedAtomic);
    const llvm::ArrayRef Args = llvm::ArrayRef(S.Args).drop_front(IsAtomic ? 1 : 0);
    const std::string Values = Vars.array(Args.front()->Var);
    const std::string Rest = list(Args.drop_front());
    if (IsAtomic && S.Target)
      line(formatv("lanes::addInTurn({0}, {1}, {2}, {3});", Vars.array(S.Target),
                   Print.value(S.address()), Values, Rest));
    else if (IsAtomic && !S.AnyOrder)
      line(formatv("lanes::addInOrder<{0}>({1}, {2}, {3});", scopeName(S), Print.value(S.address()),
                   Values, Rest));
    else if (IsAtomic)
      Result(formatv("lanes::{0}({1}, {2}, {3})", atomicName(S, "combinedAtomic"),
                     Print.value(S.address()), Values, Rest));
    else if (S.is(StmtKind::Any) || S.is(StmtKind::BarrierCount))
      Result(formatv("lanes::{0}({1}, {2})", S.is(StmtKind::Any) ? "any" : "count", Values, Rest));
    else if (S.is(StmtKind::Ballot))
      Result("lanes::ballot(" + Values + ")");
    else if (Made.Levels.of(S.Target) != Level::Lane)
      Result("(" + Values + ")[" + Rest + "]");
    else if (S.is(StmtKind::Match))
      line(formatv("lanes::match({0}, {1});", Vars.array(S.Target), Values));
    else if (Args.size() > 2)
      line(formatv("lanes::permute<{0}>({1}, {2});", Rest, Vars.array(S.Target), Values));
    else
      line(formatv("lanes::shuffle({0}, {1}, {2});", Vars.array(S.Target), Values,
                   Made.Levels.varies(Args[1]) ? Vars.array(Args[1]->Var) : Rest));
  }

  void rowCall(const Stmt &S) {
    const llvm::ArrayRef Args = S.Args;
    const unsigned Shared = S.Function->SharedByRow;
    line(formatv("{0}Row({1}, {2}, {3}, {4});", S.Function->Name, Vars.array(S.Target),
                 list(Args.take_back(2)), list(Args.take_front(Shared)),
                 arrays(Args.drop_front(Shared).drop_back(2))));
  }

  void rowLoad(const Stmt &S) {
    const auto Columns =
        llvm::map_range(S.Body, [&](const Stmt &Word) { return Vars.array(Word.Target); });
    const bool Extends = S.is(StmtKind::Extend);
    line(formatv("lanes::{0}({1}, {2}, {3});",
                 Extends                     ? "extend"
                 : S.is(StmtKind::Transpose) ? "transpose"
                                             : "gatherNear",
                 Extends ? Print.value(S.Args[0]) : Vars.array(S.Args[0]->Var),
                 list(llvm::ArrayRef(S.Args).drop_front()), llvm::join(Columns, ", ")));
  }

  void scatter(const Stmt &S) {
    const llvm::ArrayRef Args = S.Args;
    line(formatv("lanes::scatterNear({0}, {1}, {2});", arrays(Args.take_front()),
                 list(Args.slice(1, 3)), arrays(Args.drop_front(4))));
  }

  void store(const Stmt &S) {
    const auto IsOld = [&](const Expr *E) {
      return E->Kind == Op::Load && E->arg(0) == S.address();
    };
    if (S.Volatile)
      line("lanes::storeVolatile(" + list(S.Args) + ");");
    else
      line(Print.assignment(Print.object(S.address()), IsOld, S.value()) + ";");
  }

  void branch(const Stmt &S) {
    if (S.condition()->isTrue()) {
      block(S.Body);
      return;
    }
    open("if (" + Print.value(S.condition()) + ")");
    block(S.Body);
    if (!S.Else.empty()) {
      --Depth;
      open("} else");
      block(S.Else);
    }
    close();
  }

  /// Clang would unroll the lane loops inside, and then vectorize this loop with gathers.
  void outerLoop(const std::string &Head, const Stmt &S) {
    const bool HasLanes =
        contains(S.Body, [](const Stmt &Inner) { return Inner.is(StmtKind::LaneLoop); });
    open((HasLanes ? "UNWARP_OUTER " : "") + Head);
  }

  void rowLoop(const Stmt &S) {
    const BlockShape &Shape = Made.Shape;
    outerLoop(formatv("for (int {0} = 0; {0} < {1}; ++{0})", Vars.Row,
                      Shape.rows() ? std::to_string(Shape.rows()) : Vars.builtin(Builtin::Rows)),
              S);
    if (!mentioned(S, Copies::PerThread).empty())
      line(formatv("const long {0} = (long){1} * {2};", Vars.RowStart, Vars.Row,
                   Shape.Lanes ? std::to_string(Shape.Lanes) : Vars.builtin(Builtin::Lanes)));
    const llvm::SaveAndRestore Inside(Vars.InRowLoop, true);
    block(S.Body);
    close();
  }

  llvm::SetVector<const Variable *> mentioned(const Stmt &Loop, Copies Count) const {
    llvm::SetVector<const Variable *> Found;
    const auto Add = [&](const Variable *Var) {
      if (Var && Vars.home(Var).Count == Count)
        Found.insert(Var);
    };
    walkExprs(Loop.Body, [&](const Expr *E) { Add(E->Var); });
    walk(Loop.Body, [&](const Stmt &S) { Add(S.Target); });
    return Found;
  }

  void borrow(const Variable *Register, bool Constant) {
    const std::string Kept = Vars.variable(Register);
    line(Vars.declareScalar(Register, Vars.borrow(Register), Constant) + " = " + Kept + ";");
  }

  /// A scalar loop that is all under one mask visits its set bits, which no branch has to guess.
  const Variable *onlyMask(const Stmt &Loop) const {
    const Stmt &Only = Loop.Body.front();
    if (Loop.Vector || Loop.Body.size() != 1 || !Only.is(StmtKind::If) || !Only.Else.empty() ||
        Only.condition()->Kind != Op::Read || !Vars.declaredBefore(&Only).empty())
      return nullptr;
    const Variable *Mask = Only.condition()->Var;
    const Copies Count = Vars.home(Mask).Count;
    return Count == Copies::PerLane || Count == Copies::PerThread ? Mask : nullptr;
  }

  void laneLoop(const Stmt &S) {
    // The host compiler must see that these do not change from lane to lane.
    const llvm::SetVector<const Variable *> OfRow = mentioned(S, Copies::PerRow);
    for (const Variable *Register : OfRow)
      borrow(Register, true);
    const Variable *Mask = onlyMask(S);
    if (S.Vector && !S.Aliased)
      Out += "#pragma omp simd\n";
    if (Mask)
      open(formatv("for (const int {0} : lanes::Active({1}, {2}))", Vars.Lane, Vars.array(Mask),
                   list(S.Args)));
    else
      open(formatv("for (int {0} = {1}; {0} < {2}; ++{0})", Vars.Lane, Print.value(S.Args[0]),
                   S.Args[1]->Args.empty() ? Print.value(S.Args[1])
                                           : "(" + Print.value(S.Args[1]) + ")"));

    if (llvm::any_of(S.Body,
                     [](const Stmt &Inner) { return Inner.PerThread && !Inner.isBranch(); }))
      line("lanes::stayScalar();");

    // Assigned in a local, a register needs a select where it would need a masked store.
    llvm::SetVector<const Variable *> Conditional;
    for (const Stmt &Branch : S.Body)
      if (Branch.isBranch() && (S.Vector || containsLoop(Branch)))
        walk(Branch, [&](const Stmt &Inner) {
          if (Inner.Target && Vars.home(Inner.Target).Count != Copies::One)
            Conditional.insert(Inner.Target);
        });
    for (const Variable *Register : Conditional)
      borrow(Register, false);
    block(Mask ? S.Body.front().Body : S.Body);
    for (const Variable *Register : Conditional) {
      const std::string Local = Vars.variable(Register);
      Vars.release(Register);
      line(Vars.variable(Register) + " = " + Local + ";");
    }
    close();
    for (const Variable *Register : OfRow)
      Vars.release(Register);
  }

  const Version &Made;
  const Kernel &K;
  Frame Vars;
  const Ranges Bounds;
  ExprPrinter Print;
  std::string Out;
  unsigned Depth = 0;
};

} // namespace

std::string printBlockFunction(const Version &Made, llvm::StringRef Name, const Kernel &Owner,
                               TypePrinter &Types) {
  return FunctionPrinter(Made, Owner, Types).run(Name);
}

std::string printLaunchTest(const Expr *Condition, llvm::StringRef Name, const Kernel &Owner,
                            TypePrinter &Types) {
  // Rows and lanes of known counts need no declarations, and these sizes promise nothing.
  Version Test{.Shape = {.Size = {MaxThreads, MaxThreads, MaxThreads}, .Lanes = WarpSize},
               .Tree = {{.Kind = StmtKind::Require, .Args = {Condition}}}};
  Test.Homes = assignStorage(Test.Tree, Test.Levels, {});
  return FunctionPrinter(Test, Owner, Types).test(Name);
}

} // namespace unwarp
