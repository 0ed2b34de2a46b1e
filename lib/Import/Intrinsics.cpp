// Calls that are not inlined: the runtime's primitives, compiler builtins and library functions.
#include "Import/Builder.h"

#include "Frontend/Sema/Kernels.h"
#include "IR/RemoveExits.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace unwarp {

using llvm::dyn_cast;

static llvm::StringRef libraryName(const clang::FunctionDecl &Function) {
  llvm::StringRef Name = Function.getIdentifier() ? Function.getName() : "";
  Name.consume_front("__builtin_");
  return Name;
}

static bool isIn(const clang::DeclContext *Scope, llvm::StringRef Name) {
  const auto *Namespace = dyn_cast<clang::NamespaceDecl>(Scope);
  return Namespace && Namespace->getName() == Name;
}

bool isPrimitive(const clang::Decl &Declared) {
  const clang::DeclContext *Scope = Declared.getDeclContext();
  return isIn(Scope, "primitive") && isIn(Scope->getParent(), "unwarp");
}

bool isMeeting(const clang::FunctionDecl &Primitive) {
  const llvm::StringRef Name = Primitive.getName();
  return Name.contains_insensitive("barrier") ||
         llvm::is_contained({"namedArrive", "warpSync", "shuffle", "ballot", "match", "activeMask"},
                            Name);
}

static bool isMathFunction(const clang::FunctionDecl &Function) {
  const clang::Builtin::Context &Builtins = Function.getASTContext().BuiltinInfo;
  if (const unsigned ID = Function.getBuiltinID())
    return Builtins.isConst(ID) || Builtins.isConstWithoutErrnoAndExceptions(ID) ||
           Builtins.isConstWithoutExceptions(ID);
  return Function.hasAttr<clang::ConstAttr>();
}

bool isDeviceLibraryFunction(const clang::FunctionDecl &Function) {
  static constexpr llvm::StringLiteral Others[] = {
      "printf", "malloc", "free",    "memcpy", "memmove", "memset", "memcmp",  "strlen", "frexp",
      "frexpf", "modf",   "modff",   "remquo", "remquof", "sincos", "sincosf", "j0",     "j0f",
      "j1",     "j1f",    "jn",      "jnf",    "y0",      "y0f",    "y1",      "y1f",    "yn",
      "ynf",    "lgamma", "lgammaf", "nan",    "nanf",    "exp10",  "exp10f"};
  return !Function.hasBody() && (Function.getBuiltinID() != 0 || Function.isExternC()) &&
         (isMathFunction(Function) || llvm::is_contained(Others, libraryName(Function)));
}

Callee::Class libraryClass(const clang::FunctionDecl &Function) {
  return isMathFunction(Function) ? Callee::Pure : Callee::Opaque;
}

Builder::Values Builder::values(Arguments Args, FloatUse Use) {
  Values Result;
  for (const clang::Expr *Arg : Args)
    Result.push_back(stable(floatArgument(value(Arg), Use)));
  return Result;
}

const Expr *Builder::emitCall(const Callee *Function, const Type *Result, const Values &Args) {
  if (!Function->hasEffects())
    return K.call(Function, Result, Args);
  const Variable *Target = Result->isScalar() ? K.addTemporary("result", Result) : nullptr;
  emit(StmtKind::Call, Args, Target);
  Out->back().Function = Function;
  return Target ? K.read(Target) : nullptr;
}

