#include "Frontend/Sema/BlockSizes.h"

#include "Frontend/Sema/ExecutionSpaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp {
namespace {

/// More guesses than this are no use to anyone, and following values has to end somewhere.
constexpr size_t MaxGuesses = 4;
constexpr unsigned MaxSteps = 200;
constexpr int64_t MaxThreads = 1024;

using Numbers = llvm::SmallVector<int64_t, MaxGuesses>;
using Sizes = llvm::SmallVector<BlockSize, MaxGuesses>;

template <class List, class Value> void addGuess(List &Guesses, const Value &Guess) {
  if (Guesses.size() < MaxGuesses && !llvm::is_contained(Guesses, Guess))
    Guesses.push_back(Guess);
}

template <class List, class Other> void addGuesses(List &Guesses, const Other &More) {
  for (const auto &Guess : More)
    addGuess(Guesses, Guess);
}

const Expr *bare(const Expr *Value) {
  for (;;) {
    const Expr *Inner = Value->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Inner))
      Inner = Default->getExpr();
    else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(Inner))
      Inner = Member->getExpr();
    if (Inner == Value)
      return Value;
    Value = Inner;
  }
}

/// The variable or field that the expression names.
const Decl *objectOf(const Expr *Value) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(bare(Value)))
    return Name->getDecl()->getCanonicalDecl();
  const auto *Member = dyn_cast<MemberExpr>(bare(Value));
  return Member ? Member->getMemberDecl()->getCanonicalDecl() : nullptr;
}

/// Which of a `dim3`'s three fields the expression names.
std::optional<unsigned> axisOf(const Expr *Value) {
  const auto *Field = dyn_cast_or_null<FieldDecl>(objectOf(Value));
  if (!Field ||
      (Field->getParent()->getName() != "dim3" && Field->getParent()->getName() != "uint3"))
    return std::nullopt;
  return Field->getFieldIndex();
}

