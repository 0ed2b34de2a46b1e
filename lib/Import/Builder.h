// Walks a kernel's AST as a code generator would, but inlines every call and emits a tree. Its
// members are spread over the files of this folder by the kind of construct that they handle.
#pragma once

#include "Import/Import.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace unwarp {

/// Whether the declaration is directly in `unwarp::primitive`.
bool isPrimitive(const clang::Decl &Declared);
/// Whether threads wait for each other in the primitive.
bool isMeeting(const clang::FunctionDecl &Primitive);
/// Whether the function is one of the C library's that a GPU has too.
bool isDeviceLibraryFunction(const clang::FunctionDecl &Function);

/// How generated code may call such a function.
Callee::Class libraryClass(const clang::FunctionDecl &Function);
/// The name that finds the declaration from the end of the file; empty if there is none.
std::string qualifiedName(const clang::NamedDecl &Declared);

class Builder {
public:
  Builder(clang::ASTContext &Context, FloatRules Rules, bool HasVectors, Kernel &Owner,
          NamedDeclarations &Used)
      : Context(Context), Rules(Rules), HasVectors(HasVectors), K(Owner), Used(Used) {}

  std::variant<Block, Remark> build(const clang::FunctionDecl &Function);

private:
  /// Past this many statements or nested calls, the kernel takes the fallback.
  static constexpr unsigned MaxStatements = 200'000;
  static constexpr unsigned MaxCallDepth = 200;

  /// What a glvalue names. A bit-field starts BitOffset bits after Address.
  struct Place {
    const Expr *Address;
    bool Volatile = false;
    unsigned BitOffset = 0;
    unsigned BitWidth = 0;
  };

  struct Cleanup {
    const Expr *Address;
    clang::QualType Ty;
    /// Whether the object is alive, if only some paths make it.
    const Variable *Made = nullptr;
  };

  struct JumpTarget {
    unsigned Label = 0;
    /// The cleanups that a jump leaves in place.
    size_t Depth = 0;
  };

