#include "Emit/Function.h"

#include "Analysis/VectorCost.h"
#include "Emit/AcrossLanes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {
namespace {

using llvm::formatv;

class FunctionPrinter {
public:
  FunctionPrinter(const Version &Made, EmitContext &Shared)
      : Made(Made), Shared(Shared), K(Shared.K), HasVectors(Made.Shape.target().hasVectors()),
        Vars(Made, Shared.Types), Bounds(Made.Tree, Made.Shape), Print(Shared.Types, Vars, Bounds),
        Vectors(Made, Shared, Vars, Print, Bounds, Out) {}

  std::string run(llvm::StringRef Name) {
    Out.line("// For " + describe(Made.Shape) + ".");
    Shared.markLines({.Kind = StmtKind::Fence}, Out);
    Out.open(formatv("UNWARP_BLOCK void {0}(const ::unwarp::Grid &{1}, ::unwarp::Extent blockIdx)",
                     Name, Vars.Launch));
    declarations();
    block(Made.Tree);
    Out.close();
    return Out.take();
  }

  /// For a tree that is one Require.
  std::string test(llvm::StringRef Name) {
    Out.open(formatv("static bool {0}(const ::unwarp::Grid &{1})", Name, Vars.Launch));
    declarations();
    Out.line("return " + Print.value(Made.Tree.front().condition()) + ";");
    Out.close();
    return Out.take();
  }

  /// For a tree that is one LaneLoop around the function's body.
  std::string vectorFunction(const VectorFunction &Function, llvm::StringRef Name) {
    const auto Parameters = llvm::map_range(Function.Parameters, [&](const Variable *Each) {
      // A pair of vectors goes through memory, where g++ would copy it in narrower pieces.
      const std::string Type = vectorTypeOf(Each->Ty);
      return (Each->Ty->Size == 8 ? "const " + Type + " &" : Type + " ") + Vars.vector(Each);
    });
    Out.open(formatv("{0} {1} {2}({3})", Function.Inline ? "UNWARP_SIMD" : "UNWARP_SIMD_CALLED",
                     vectorTypeOf(Function.Result->Ty), Name, llvm::join(Parameters, ", ")));
    Vectors.body(Made.Tree.front().Body);
    Out.line("return " + Vars.vector(Function.Result) + ";");
    Out.close();
    return Out.take();
  }

private:
  void declarations() {
    for (const std::string &Line : Vars.preamble())
      Out.line(Line);
    for (const Variable *Var : Vars.declaredBefore(nullptr))
      Out.line(Vars.declaration(Var));
  }

  void block(llvm::ArrayRef<Stmt> Stmts) {
    for (const Stmt &S : Stmts) {
      Shared.markLines(S, Out);
      std::string Target = S.Target ? Vars.variable(S.Target) : "";
      for (const Variable *Var : Vars.declaredBefore(&S)) {
        const auto Reads = [&](const Expr *Arg) {
          return contains(Arg, [&](const Expr *E) { return E->Var == Var; });
        };
        if (Var == S.Target && Vars.home(Var).Count == Copies::One && llvm::none_of(S.Args, Reads))
          Target = Vars.declareScalar(Var, Target, Vars.home(Var).Assignments == 1);
        else
          Out.line(Vars.declaration(Var));
      }
      statement(S, Target);
    }
  }