std::optional<int64_t> apply(BinaryOperatorKind Operation, int64_t Left, int64_t Right) {
  switch (Operation) {
  case BO_Add:
    return Left + Right;
  case BO_Sub:
    return Left - Right;
  case BO_Mul:
    return Left * Right;
  case BO_Div:
    return Right ? std::optional(Left / Right) : std::nullopt;
  case BO_Shl:
    return Right < 16 ? std::optional(Left << Right) : std::nullopt;
  case BO_Shr:
    return Right < 32 ? std::optional(Left >> Right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

/// Follows values through every initializer, assignment and argument, in no order.
class Guesser {
public:
  explicit Guesser(const ASTContext &Context) : Context(Context) {}

  void learn(const FunctionDecl &Function) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        if (Initializer->isMemberInitializer())
          Values[Initializer->getMember()].push_back(Initializer->getInit());
    forEachStatement(Function, [&](const Stmt &Statement) {
      if (const std::optional<Launch> Site = asLaunch(Statement))
        Launches.push_back(*Site);
      else if (const auto *Return = dyn_cast<ReturnStmt>(&Statement))
        Values[Function.getCanonicalDecl()].push_back(Return->getRetValue());
      else if (const auto *Update = dyn_cast<CompoundAssignOperator>(&Statement))
        Updated.insert(objectOf(Update->getLHS()));
      else if (const auto *Unary = dyn_cast<UnaryOperator>(&Statement);
               Unary && (Unary->isIncrementDecrementOp() || Unary->getOpcode() == UO_AddrOf))
        Updated.insert(objectOf(Unary->getSubExpr()));
      else if (const auto *Binary = dyn_cast<BinaryOperator>(&Statement))
        learnAssignment(Binary->getOpcode() == BO_Assign, Binary->getLHS(), Binary->getRHS());
      else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Statement))
        learnAssignment(Operator->getOperator() == OO_Equal, Operator->getArg(0),
                        Operator->getArg(Operator->getNumArgs() - 1));
      else if (const auto *Call = dyn_cast<CallExpr>(&Statement))
        learnArguments(Call->getDirectCallee(), {Call->getArgs(), Call->getNumArgs()});
      else if (const auto *Made = dyn_cast<CXXConstructExpr>(&Statement))
        learnArguments(Made->getConstructor(), {Made->getArgs(), Made->getNumArgs()});
    });
  }

  LikelyBlockSizes guess() {
    LikelyBlockSizes Likely;
    for (const Launch &Site : Launches) {
      Steps = 0;
      MayMiss = false;
      Sizes Blocks = sizesOf(Site.Block);
      if (MayMiss && !llvm::is_contained(Blocks, ColumnBlock))
        addGuess(Blocks, AnyBlock);
      llvm::erase_if(Blocks, [](const BlockSize &Block) {
        const int64_t Threads = int64_t(Block[0]) * Block[1] * Block[2];
        return (Threads == 0 || Threads > MaxThreads) && Block != ColumnBlock && Block != AnyBlock;
      });
      Steps = 0;
      forEachKernel(Site.Call->getCallee(),
                    [&](const FunctionDecl *Kernel) { addGuesses(Likely[Kernel], Blocks); });
    }
    return Likely;
  }

private:
  void learnAssignment(bool Assigns, const Expr *Target, const Expr *Value) {
    if (!Assigns)
      return;
    if (const std::optional<unsigned> Axis = axisOf(Target))
      AxisValues[{objectOf(cast<MemberExpr>(bare(Target))->getBase()), *Axis}].push_back(Value);
    else if (const Decl *Object = objectOf(Target))
      Values[Object].push_back(Value);
  }

  void learnArguments(const FunctionDecl *Callee, ArrayRef<const Expr *> Arguments) {
    const FunctionDecl *Definition = Callee ? Callee->getDefinition() : nullptr;
    if (Definition)
      for (const auto [Parameter, Argument] : llvm::zip(Definition->parameters(), Arguments))
        Values[Parameter].push_back(Argument);
  }

  /// The expressions that `Value` may take its value from unchanged.
  llvm::SmallVector<const Expr *> sourcesOf(const Expr *Value) {
    if (++Steps > MaxSteps)
      return {};
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
      return {Choice->getTrueExpr(), Choice->getFalseExpr()};
    if (const auto *Binary = dyn_cast<BinaryOperator>(Value); Binary && Binary->isAssignmentOp())
      return {Binary->getRHS()};
    const Decl *Object = objectOf(Value);
    if (const auto *Call = dyn_cast<CallExpr>(Value); Call && Call->getDirectCallee()) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (Callee->getIdentifier() && llvm::is_contained({"min", "max"}, Callee->getName()))
        return llvm::SmallVector<const Expr *>(Call->arguments());
      Object = Callee->getCanonicalDecl();
    }
    llvm::SmallVector<const Expr *> Sources;
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(Object);
        Variable && !isa<ParmVarDecl>(Variable))
      Sources.push_back(Variable->getAnyInitializer());
    if (const auto Known = Values.find(Object); Known != Values.end())
      llvm::append_range(Sources, ArrayRef(Known->second).take_front(MaxSteps));
    llvm::erase(Sources, nullptr);
    return Sources;
  }

  Numbers numbersOf(const Expr *Value) {
    Numbers Guesses;
    const auto Add = [&](int64_t Number) {
      if (Number >= 0 && Number <= MaxThreads * MaxThreads)
        addGuess(Guesses, Number);
    };
    Expr::EvalResult Constant;
    if (!Value->isValueDependent() && Value->getType()->isIntegralOrEnumerationType() &&
        Value->EvaluateAsInt(Constant, Context)) {
      Add(int64_t(Constant.Val.getInt().getLimitedValue(INT32_MAX)));
      return Guesses;
    }
    Value = bare(Value);
    if (const std::optional<unsigned> Axis = axisOf(Value)) {
      for (const BlockSize &Size : sizesOf(cast<MemberExpr>(Value)->getBase()))
        Add(Size[*Axis]);
      return Guesses;
    }
    if (const Decl *Object = objectOf(Value); Object && Updated.contains(Object)) {
      MayMiss = true;
      return Guesses;
    }
    const auto *Binary = dyn_cast<BinaryOperator>(Value);
    if (Binary && !Binary->isAssignmentOp() && ++Steps <= MaxSteps) {
      const Numbers Rights = numbersOf(Binary->getRHS());
      for (const int64_t Left : numbersOf(Binary->getLHS()))
        for (const int64_t Right : Rights)
          Add(apply(Binary->getOpcode(), Left, Right).value_or(-1));
    }
    for (const Expr *Source : sourcesOf(Value))
      addGuesses(Guesses, numbersOf(Source));
    MayMiss |= Guesses.empty();
    return Guesses;
  }

  /// Gives each of `Blocks` each of the values along one axis.
  Sizes along(const Sizes &Blocks, unsigned Axis, ArrayRef<const Expr *> Extents) {
    Sizes Changed;
    for (const Expr *Extent : Extents.take_front(MaxSteps))
      for (const int64_t Number : numbersOf(Extent))
        for (BlockSize Block : Blocks) {
          Block[Axis] = unsigned(Number);
          addGuess(Changed, Block);
        }
    return Changed;
  }

  /// `dim3(1, n)` says much even if `n` is not known, or is none of its guesses.
  void addColumn(const CXXConstructExpr &Made, Sizes &Guesses) {
    const auto IsConstant = [&](unsigned Axis) {
      return Made.getArg(Axis)->isEvaluatable(Context);
    };
    if (Made.getNumArgs() != 3 || IsConstant(1) || !IsConstant(2) ||
        numbersOf(Made.getArg(2)) != Numbers{1})
      return;
    llvm::erase_if(Guesses, [](const BlockSize &Size) { return Size[0] * Size[1] <= 1; });
    if (!IsConstant(0))
      Guesses.insert(Guesses.begin(), AnyBlock);
    Guesses.insert(Guesses.begin(), ColumnBlock);
  }

  Sizes sizesOf(const Expr *Value) {
    Value = bare(Value);
    Sizes Guesses;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Value)) {
      if (Made->getNumArgs() == 1 && Made->getArg(0)->getType()->isRecordType())
        return sizesOf(Made->getArg(0));
      Guesses.push_back({1, 1, 1});
      bool MayBeColumn = false;
      for (unsigned Axis = 0; Axis < std::min(Made->getNumArgs(), 3U); ++Axis) {
        Guesses = along(Guesses, Axis, Made->getArg(Axis));
        MayBeColumn |= Axis == 0 && llvm::is_contained(Guesses, BlockSize{1, 1, 1});
      }
      if (MayBeColumn)
        addColumn(*Made, Guesses);
      return Guesses;
    }
    for (const Expr *Source : sourcesOf(Value))
      addGuesses(Guesses, sizesOf(Source));
    if (const Decl *Object = objectOf(Value); Object && Steps <= MaxSteps)
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        if (const auto Known = AxisValues.find({Object, Axis}); Known != AxisValues.end())
          Guesses = along(Guesses, Axis, Known->second);
    // `dim3 block;` is rarely meant to stay that way.
    if (Guesses.size() > 1)
      llvm::erase(Guesses, BlockSize{1, 1, 1});
    MayMiss |= Guesses.empty();
    return Guesses;
  }

  void forEachKernel(const Expr *Callee, llvm::function_ref<void(const FunctionDecl *)> Visit) {
    Callee = bare(Callee);
    if (const auto *Unary = dyn_cast<UnaryOperator>(Callee))
      forEachKernel(Unary->getSubExpr(), Visit);
    else if (const auto *Kernel = dyn_cast_or_null<FunctionDecl>(objectOf(Callee)))
      Visit(Kernel);
    else
      for (const Expr *Source : sourcesOf(Callee))
        forEachKernel(Source, Visit);
  }

  const ASTContext &Context;
  std::vector<Launch> Launches;
  /// By variable, parameter or field, and for results by function.
  llvm::DenseMap<const Decl *, std::vector<const Expr *>> Values;
  llvm::DenseMap<std::pair<const Decl *, unsigned>, std::vector<const Expr *>> AxisValues;
  /// By `*=`, through a pointer or the like, so that their first value says little.
  llvm::DenseSet<const Decl *> Updated;
  unsigned Steps = 0;
  /// Some value on the way to the launch has no guess.
  bool MayMiss = false;
};

} // namespace

LikelyBlockSizes likelyBlockSizes(const ParsedFile &File, const Inventory &Declared) {
  Guesser Guess(File.context());
  for (const FunctionDecl *Function : Declared.Functions)
    if (!Function->isDependentContext())
      Guess.learn(*Function);
  return Guess.guess();
}

} // namespace unwarp
