#include "Frontend/Sema/BlockSizes.h"

#include "Frontend/Sema/ExecutionSpaces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace unwarp {
namespace {

/// More guesses than this are no use to anyone, and following values has to end somewhere.
constexpr size_t MaxGuesses = 4;
constexpr unsigned MaxSteps = 200, MaxStepsToKernels = 5000, MaxDepth = 16;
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

/// The object that `Value` copies, or else itself.
const Expr *uncopied(const Expr *Value) {
  const auto *Made = dyn_cast<CXXConstructExpr>(bare(Value));
  return Made && Made->getConstructor()->isCopyOrMoveConstructor() ? uncopied(Made->getArg(0))
                                                                   : bare(Value);
}

/// What a constructor or a list gives to the field; null if `Made` is neither, or gives nothing.
const Expr *initialValue(const FieldDecl &Field, const Expr *Made) {
  if (const auto *List = dyn_cast<InitListExpr>(Made)) {
    const CXXRecordDecl *Class = List->getType()->getAsCXXRecordDecl();
    const unsigned Place = Class ? Class->getNumBases() + Field.getFieldIndex() : 0;
    return Class == Field.getParent() && Place < List->getNumInits() ? List->getInit(Place)
                                                                     : nullptr;
  }
  const auto *Call = dyn_cast<CXXConstructExpr>(Made);
  const auto *Constructor =
      Call ? cast_or_null<CXXConstructorDecl>(Call->getConstructor()->getDefinition()) : nullptr;
  if (!Constructor)
    return nullptr;
  for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
    if (Initializer->getMember() != &Field)
      continue;
    const auto *Given = dyn_cast_or_null<ParmVarDecl>(objectOf(uncopied(Initializer->getInit())));
    return Given ? Call->getArg(Given->getFunctionScopeIndex()) : Initializer->getInit();
  }
  return nullptr;
}

struct Site {
  const Expr *Kernel, *Block;
};

std::optional<Site> asSite(const Stmt &Statement) {
  if (const std::optional<Launch> Found = asLaunch(Statement))
    return Site{Found->Call->getCallee(), Found->Block};
  const auto *Call = dyn_cast<CallExpr>(&Statement);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || Call->getNumArgs() < 3 ||
      !llvm::is_contained({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}, Callee->getName()))
    return std::nullopt;
  return Site{Call->getArg(0), Call->getArg(2)};
}

/// Follows values through every initializer, assignment and argument, in no order. A function that
/// is given the kernel to launch is taken one call at a time.
class Guesser {
public:
  explicit Guesser(const ASTContext &Context) : Context(Context) {}