const Callee *Builder::calleeFor(const clang::FunctionDecl &Function, Callee::Class Kind) {
  const Callee *Known = Callees.lookup(Function.getCanonicalDecl());
  if (!Known) {
    const clang::PrintingPolicy Policy = Context.getPrintingPolicy();
    const auto Spell = [&](clang::QualType Ty) {
      return Ty.getCanonicalType().getUnqualifiedType().getAsString(Policy);
    };
    const bool IsBuiltin = Function.getName().starts_with("__builtin_");
    Callee Made{IsBuiltin ? Function.getName().str() : qualifiedName(*Function.getCanonicalDecl()),
                Kind};
    if (isDeviceLibraryFunction(Function))
      Made.Name = llvm::StringSwitch<std::string>(libraryName(Function))
                      .Case("printf", "::unwarp::devicePrintf")
                      .Case("malloc", "::unwarp::deviceMalloc")
                      .Case("free", "::unwarp::deviceFree")
                      .Default(Made.Name);
    if (Made.Name.empty())
      decline(RemarkKind::Unsupported, "generated code cannot name '" + Function.getName() + "'");
    if (const clang::TemplateArgumentList *List = Function.getTemplateSpecializationArgs()) {
      llvm::raw_string_ostream Stream(Made.Name);
      clang::printTemplateArgumentList(Stream, List->asArray(), Policy);
    }
    for (const clang::ParmVarDecl *Parameter : Function.parameters())
      Made.ParameterTypes.push_back(Spell(Parameter->getType()));
    Made.ResultType = Spell(Function.getReturnType());
    for (const auto *Mark : Function.specific_attrs<clang::AnnotateAttr>())
      if (llvm::StringRef Text = Mark->getAnnotation(); Text.consume_front("unwarp.row."))
        llvm::to_integer(Text, Made.SharedByRow);
    Known = Callees[Function.getCanonicalDecl()] = K.addCallee(std::move(Made));
    Used.insert(&Function);
    if (Kind == Callee::Vector && !Failure)
      importBody(Function, Known);
  }
  return Known;
}

/// As the host compiler sees it: without -ftz or fast math.
void Builder::importBody(const clang::FunctionDecl &Function, const Callee *Named) {
  Builder Inner(Context, {}, HasVectors, K, Used);
  Frame Outermost{.Function = &Function};
  Inner.Current = &Outermost;
  Inner.InFunctionBody = true;
  std::swap(Inner.Callees, Callees);
  FunctionBody Body;
  Body.Tree = Inner.capture([&] {
    Values Addresses;
    for (const auto [Index, Parameter] : llvm::enumerate(Function.parameters())) {
      Variable *Passed =
          K.addVariable(Parameter->getName(), Inner.typeOf(Parameter->getType()), Space::Argument);
      Passed->ArgumentIndex = static_cast<unsigned>(Index);
      Body.Parameters.push_back(Passed);
      Inner.store({Addresses.emplace_back(
                      Inner.allocate(Parameter->getName(), Parameter->getType(), true))},
                  K.load(K.addressOf(Passed)));
    }
    Outermost.Function = Current->Function;
    if (const Expr *Result = Inner.inlineCall(Function, nullptr, Addresses, nullptr))
      Inner.emitCall(K.addCallee({"return"}), K.voidType(), {Result});
  });
  std::swap(Inner.Callees, Callees);
  if (Inner.Failure || !Inner.Prologue.empty())
    return;
  removeExits(Body.Tree, Inner.ExitFlags, K);
  K.Bodies[Named] = std::move(Body);
}

const Expr *Builder::callByName(const clang::FunctionDecl &Function, Callee::Class Kind,
                                Arguments Args) {
  const Callee *Named = calleeFor(Function, Kind);
  const FloatUse Use = floatUseOf(Function);
  return floatReturned(emitCall(Named, typeOf(Function.getReturnType()), values(Args, Use)), Use);
}

const clang::DeclContext *Builder::mathNamespace(llvm::StringRef Inner) const {
  const clang::DeclContext *Scope = Context.getTranslationUnitDecl();
  for (const llvm::StringRef Name : {llvm::StringRef("unwarp"), llvm::StringRef("math"), Inner})
    if (Scope && !Name.empty())
      Scope = Scope->lookup(&Context.Idents.get(Name)).find_first<clang::NamespaceDecl>();
  return Scope;
}

/// The runtime's own version of a C library function, which unlike the library's can vectorize.
const clang::FunctionDecl *Builder::findMathFunction(const clang::FunctionDecl &Function,
                                                     Arguments Args) {
  const bool Replaceable = Function.getBuiltinID() != 0 || Function.isExternC() ||
                           (Rules.FastFunctions && isIn(Function.getDeclContext(), "math"));
  if (!Replaceable || (Function.hasBody() && !Context.getSourceManager().isInSystemHeader(
                                                 Function.getDefinition()->getLocation())))
    return nullptr;
  const clang::DeclContext *Math = mathNamespace();
  const clang::DeclContext *Fast =
      Rules.FastFunctions && !Unflushed ? mathNamespace("fast") : nullptr;
  const clang::DeclContext *Flushed =
      Rules.Flushes && !Unflushed ? mathNamespace("flushed") : nullptr;
  const auto Accepts = [&](const clang::ParmVarDecl *Parameter, const clang::Expr *Arg) {
    return Context.hasSameUnqualifiedType(Parameter->getType(), Arg->getType());
  };
  for (const clang::DeclContext *Scope : {Fast, Flushed, Math}) {
    if (!Scope)
      continue;
    for (const clang::NamedDecl *Found :
         Scope->lookup(&Context.Idents.get(libraryName(Function)))) {
      const auto *Ours = dyn_cast<clang::FunctionDecl>(Found->getUnderlyingDecl());
      if (Ours && Ours->hasBody() && !isBeingInlined(*Ours->getDefinition()) &&
          llvm::equal(Ours->parameters(), Args, Accepts))
        return Ours;
    }
  }
  return nullptr;
}

