#include "Vectorize/VectorCalls.h"

#include "Transforms/Passes.h"

#include "llvm/ADT/StringSwitch.h"

namespace unwarp {
namespace {

llvm::StringRef unqualifiedName(const Callee &Function) {
  const llvm::StringRef Name = llvm::StringRef(Function.Name).split('<').first;
  return Name.substr(Name.find_last_of(':') + 1);
}

/// One of unwarp/simd that does the same.
std::optional<VectorCall> findInstruction(const Expr *Call, const Target &Machine) {
  llvm::StringRef Name = Call->Function->Name;
  VectorCall Found;
  if (Name.consume_front("__builtin_") || Name.consume_front("::unwarp::math::"))
    Found.Instruction = llvm::StringSwitch<llvm::StringRef>(Name)
                            .Cases({"fabs", "fabsf"}, "abs")
                            .Cases({"sqrt", "sqrtf"}, "sqrt")
                            .Cases({"rint", "rintf"}, "rint")
                            .Cases({"floor", "floorf"}, "floor")
                            .Cases({"ceil", "ceilf"}, "ceil")
                            .Cases({"trunc", "truncf"}, "trunc")
                            .Cases({"fma", "fmaf"}, "fma")
                            .Case("rsqrtf", "rsqrt")
                            .Default("");
  else if (Name == "::unwarp::packed::dotOfBytes")
    Found.Instruction = "dotOfBytes";
  else if (Name == "::unwarp::lanes::dotOfSmallBytes")
    Found.Instruction = "dotOfSmallBytes";
  else if (Name == "::unwarp::narrow::decodeHalf" && Machine.ConvertsHalves)
    Found.Instruction = "decodeHalf";
  else if (Name == "::unwarp::narrow::encodeHalf" && Machine.ConvertsHalves &&
           Call->arg(1)->isFalse())
    return VectorCall{"encodeHalf", nullptr, {0}};
  llvm::append_range(Found.Operands, llvm::seq<unsigned>(Call->Args.size()));
  return Found.Instruction.empty() ? std::nullopt : std::optional(Found);
}

class CallVectorizer {
public:
  CallVectorizer(const Target &Machine, Kernel &K) : Machine(Machine), K(K) {}

  void visit(const Block &Stmts, llvm::function_ref<bool(const Expr *)> Varies) {
    walkExprs(Stmts, [&](const Expr *E) {
      if (E->Kind != Op::Call || !Varies(E))
        return;
      if (!Result.Of.contains(E))
        if (const std::optional<VectorCall> Form = formOf(E))
          Result.Of[E] = *Form;
      ++Uses[Result.Of.lookup(E).Function];
    });
  }

  VectorCalls finish() {
    constexpr uint64_t MinCalledSize = 60, MaxInlinedSize = 1500;
    for (VectorFunction &Each : Result.Functions)
      Each.Inline =
          sizeOf(Each.Body) < MinCalledSize || sizeOf(Each.Body) * Uses[&Each] <= MaxInlinedSize;
    return std::move(Result);
  }

private:
  /// Null for each operand that is passed.
  using Constants = std::vector<const Expr *>;

  std::optional<VectorCall> formOf(const Expr *Call) {
    if (std::optional<VectorCall> Instruction = findInstruction(Call, Machine))
      return Instruction;
    if (!K.Bodies.contains(Call->Function))
      return std::nullopt;
    const Constants None(Call->Args.size());
    Constants Known;
    for (const Expr *Arg : Call->Args)
      Known.push_back(Arg->isConstant() ? Arg : nullptr);
    // A copy for some constants must earn its place.
    const Draft &Special = draft(Call->Function, Known), &General = draft(Call->Function, None);
    if (!Special.Fits ||
        (General.Fits && 8 * sizeOf(Special.Made.Body) > 7 * sizeOf(General.Made.Body)))
      Known = None;
    Draft &Chosen = draft(Call->Function, Known);
    if (!Chosen.Fits)
      return std::nullopt;
    if (!Chosen.Kept) {
      visit(Chosen.Made.Body, [](const Expr *) { return true; });
      Chosen.Kept = &Result.Functions.emplace_back(Chosen.Made);
    }
    VectorCall Form{"", Chosen.Kept, {}};
    for (const auto [Index, Constant] : llvm::enumerate(Known))
      if (!Constant)
        Form.Operands.push_back(Index);
    return Form;
  }

  struct Draft {
    VectorFunction Made;
    bool Fits = false;
    const VectorFunction *Kept = nullptr;
  };

  Draft &draft(const Callee *Function, const Constants &Known) {
    const auto [Entry, IsNew] = Drafts.try_emplace({Function, Known});
    if (IsNew)
      Entry->second = specialize(*Function, Known);
    return Entry->second;
  }

  Draft specialize(const Callee &Function, const Constants &Known) {
    const FunctionBody &Scalar = K.Bodies.at(&Function);
    Block Body = Scalar.Tree;
    const auto ParameterOf = [&](const Expr *E) {
      const Variable *Object = E->Kind == Op::Load ? rootObject(E->arg(0)) : nullptr;
      return Object && Object->Where == Space::Argument ? Object : nullptr;
    };
    K.replaceAll(Body, [&](const Expr *E) {
      return ParameterOf(E) ? Known[ParameterOf(E)->ArgumentIndex] : nullptr;
    });
    const Unrolling Budget{4000, 4000};
    simplify(Body, K, Budget);
    K.replaceAll(Body, [&](const Expr *E) {
      const bool Asks = E->Kind == Op::Call && E->Function->Name == "__builtin_constant_p";
      return Asks ? K.constant(E->Ty, E->arg(0)->isConstant()) : nullptr;
    });
    simplify(Body, K, Budget);

    VectorFunction Made{unqualifiedName(Function).str(), {}, {}, nullptr};
    llvm::DenseMap<const Variable *, const Expr *> Passed;
    for (const auto [Parameter, Constant] : llvm::zip(Scalar.Parameters, Known))
      if (!Constant)
        Passed[Parameter] =
            K.read(Made.Parameters.emplace_back(K.addVariable(Parameter->Name, Parameter->Ty)));
    K.replaceAll(Body, [&](const Expr *E) { return Passed.lookup(ParameterOf(E)); });
    const Expr *Value = Body.back().Args.front();
    Made.Result = K.addTemporary("result", Value->Ty);
    Body.back() = makeAssign(Body.back().Origin, Made.Result, Value);
    const bool Fits = !contains(Body, [](const Stmt &S) {
      return (!S.is(StmtKind::Assign) && !S.is(StmtKind::If)) || S.Args.front()->HasLoad;
    });
    Made.Body = std::move(Body);
    return {std::move(Made), Fits};
  }

  const Target &Machine;
  Kernel &K;
  VectorCalls Result;
  std::map<std::pair<const Callee *, Constants>, Draft> Drafts;
  llvm::DenseMap<const VectorFunction *, uint64_t> Uses;
};

} // namespace

VectorCalls vectorizeCalls(llvm::ArrayRef<LeveledTree> Trees, const Target &Machine, Kernel &K) {
  CallVectorizer Pass(Machine, K);
  for (const auto &[Tree, Levels] : Trees)
    walk(*Tree, [&](const Stmt &S) {
      if (S.Vector && Machine.hasVectors())
        Pass.visit(S.Body, [&](const Expr *E) { return Levels->varies(E); });
    });
  return Pass.finish();
}

} // namespace unwarp