  void statement(const Stmt &S, const std::string &Target) {
    const auto Result = [&](const std::string &Value) {
      Out.line(S.Target ? Vars.assignment(S.Target, Target, Value) : Value + ";");
    };
    switch (S.Kind) {
    case StmtKind::Assign:
      if (Vars.isInVectors(S.Target))
        return Result(Print.value(S.value()));
      return Out.line(Print.assignment(
                          Target,
                          [&](const Expr *E) { return E->Kind == Op::Read && E->Var == S.Target; },
                          S.value()) +
                      ";");
    case StmtKind::Store:
      return store(S);
    case StmtKind::Call:
      return Result(Print.call(*S.Function, S.Args, S.Target ? S.Target->Ty : nullptr));
    case StmtKind::Atomic:
      return Result(formatv("{0}({1})", atomicName(S, "atomic"), Print.list(S.Args)));
    case StmtKind::If:
      return branch(S);
    case StmtKind::While:
      outerLoop("while (" + Print.value(S.condition()) + ")", S);
      block(S.Body);
      return Out.close();
    case StmtKind::Require:
      Out.line("if (!(" + Print.value(S.condition()) + "))");
      return Out.line("  return general(" + Vars.Launch +
                      ", blockIdx); // The block is at an edge.");
    case StmtKind::RowLoop:
      return rowLoop(S);
    case StmtKind::LaneLoop:
      return laneLoop(S);
    case StmtKind::Permute:
      return Vectors.permute(S);
    default:
      break;
    }
    if (S.isBarrier() || S.is(StmtKind::WarpSync))
      Out.line(formatv("// {0}, line {1}", S.isBarrier() ? "__syncthreads()" : "__syncwarp()",
                       K.position(S.Origin).Line));
    if (S.is(StmtKind::Shuffle) && Vars.isInVectors(S.Target))
      return Vectors.shuffle(S);
    if (S.Args.empty())
      return;
    const CallAcrossLanes Call = printAcrossLanes(S, Made, Vars, Print);
    return Call.HasValue ? Result(Call.Text) : Out.line(Call.Text + ";");
  }

  void store(const Stmt &S) {
    const auto IsOld = [&](const Expr *E) {
      return E->Kind == Op::Load && E->arg(0) == S.address();
    };
    if (S.Volatile)
      Out.line("lanes::storeVolatile(" + Print.list(S.Args) + ");");
    else
      Out.line(Print.assignment(Print.object(S.address()), IsOld, S.value()) + ";");
  }

  void branch(const Stmt &S) {
    if (S.condition()->isTrue())
      return block(S.Body);
    Out.open("if (" + Print.value(S.condition()) + ")");
    block(S.Body);
    if (!S.Else.empty()) {
      Out.orElse();
      block(S.Else);
    }
    Out.close();
  }

  /// Clang would unroll the lane loops inside, and then vectorize this loop with gathers.
  void outerLoop(const std::string &Head, const Stmt &S) {
    const bool HasLanes = !HasVectors && contains(S.Body, [](const Stmt &Inner) {
      return Inner.is(StmtKind::LaneLoop);
    });
    Out.open((HasLanes ? "UNWARP_OUTER " : "") + Head);
  }