/// Spells out a memcpy, or a memset to zero, of constant size, so that its operands can be split.
bool Builder::expandMemoryCall(const clang::CallExpr &E, bool Copies, const Expr *&Result) {
  const Expr *Size = constantValue(E.getArg(2));
  const Expr *Filler = Copies ? nullptr : constantValue(E.getArg(1));
  if (!Size || (!Copies && !(Filler && Filler->isFalse())))
    return false;
  uint64_t Align = 1;
  const auto Operand = [&](unsigned Index) {
    const Expr *Pointer = value(E.getArg(Index));
    const Expr *Typed = Pointer->isPointerCast() ? Pointer->arg(0) : Pointer;
    Align = std::max(Align, Typed->Ty->Element->Align);
    return stable(Pointer);
  };
  Result = Operand(0);
  const Expr *From = Copies ? Operand(1) : nullptr;
  copyBytes(Result, From, Size->Bits, std::min<uint64_t>(Align, Size->Bits == 8 ? 8 : 4));
  return true;
}

std::optional<const Expr *> Builder::builtinCall(const clang::CallExpr &E,
                                                 const clang::FunctionDecl &Function) {
  const Expr *Result = nullptr;
  switch (Function.getBuiltinID()) {
  case clang::Builtin::BImove:
  case clang::Builtin::BImove_if_noexcept:
  case clang::Builtin::BIforward:
  case clang::Builtin::BIforward_like:
  case clang::Builtin::BIas_const:
  case clang::Builtin::BIaddressof:
  case clang::Builtin::BI__addressof:
  case clang::Builtin::BI__builtin_addressof:
    return place(E.getArg(0)).Address;
  case clang::Builtin::BI__builtin_expect:
  case clang::Builtin::BI__builtin_launder:
  case clang::Builtin::BI__builtin_assume_aligned:
    return value(E.getArg(0));
  case clang::Builtin::BI__builtin_prefetch:
    discard(E.getArg(0));
    return Result;
  case clang::Builtin::BI__builtin_assume:
  case clang::Builtin::BI__builtin_unreachable:
    return Result;
  case clang::Builtin::BImemcpy:
  case clang::Builtin::BI__builtin_memcpy:
  case clang::Builtin::BImemset:
  case clang::Builtin::BI__builtin_memset:
    return expandMemoryCall(E, libraryName(Function) == "memcpy", Result) ? std::optional(Result)
                                                                          : std::nullopt;
  default:
    break;
  }
  if (libraryName(Function) != "__assert_fail")
    return std::nullopt;
  Values Args = values({E.getArgs(), E.getNumArgs()});
  for (const Builtin X : {Builtin::BlockX, Builtin::ThreadX})
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Args.push_back(K.builtin(alongAxis(X, Axis)));
  return emitCall(K.addCallee({"::unwarp::lanes::assertFailed"}), K.voidType(), Args);
}

const Expr *Builder::warpPrimitive(llvm::StringRef Name, const Values &Args) {
  const auto Meet = [&](StmtKind Kind, llvm::ArrayRef<const Expr *> Operands, const char *Result) {
    const Variable *Target = K.addTemporary(Result, K.uint32());
    emit(Kind, Operands, Target);
    return K.read(Target);
  };
  // No lane names an empty mask, so this never pairs up with a ballot elsewhere.
  const auto Active = [&] {
    return Meet(StmtKind::Ballot, {K.constant(K.uint32(), 0), K.truth(true)}, "active_lanes");
  };
  if (Name == "shuffle")
    return Meet(StmtKind::Shuffle, Args, "shuffled");
  if (Name == "ballot")
    return K.binary(Op::BitAnd, Meet(StmtKind::Ballot, Args, "votes"), Args[0]);
  if (Name == "activeMask")
    return Active();
  if (Name == "match") {
    const Expr *Equal = K.binary(Op::BitAnd, Meet(StmtKind::Match, Args, "peers"), Args[0]);
    return K.binary(Op::BitAnd, Equal, Active());
  }
  return nullptr;
}