  /// One inlined call.
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    Frame *Caller = nullptr;
    unsigned Depth = 0;
    unsigned CallOrigin = 0;
    /// The address of each variable; for a reference, of what it is bound to.
    llvm::DenseMap<const clang::ValueDecl *, const Expr *> Addresses{};
    llvm::DenseMap<const clang::OpaqueValueExpr *, const Expr *> Opaques{};
    llvm::DenseMap<const clang::LabelDecl *, JumpTarget> Labels{};
    /// For each label inside a later statement, a flag that a goto sets and the label clears.
    llvm::DenseMap<const clang::LabelDecl *, const Variable *> Seeking{};
    const clang::LabelDecl *Sought = nullptr;
    const Expr *This = nullptr;
    /// What `this` means in a default member initializer.
    const Expr *UnderConstruction = nullptr;
    /// The outermost default argument or initializer being built, which `__builtin_LINE` names.
    const clang::Expr *DefaultUse = nullptr;
    const Expr *ArrayIndex = nullptr;
    const Variable *Result = nullptr;
    const Expr *ResultAddress = nullptr;
    JumpTarget Return{}, Break{}, Continue{};
  };

  /// The temporaries of the innermost full expression.
  struct Temporaries {
    std::vector<Cleanup> ToDestroy;
    /// Builder::Conditional where it starts.
    unsigned Conditional = 0;
    /// Clears each Cleanup::Made ahead of the expression.
    Block Flags{};
  };

  using Action = llvm::function_ref<void()>;
  using Arguments = llvm::ArrayRef<const clang::Expr *>;
  using Values = llvm::SmallVector<const Expr *>;

  // Builder.cpp
  /// Keeps the first reason. Building goes on with placeholders, whose tree is thrown away.
  void decline(RemarkKind Kind, const llvm::Twine &Message);
  const Expr *unsupported(const clang::Stmt &What, const Type *Ty);
  void moveTo(clang::SourceLocation Location);
  void emit(Stmt S);
  void emit(StmtKind Kind, llvm::ArrayRef<const Expr *> Args = {},
            const Variable *Target = nullptr);
  Block capture(Action Build);
  const Expr *spill(const Expr *Value, const llvm::Twine &Name = "value");
  /// A copy that later stores cannot change.
  const Expr *stable(const Expr *Value);
  /// `Value` as it is before what `Later` emits.
  const Expr *before(const Expr *Value, Action Later);
  const Type *typeOf(clang::QualType Ty);
  const Type *recordType(clang::QualType Ty);
  const Expr *allocate(const llvm::Twine &Name, clang::QualType Ty, bool Temporary);
  const Expr *allocate(const clang::VarDecl &Declared);
  void bindKernelParameters(const clang::FunctionDecl &Function);

  // Statements.cpp
  void statement(const clang::Stmt *S);

  void declare(const clang::VarDecl &Declared);
  void ifStatement(const clang::IfStmt &S);
  void loop(const clang::Stmt *Init, const clang::Stmt *Declaration, const clang::Expr *Condition,
            const clang::Expr *Step, Action Body);
  void doStatement(const clang::DoStmt &S);
  void rangeFor(const clang::CXXForRangeStmt &S);
  void switchStatement(const clang::SwitchStmt &S);
  const Expr *caseMatches(const clang::SwitchCase &Case, const clang::SwitchStmt &S,
                          const Expr *Value);
  void returnStatement(const clang::ReturnStmt &S);
  const Expr *condition(const clang::Expr *E);
  void scope(Action Body);
  void fullExpression(Action Body);
  JumpTarget newTarget(llvm::StringRef Flag);
  void exitable(JumpTarget &Target, llvm::StringRef Flag, Action Body);
  void jump(JumpTarget Target);
  void runCleanups(size_t Depth, const Expr *Kept = nullptr);

  // Gotos.cpp
  void compound(llvm::ArrayRef<clang::Stmt *> Stmts);
  void backwardLoop(llvm::ArrayRef<clang::Stmt *> Stmts);
  void label(const clang::LabelStmt &S);
  void gotoStatement(const clang::GotoStmt &S);
  /// Whether the thread is on its way to a label inside the current statement.
  const Expr *seeking() {
    return Current->Sought ? K.read(Current->Seeking.lookup(Current->Sought)) : K.truth(false);
  }

  // Values.cpp
  const Expr *value(const clang::Expr *E);
  bool mayJumpPastTemporaries(const clang::Expr *E) const;
  const Expr *computeValue(const clang::Expr *E, const Type *Ty);
  /// By Clang, if that takes no effects and nothing undefined.
  std::optional<clang::APValue> evaluate(const clang::Expr *E) const;
  const Expr *constantValue(const clang::Expr *E);
  const Expr *scalarConstant(const clang::APValue &Value, const Type *Ty);
  const Expr *convert(const clang::CastExpr &E, const Type *Ty);
  const Expr *unary(const clang::UnaryOperator &E, const Type *Ty);
  const Expr *binary(const clang::BinaryOperator &E);
  const Expr *arithmetic(clang::BinaryOperatorKind Kind, const Expr *Left, const Expr *Right);
  const Expr *choose(const Expr *Condition, llvm::function_ref<const Expr *()> IfTrue,
                     llvm::function_ref<const Expr *()> IfFalse);
  const Expr *selector(const clang::AbstractConditionalOperator &E);
  void discard(const clang::Expr *E);
  const clang::Expr *unwrap(const clang::Expr *E);
  void defaultInitializer(const clang::Expr *Use, Action Evaluate);

  // Floats.cpp. Each returns a value of any other type as it is.
  const Expr *flushed(const Expr *Value);
  /// For what goes into, or comes out of, an operation that a CPU can flush.
  const Expr *floatOperand(const Expr *Value);
  const Expr *floatResult(const Expr *Value);
  const Expr *floatArgument(const Expr *Value, FloatUse Use);
  const Expr *floatReturned(const Expr *Value, FloatUse Use);
  const Expr *floatOperation(Op Kind, const Expr *Left, const Expr *Right);
  const Expr *converted(const Expr *Value, const Type *To);
  const Expr *callOnFloat(const Callee *&Known, llvm::StringRef Inner, llvm::StringRef Name,
                          const Expr *Value);
  bool isFlush(const Expr *Value) const;

  // Places.cpp
  Place place(const clang::Expr *E);
  Place computePlace(const clang::Expr *E);
  Place declared(const clang::DeclRefExpr &E);
  Place member(const clang::MemberExpr &E);
  Place fieldOf(const Expr *Object, const clang::FieldDecl &Field);
  Place referent(const Expr *Object, const clang::FieldDecl &Field);
  Place materialize(const clang::MaterializeTemporaryExpr &E);
  Place assign(const clang::BinaryOperator &E, const Expr **Stored);
  Place increment(const clang::UnaryOperator &E, const Expr **Old);
  const Expr *baseOf(const Expr *Object, const clang::CXXRecordDecl &Derived, clang::QualType Base);
  const Expr *castAlongBases(const Expr *Object, const clang::CastExpr &E);
  const Expr *firstElement(const Expr *Array);
  const Expr *load(const Place &From);
  void store(const Place &To, const Expr *Value);
  const Expr *loadBitField(const Place &From);
  void storeBitField(const Place &To, const Expr *Value);

  // Globals.cpp
  const Expr *global(const clang::VarDecl &Declared);
  const Expr *makeGlobal(const clang::VarDecl &Declared);
  const Expr *indexVariable(const clang::VarDecl &Declared, Builtin X);
  const Expr *dynamicShared(llvm::StringRef Name, const Type *Ty);
  const Expr *carryFlag();
  const Expr *tileRows(uint64_t Count);
  const Expr *table(const clang::VarDecl &Declared);
  bool serialize(const clang::APValue &Value, clang::QualType Ty, uint8_t *Bytes);

  // Objects.cpp
  void initialize(const Place &Object, clang::QualType Ty, const clang::Expr *Init);
  void initializeAggregate(const Expr *Object, const clang::Expr *E);
  void initializeList(const Expr *Object, clang::QualType Ty, Arguments Inits,
                      const clang::Expr *Filler, const clang::FieldDecl *UnionField);
  void construct(const Expr *Object, clang::QualType Ty, const clang::CXXConstructExpr &E);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor);
  const Expr *temporary(const llvm::Twine &Name, const clang::Expr *Init);
  const Expr *newObject(const clang::CXXNewExpr &E);
  void destroy(const Expr *Object, clang::QualType Ty);
  void cleanUp(Cleanup Object);
  void destroyLater(std::vector<Cleanup> &List, const Expr *Object, clang::QualType Ty);
  void destroyMembers(const clang::CXXRecordDecl &Class);
  /// Null `From` stores zeros.
  void copy(const Expr *To, const Expr *From, clang::QualType Ty);
  void copyParts(const Expr *To, const Expr *From, clang::QualType Ty);
  void copyBytes(const Expr *To, const Expr *From, uint64_t Size, uint64_t Align);
  void repeat(uint64_t First, uint64_t Last, llvm::function_ref<void(const Expr *Index)> Body);

  // Calls.cpp
  /// Returns the value, or the address for a reference. A class is built at `ResultAddress`.
  const Expr *call(const clang::CallExpr &E, const Expr *ResultAddress);
  const Expr *callMethod(const clang::CallExpr &E, const clang::CXXMethodDecl &Method,
                         const Expr *ResultAddress);
  const Expr *functionAddress(const clang::FunctionDecl &Function);
  const clang::FunctionDecl *likelyFunction(const Expr *Pointer) const;
  const clang::FunctionDecl *indirectCallee(const clang::Expr *Target);
  Values passArguments(const clang::FunctionDecl &Function, Arguments Args);
  const Expr *inlineCall(const clang::FunctionDecl &Function, const Expr *This,
                         llvm::ArrayRef<const Expr *> Parameters, const Expr *ResultAddress);
  void inlineBody(const clang::FunctionDecl &Definition);
  void bindCaptures(const clang::CXXRecordDecl &Closure);
  bool isBeingInlined(const clang::FunctionDecl &Definition) const;

  // Intrinsics.cpp
  const Expr *primitive(const clang::FunctionDecl &Function, Arguments Args);
  const Expr *warpPrimitive(llvm::StringRef Name, const Values &Args);
  std::optional<const Expr *> builtinCall(const clang::CallExpr &E,
                                          const clang::FunctionDecl &Function);
  bool expandMemoryCall(const clang::CallExpr &E, bool Copies, const Expr *&Result);
  const clang::FunctionDecl *findMathFunction(const clang::FunctionDecl &Function, Arguments Args);
  const Expr *callByName(const clang::FunctionDecl &Function, Callee::Class Kind, Arguments Args);
  const Callee *calleeFor(const clang::FunctionDecl &Function, Callee::Class Kind);
  void importBody(const clang::FunctionDecl &Function, const Callee *Named);
  const clang::DeclContext *mathNamespace(llvm::StringRef Inner = {}) const;
  const Expr *emitCall(const Callee *Function, const Type *Result, const Values &Args);
  Values values(Arguments Args, FloatUse Use = FloatUse::Ordinary);

  clang::ASTContext &Context;
  FloatRules Rules;
  bool HasVectors;
  Kernel &K;
  NamedDeclarations &Used;

  std::optional<Remark> Failure;
  Block *Out = nullptr;
  Frame *Current = nullptr;
  Temporaries *Pending = nullptr;
  unsigned Here = 0;
  unsigned Emitted = 0;
  /// The arms of `?:`, `&&` and `||` around the current expression.
  unsigned Conditional = 0;
  /// Inside code that -ftz=true leaves alone.
  bool Unflushed = false;
  /// Inside an initializer that the language evaluates at compile time.
  bool InConstant = false;
  /// Inside one of Kernel::Bodies.
  bool InFunctionBody = false;
  const Callee *Flush = nullptr, *Divisor = nullptr;
  /// Runs before the kernel's body.
  Block Prologue;
  std::vector<Cleanup> Cleanups;
  std::vector<const Variable *> ExitFlags;
  const Variable *DynamicShared = nullptr;
  llvm::DenseMap<const clang::Type *, const Type *> Records;
  /// The function behind each function's address, and behind each load that last stored one.
  llvm::DenseMap<const Expr *, const clang::FunctionDecl *> Functions;
  const Expr *CarryFlag = nullptr;
  llvm::DenseMap<const Type *, const Variable *> TileRows;
  llvm::DenseMap<const clang::ValueDecl *, const Expr *> Globals;
  llvm::DenseMap<const clang::FunctionDecl *, const Callee *> Callees;
};

} // namespace unwarp