  void rowLoop(const Stmt &S) {
    outerLoop(formatv("for (int {0} = 0; {0} < {1}; ++{0})", Vars.Row, Vars.builtin(Builtin::Rows)),
              S);
    if (!mentioned(S, Copies::PerThread).empty())
      Out.line(Vars.declareRowStart());
    const llvm::SaveAndRestore Inside(Vars.InRowLoop, true);
    block(S.Body);
    Out.close();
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
    Out.line(Vars.declareScalar(Register, Vars.borrow(Register), Constant) + " = " + Kept + ";");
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

  /// Under the pragma, compilers move strided and conditional accesses past others of the same
  /// lane.
  bool takesPragma(const Stmt &Loop) {
    const AffineAxis Lanes{Level::Lane, Made.Levels, Bounds, K};
    bool IsPlain = Loop.Vector;
    walkAccesses(Loop.Body, [&](const Expr *Address, bool) {
      IsPlain &= classifyAccess(Address, Lanes) <= Access::Contiguous;
    });
    unsigned Conditional = 0;
    walkExprs(Loop.Body, [&](const Expr *E) { Conditional += E->Kind == Op::Load; });
    for (const Stmt &S : Loop.Body)
      for (const Expr *Arg : S.Args)
        walkCertainLoads(Arg, [&](const Expr *) { --Conditional; });
    return IsPlain && (Conditional == 0 ||
                       !contains(Loop.Body, [](const Stmt &S) { return S.is(StmtKind::Store); }));
  }

  /// Whether counting the lanes would be much of a scalar loop's work.
  bool gainsFromUnrolling(const Stmt &Loop) const {
    constexpr uint64_t MinLanes = 32, MaxSize = 64;
    const auto IsSlow = [](const Stmt &S) {
      return S.isBranch() || S.is(StmtKind::Call) ||
             (S.is(StmtKind::Atomic) && S.Scope != AtomicScope::InBlock);
    };
    return Made.Shape.Likely && HasVectors && Loop.Args[0]->isFalse() &&
           Loop.Args[1]->isConstant() && Loop.Args[1]->Bits >= MinLanes &&
           sizeOf(Loop.Body) <= MaxSize && llvm::none_of(Loop.Body, IsSlow);
  }

  void laneLoop(const Stmt &S) {
    // The host compiler must see that these do not change from lane to lane.
    const llvm::SetVector<const Variable *> OfRow = mentioned(S, Copies::PerRow);
    for (const Variable *Register : OfRow)
      borrow(Register, true);
    if (S.Vector && HasVectors)
      Vectors.loop(S);
    else
      scalarLoop(S);
    for (const Variable *Register : OfRow)
      Vars.release(Register);
  }

  void scalarLoop(const Stmt &S) {
    const Variable *Mask = onlyMask(S);
    if (takesPragma(S))
      Out.directive("#pragma omp simd");
    else if (!Mask && gainsFromUnrolling(S))
      Out.directive("#pragma GCC unroll 8");
    if (Mask)
      Out.open(formatv("for (const int {0} : {1}::Active({2}, {3}))", Vars.Lane,
                       HasVectors ? "simd" : "lanes", Vars.array(Mask), Print.list(S.Args)));
    else
      Out.open(formatv("for (int {0} = {1}; {0} < {2}; ++{0})", Vars.Lane, Print.value(S.Args[0]),
                       Print.print(S.Args[1]).within(ExprPrinter::Additive)));

    const auto TakesTurns = [](const Stmt &Inner) { return Inner.PerThread && !Inner.isBranch(); };
    if (llvm::any_of(S.Body, TakesTurns) ||
        (HasVectors && mostlyStrides(S.Body, {Level::Lane, Made.Levels, Bounds, Shared.K})))
      Out.line("lanes::stayScalar();");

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
      Out.line(Vars.assignment(Register, Vars.variable(Register), Local));
    }
    Out.close();
  }

  const Version &Made;
  const EmitContext &Shared;
  Kernel &K;
  const bool HasVectors;
  Writer Out;
  Frame Vars;
  const Ranges Bounds;
  ExprPrinter Print;
  VectorPrinter Vectors;
};

} // namespace

std::string printBlockFunction(const Version &Made, llvm::StringRef Name, EmitContext &Shared) {
  return FunctionPrinter(Made, Shared).run(Name);
}

/// Rows and lanes of known counts need no declarations, and these sizes promise nothing.
static constexpr BlockShape AnyShape{.Size = {MaxThreads, MaxThreads, MaxThreads},
                                     .Lanes = WarpSize};

std::string printLaunchTest(const Expr *Condition, llvm::StringRef Name, EmitContext &Shared) {
  Version Test{.Shape = AnyShape, .Tree = {{.Kind = StmtKind::Require, .Args = {Condition}}}};
  Test.Homes = assignStorage(Test.Tree, Test.Levels, {});
  return FunctionPrinter(Test, Shared).test(Name);
}

std::string printVectorFunction(const VectorFunction &Function, Target::Id Machine,
                                EmitContext &Shared) {
  Version Made{.Shape = AnyShape,
               .Tree = {{.Kind = StmtKind::LaneLoop, .Body = Function.Body, .Vector = true}}};
  Made.Shape.Machine = Machine;
  walk(Function.Body, [&](const Stmt &S) {
    if (S.Target)
      Made.Levels.Levels[S.Target] = Level::Lane;
  });
  Made.Homes = assignStorage(Made.Tree, Made.Levels, liveAtEntry(Function.Body));
  for (const Variable *Parameter : Function.Parameters) {
    Made.Levels.Levels[Parameter] = Level::Lane;
    Made.Homes[Parameter] = {};
  }
  return FunctionPrinter(Made, Shared).vectorFunction(Function, Shared.FunctionNames.at(&Function));
}

} // namespace unwarp