const Expr *Builder::primitive(const clang::FunctionDecl &Function, Arguments Written) {
  const llvm::StringRef Name = Function.getName();
  if (Name == "threadRank")
    return K.builtin(Builtin::Rank);
  if (Name == "dynamicShared")
    return dynamicShared("shared", K.arrayOf(K.byte(), 0));
  if (Name == "dynamicSharedSize")
    return K.builtin(Builtin::DynamicSharedSize);
  if (Name == "inLaneLoops")
    return K.truth(true);
  if (Name == "hasTiles")
    return K.truth(HasVectors);
  if (Name == "tileRows")
    return tileRows(
        Function.getTemplateSpecializationArgs()->get(0).getAsIntegral().getZExtValue());
  if (Name == "multiplyTiles" || Name == "loadTiles") {
    std::string Called = "simd::" + Name.str();
    llvm::raw_string_ostream Stream(Called);
    clang::printTemplateArgumentList(Stream, Function.getTemplateSpecializationArgs()->asArray(),
                                     Context.getPrintingPolicy());
    return emitCall(K.addCallee({Called, Callee::Collective}), K.voidType(), values(Written));
  }
  if (Name == "carryFlag")
    return carryFlag();
  if (Name == "exitThread") {
    const Frame *Outermost = Current;
    while (Outermost->Caller)
      Outermost = Outermost->Caller;
    jump({Outermost->Return.Label, Cleanups.size()});
    return nullptr;
  }
  if (Name == "isCooperative")
    return callByName(Function, Callee::Collective, Written);
  // The lowering answers these.
  if (llvm::is_contained({"sharedBase", "isShared", "isLocal", "isConstant", "isArgument"}, Name))
    return callByName(Function, Callee::Pure, Written);
  if (!isMeeting(Function) &&
      !llvm::is_contained({"atomic", "compareAndSwap", "fence", "blockFence", "pause", "trap"},
                          Name)) {
    decline(RemarkKind::Unsupported, "lane loops cannot express '" + Name + "'");
    return nullptr;
  }
  if (Name == "fence" || Name == "blockFence")
    emit(StmtKind::Fence);
  if (Name == "fence" || Name == "trap")
    return callByName(Function, Name == "fence" ? Callee::Collective : Callee::Opaque, Written);

  const Values Args = values(Written);
  const Type *Result = typeOf(Function.getReturnType());
  const Variable *Target = Result->isScalar() ? K.addTemporary("old", Result) : nullptr;
  // In lock-step, the threads that reach a barrier together are the whole tile.
  if (Name == "barrier" || Name == "tileBarrier") {
    emit(StmtKind::Barrier);
    Out->back().OfTile = Name == "tileBarrier";
  } else if (Name == "barrierCount") {
    emit(StmtKind::BarrierCount, Args, Target);
  } else if (Name == "warpSync") {
    emit(StmtKind::WarpSync, Args);
  } else if (Name == "pause") {
    emit(StmtKind::Fence);
  } else if (Name == "atomic" || Name == "compareAndSwap") {
    emit(StmtKind::Atomic, Args, Target);
    const clang::TemplateArgument &First = Function.getTemplateSpecializationArgs()->get(0);
    Out->back().Atomic = Name == "atomic"
                             ? static_cast<AtomicKind>(First.getAsIntegral().getZExtValue())
                             : AtomicKind::Swap;
    Out->back().AnyOrder = Rules.FastFunctions || !Result->isFloat();
  } else if (Name != "blockFence") {
    if (const Expr *Exchanged = warpPrimitive(Name, Args))
      return Exchanged;
    emit(StmtKind::Unsupported, Args, Target);
    Out->back().Function = K.addCallee({Name.str(), Callee::Collective});
  }
  return Target ? K.read(Target) : nullptr;
}

} // namespace unwarp
