#include "Import/Builder.h"

#include "Frontend/Sema/Kernels.h"
#include "IR/RemoveExits.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

namespace unwarp {

std::variant<Block, Remark> buildTree(const clang::FunctionDecl &Function, FloatRules Rules,
                                      bool HasVectors, Kernel &Owner, NamedDeclarations &Named) {
  Owner.ProcessorFlushes = Rules.Flushes && !needsSubnormals(Function);
  return Builder(Function.getASTContext(), Rules, HasVectors, Owner, Named).build(Function);
}

std::variant<Block, Remark> Builder::build(const clang::FunctionDecl &Function) {
  const clang::FunctionDecl &Definition = *Function.getDefinition();
  Frame Outermost{.Function = &Definition};
  const llvm::SaveAndRestore Enter(Current, &Outermost);
  moveTo(Definition.getLocation());
  bindKernelParameters(Definition);
  Block Body = capture([&] { inlineBody(Definition); });
  if (Failure)
    return *Failure;
  append(Prologue, std::move(Body));
  removeExits(Prologue, ExitFlags, K);
  return std::move(Prologue);
}

void Builder::bindKernelParameters(const clang::FunctionDecl &Function) {
  const llvm::SaveAndRestore Redirect(Out, &Prologue);
  for (const auto [Index, Parameter] : llvm::enumerate(Function.parameters())) {
    const clang::QualType Ty = Parameter->getType();
    Variable *Passed = K.addVariable(Parameter->getName(), typeOf(Ty), Space::Argument);
    Passed->ArgumentIndex = static_cast<unsigned>(Index);
    Passed->Restrict = Ty.isRestrictQualified();
    Passed->Origin = Here;
    const Expr *Address = K.addressOf(Passed);
    if (Ty->isReferenceType()) {
      Address = spill(K.load(Address), Parameter->getName());
    } else if (Passed->Ty->isScalar()) {
      Address = allocate(Parameter->getName(), Ty, false);
      store({Address}, K.load(K.addressOf(Passed)));
    }
    // A class is copied later, and only if the kernel may change it.
    Current->Addresses[Parameter] = Address;
  }
}

void Builder::decline(RemarkKind Kind, const llvm::Twine &Message) {
  if (!Failure)
    Failure = K.remark(Kind, Here, Message);
}

const Expr *Builder::unsupported(const clang::Stmt &What, const Type *Ty) {
  moveTo(What.getBeginLoc());
  decline(RemarkKind::Unsupported, llvm::Twine("lane loops cannot express this construct (") +
                                       What.getStmtClassName() + ")");
  return K.constant(Ty->isScalar() ? Ty : K.int32(), 0);
}

void Builder::moveTo(clang::SourceLocation Location) {
  if (Location.isInvalid() && Current->Caller)
    return;
  const clang::SourceManager &Sources = Context.getSourceManager();
  Here = K.addOrigin({positionOf(Location, Sources), Current->Function->getNameAsString(),
                      Current->CallOrigin, Sources.isInSystemHeader(Location)});
}

void Builder::emit(Stmt S) {
  if (++Emitted > MaxStatements)
    decline(RemarkKind::TooLarge, "with its calls inlined, the kernel has more than " +
                                      llvm::Twine(MaxStatements) + " statements");
  Out->push_back(std::move(S));
}

void Builder::emit(StmtKind Kind, llvm::ArrayRef<const Expr *> Args, const Variable *Target) {
  emit({.Kind = Kind, .Origin = Here, .Target = Target, .Args{Args.begin(), Args.end()}});
}

Block Builder::capture(Action Build) {
  Block Captured;
  const llvm::SaveAndRestore Redirect(Out, &Captured);
  const llvm::SaveAndRestore Stay(Here);
  Build();
  return Captured;
}

const Expr *Builder::spill(const Expr *Value, const llvm::Twine &Name) {
  const Expr *Copy = K.spill(Name, Value, Here, *Out);
  if (const clang::FunctionDecl *Function = likelyFunction(Value))
    Functions[Copy] = Function;
  return Copy;
}

const Expr *Builder::stable(const Expr *Value) {
  if (!Value->HasLoad)
    return Value;
  if (!Value->isOffset())
    return spill(Value);
  // An address keeps its form, which shows the object and the index.
  Values Parts{stable(Value->arg(0))};
  if (Value->Kind == Op::Element)
    Parts.push_back(Value->arg(1)->HasLoad ? spill(Value->arg(1), "index") : Value->arg(1));
  return K.rebuild(Value, Parts);
}

const Expr *Builder::before(const Expr *Value, Action Later) {
  Block Effects = capture(Later);
  if (Effects.empty())
    return Value;
  Value = stable(Value);
  append(*Out, std::move(Effects));
  return Value;
}

const Type *Builder::typeOf(clang::QualType Ty) {
  Ty = Ty.getCanonicalType();
  if (Ty->isVoidType() || Ty->isFunctionType())
    return K.voidType();
  if (Ty->isNullPtrType())
    return K.pointerTo(K.voidType());
  if (Ty->isPointerType() || Ty->isReferenceType())
    return K.pointerTo(typeOf(Ty->getPointeeType()));
  if (const auto *Array = Context.getAsConstantArrayType(Ty))
    return K.arrayOf(typeOf(Array->getElementType()), Array->getZExtSize());
  if (const auto *Array = Context.getAsIncompleteArrayType(Ty))
    return K.arrayOf(typeOf(Array->getElementType()), 0);
  if (Ty->isRecordType())
    return recordType(Ty);
  if (const clang::EnumDecl *Enum = Ty->getAsEnumDecl(); Enum && Enum->isComplete())
    return typeOf(Enum->getIntegerType());
  if (Ty->isBooleanType())
    return K.boolean();
  if (Ty->isIntegerType() && !Ty->isBitIntType() && Context.getTypeSize(Ty) <= 64)
    return K.integer(Context.getTypeSize(Ty) / 8, Ty->isSignedIntegerType());
  if (Ty->isSpecificBuiltinType(clang::BuiltinType::Float) ||
      Ty->isSpecificBuiltinType(clang::BuiltinType::Double))
    return K.real(Context.getTypeSize(Ty) / 8);
  decline(RemarkKind::Unsupported, "lane loops have no type like '" + Ty.getAsString() + "'");
  return K.int32();
}

const Type *Builder::recordType(clang::QualType Ty) {
  const Type *&Known = Records[Ty.getTypePtr()];
  if (Known)
    return Known;
  const clang::RecordDecl *Record = Ty->getAsRecordDecl();
  const clang::NamedDecl *Named = Record;
  if (Record->getTypedefNameForAnonDecl())
    Named = Record->getTypedefNameForAnonDecl();
  const llvm::StringRef Name = Named->getIdentifier() ? Named->getName() : "Unnamed";
  if (Ty->isIncompleteType())
    return Known = K.record(Name, 1, 1);
  return Known = K.record(Name, Context.getTypeSizeInChars(Ty).getQuantity(),
                          Context.getTypeAlignInChars(Ty).getQuantity());
}

const Expr *Builder::allocate(const llvm::Twine &Name, clang::QualType Ty, bool Temporary) {
  Variable *Object = K.addVariable(Name, typeOf(Ty), Space::Private);
  Object->Temporary =
      Temporary || Context.getSourceManager().isInSystemHeader(Current->Function->getLocation());
  Object->Origin = Here;
  return K.addressOf(Object);
}

/// The lanes' copies lie end to end, so an object with `alignas` is padded to a multiple of that.
const Expr *Builder::allocate(const clang::VarDecl &Declared) {
  const Type *Ty = typeOf(Declared.getType());
  const uint64_t Align = Declared.getMaxAlignment() / 8;
  if (Align <= Ty->Align)
    return allocate(Declared.getName(), Declared.getType(), Declared.isImplicit());
  Variable *Object = K.addVariable(
      Declared.getName(),
      Ty->Size % Align == 0 ? Ty : K.arrayOf(K.byte(), llvm::alignTo(Ty->Size, Align)),
      Space::Private);
  Object->Align = Align;
  Object->Origin = Here;
  return K.castToPointer(K.addressOf(Object), Ty);
}

} // namespace unwarp