  void learn(const FunctionDecl &Function) {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        if (Initializer->isMemberInitializer())
          InitialValues[Initializer->getMember()].push_back(Initializer->getInit());
    forEachStatement(Function, [&](const Stmt &Statement) {
      if (const std::optional<Site> Found = asSite(Statement))
        Launches.push_back(*Found);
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
    for (const Site &Each : Launches) {
      StepsToKernels = 0;
      forEachKernel(Each.Kernel, 0, [&](const FunctionDecl *Kernel) {
        addGuesses(Likely[Kernel], blocksOf(Each.Block));
      });
    }
    return Likely;
  }

private:
  using Arguments = ArrayRef<const Expr *>;

  Sizes blocksOf(const Expr *Value) {
    Steps = 0;
    MayMiss = false;
    Sizes Blocks = sizesOf(Value);
    if (MayMiss && !llvm::is_contained(Blocks, ColumnBlock))
      addGuess(Blocks, AnyBlock);
    llvm::erase_if(Blocks, [](const BlockSize &Block) {
      const int64_t Threads = int64_t(Block[0]) * Block[1] * Block[2];
      return (Threads == 0 || Threads > MaxThreads) && Block != ColumnBlock && Block != AnyBlock;
    });
    return Blocks;
  }

  void learnAssignment(bool Assigns, const Expr *Target, const Expr *Value) {
    if (!Assigns)
      return;
    if (const std::optional<unsigned> Axis = axisOf(Target))
      AxisValues[{objectOf(cast<MemberExpr>(bare(Target))->getBase()), *Axis}].push_back(Value);
    else if (const Decl *Object = objectOf(Target))
      Values[Object].push_back(Value);
  }

  void learnArguments(const FunctionDecl *Callee, Arguments Given) {
    if (const FunctionDecl *Definition = Callee ? Callee->getDefinition() : nullptr)
      Calls[Definition].push_back(Given);
  }

  /// Those that may have given the parameter its value.
  ArrayRef<Arguments> callsFor(const ParmVarDecl &Parameter) const {
    if (const Arguments *Only = Followed.lookup(Parameter.getDeclContext()))
      return *Only;
    const auto Found = Calls.find(Parameter.getDeclContext());
    return Found == Calls.end() ? ArrayRef<Arguments>() : ArrayRef(Found->second);
  }

  /// Adds what the field starts with, in each object that `Object` may be. False if one is unknown.
  bool addInitialValues(const FieldDecl &Field, const Expr *Object,
                        llvm::SmallVectorImpl<const Expr *> &Found) {
    Object = uncopied(Object);
    if (const Expr *Value = initialValue(Field, Object)) {
      Found.push_back(Value);
      return true;
    }
    const llvm::SmallVector<const Expr *> Sources = sourcesOf(Object);
    return !Sources.empty() && llvm::all_of(Sources, [&](const Expr *Source) {
      return addInitialValues(Field, Source, Found);
    });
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
    if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Object)) {
      for (const Arguments Given : callsFor(*Parameter).take_front(MaxSteps))
        if (Parameter->getFunctionScopeIndex() < Given.size())
          Sources.push_back(Given[Parameter->getFunctionScopeIndex()]);
    } else if (const auto *Variable = dyn_cast_or_null<VarDecl>(Object)) {
      Sources.push_back(Variable->getAnyInitializer());
    } else if (const auto *Access = dyn_cast<MemberExpr>(Value);
               Access && isa<FieldDecl>(Object) &&
               !addInitialValues(*cast<FieldDecl>(Object), Access->getBase(), Sources)) {
      llvm::append_range(Sources, InitialValues.lookup(Object));
    }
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

  void forEachKernel(const Expr *Callee, unsigned Depth,
                     llvm::function_ref<void(const FunctionDecl *)> Visit) {
    if (Depth > MaxDepth || ++StepsToKernels > MaxStepsToKernels)
      return;
    Callee = bare(Callee);
    if (const auto *Unary = dyn_cast<UnaryOperator>(Callee))
      return forEachKernel(Unary->getSubExpr(), Depth + 1, Visit);
    if (const auto *Kernel = dyn_cast_or_null<FunctionDecl>(objectOf(Callee)))
      return Visit(Kernel);
    const auto FollowSources = [&] {
      Steps = 0;
      for (const Expr *Source : sourcesOf(Callee))
        forEachKernel(Source, Depth + 1, Visit);
    };
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(objectOf(Callee));
    if (!Parameter)
      return FollowSources();
    for (const Arguments &Call : callsFor(*Parameter)) {
      const Arguments *Outer = std::exchange(Followed[Parameter->getDeclContext()], &Call);
      FollowSources();
      Followed[Parameter->getDeclContext()] = Outer;
    }
  }

  const ASTContext &Context;
  std::vector<Site> Launches;
  /// What is assigned, by variable or field, and what is returned, by function.
  llvm::DenseMap<const Decl *, std::vector<const Expr *>> Values;
  /// Of fields, in all constructors.
  llvm::DenseMap<const Decl *, std::vector<const Expr *>> InitialValues;
  llvm::DenseMap<const DeclContext *, std::vector<Arguments>> Calls;
  /// The call of each function through which the kernel at hand came.
  llvm::DenseMap<const DeclContext *, const Arguments *> Followed;
  llvm::DenseMap<std::pair<const Decl *, unsigned>, std::vector<const Expr *>> AxisValues;
  /// By `*=`, through a pointer or the like, so that their first value says little.
  llvm::DenseSet<const Decl *> Updated;
  unsigned Steps = 0, StepsToKernels = 0;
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
