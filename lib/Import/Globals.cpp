// Variables that outlive a thread: shared, constant and global ones, and threadIdx and its kin.
#include "Import/Builder.h"

#include "Frontend/Sema/Kernels.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringSwitch.h"

#include <cstring>

namespace unwarp {

using llvm::dyn_cast;
using llvm::isa;

/// Larger constants are named, not copied.
static constexpr int64_t MaxTableBytes = 1 << 16;

std::string qualifiedName(const clang::NamedDecl &Declared) {
  if (!Declared.getIdentifier() || Declared.getAccess() == clang::AS_private ||
      Declared.getAccess() == clang::AS_protected || Declared.isLocalExternDecl() ||
      isa<clang::ClassTemplateSpecializationDecl, clang::VarTemplateSpecializationDecl>(Declared))
    return {};
  const clang::DeclContext *Scope = Declared.getDeclContext()->getRedeclContext();
  const auto *Namespace = dyn_cast<clang::NamespaceDecl>(Scope);
  while (Namespace && Namespace->isAnonymousNamespace()) {
    Scope = Scope->getParent()->getRedeclContext();
    // A namesake outside would hide the one in the unnamed namespace.
    if (!Scope->lookup(Declared.getDeclName()).empty())
      return {};
    Namespace = dyn_cast<clang::NamespaceDecl>(Scope);
  }
  if (Scope->isFunctionOrMethod())
    return {};
  const std::string Own = "::" + Declared.getName().str();
  if (Scope->isTranslationUnit())
    return Own;
  const std::string Outer = qualifiedName(*llvm::cast<clang::NamedDecl>(Scope));
  return Outer.empty() ? Outer : Outer + Own;
}

const Expr *Builder::global(const clang::VarDecl &Declared) {
  const clang::VarDecl *Key = Declared.getCanonicalDecl();
  if (const Expr *Known = Globals.lookup(Key))
    return Known;
  const Expr *Address = makeGlobal(Declared);
  return Globals[Key] = Address;
}

/// All `extern __shared__` arrays are one object, which is named after the first.
const Expr *Builder::dynamicShared(llvm::StringRef Name, const Type *Ty) {
  if (!DynamicShared)
    DynamicShared = K.addVariable(Name, Ty, Space::DynamicShared);
  return K.addressOf(DynamicShared);
}

/// PTX's condition code, which lasts from one `asm` statement to the next.
const Expr *Builder::carryFlag() {
  if (!CarryFlag) {
    CarryFlag = allocate("carry", Context.UnsignedIntTy, true);
    Prologue.push_back(makeStore(0, CarryFlag, K.constant(K.uint32(), 0)));
  }
  return CarryFlag;
}

const Expr *Builder::tileRows(uint64_t Count) {
  constexpr uint64_t Lanes = 32, Warps = 32;
  const Type *Ty = K.arrayOf(K.uint32(), Warps * Count * Lanes);
  const Variable *&Rows = TileRows[Ty];
  if (!Rows) {
    Variable *Made = K.addVariable("tile_rows", Ty, Space::Shared);
    Made->Align = Lanes * sizeof(uint32_t);
    Rows = Made;
  }
  return K.element(K.castToPointer(K.addressOf(Rows), K.uint32()),
                   K.binary(Op::Mul, K.binary(Op::Div, K.builtin(Builtin::Rank), Lanes),
                            static_cast<int64_t>(Count * Lanes)));
}

const Expr *Builder::indexVariable(const clang::VarDecl &Declared, Builtin X) {
  const Expr *Object = allocate(Declared.getName(), Declared.getType(), true);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Prologue.push_back(makeStore(0,
                                 K.field(Object, Axis * sizeof(uint32_t), K.uint32(),
                                         llvm::StringRef("xyz").substr(Axis, 1)),
                                 K.builtin(alongAxis(X, Axis))));
  return Object;
}

const Expr *Builder::makeGlobal(const clang::VarDecl &Declared) {
  const llvm::StringRef Name = Declared.getName();
  const std::string Symbol = qualifiedName(*Declared.getCanonicalDecl());
  if (const auto X = llvm::StringSwitch<std::optional<Builtin>>(Symbol)
                         .Case("::threadIdx", Builtin::ThreadX)
                         .Case("::blockIdx", Builtin::BlockX)
                         .Case("::blockDim", Builtin::BlockDimX)
                         .Case("::gridDim", Builtin::GridDimX)
                         .Default(std::nullopt))
    return indexVariable(Declared, *X);

  const bool Shared = hasAnnotation(Declared, "unwarp.shared");
  if (Shared && Declared.getType()->isIncompleteArrayType())
    return dynamicShared(Name, typeOf(Declared.getType()));
  if (const Expr *Constant = Shared ? nullptr : table(Declared))
    return Constant;
  if (!Shared && (Symbol.empty() || Declared.getTLSKind() != clang::VarDecl::TLS_None))
    decline(RemarkKind::Unsupported,
            "code outside its scope cannot name the variable '" + Name + "'");

  const Space Where = Shared                                       ? Space::Shared
                      : hasAnnotation(Declared, "unwarp.constant") ? Space::Constant
                                                                   : Space::Global;
  Variable *Object = K.addVariable(Name, typeOf(Declared.getType().getNonReferenceType()), Where);
  Object->Align = Context.getDeclAlign(&Declared).getQuantity();
  Object->Origin = Here;
  if (!Shared) {
    Object->Symbol = addressSymbol(Declared);
    Used.insert(&Declared);
  }
  return K.addressOf(Object);
}

/// The constant as an object that all threads share, if its bytes are known and cannot change.
const Expr *Builder::table(const clang::VarDecl &Declared) {
  const clang::QualType Ty = Declared.getType();
  const clang::VarDecl *Defined = nullptr;
  // The host may copy to a device variable, even a const one.
  const bool HostMayWrite =
      Declared.isFileVarDecl() && !Declared.isConstexpr() &&
      (hasAnnotation(Declared, "unwarp.constant") || hasAnnotation(Declared, "unwarp.device"));
  if (HostMayWrite || !Declared.getType().isConstantStorage(Context, true, false) ||
      Ty->isReferenceType() || isa<clang::ParmVarDecl>(Declared) ||
      !Declared.getAnyInitializer(Defined) || Defined->getInit()->isValueDependent() ||
      (Declared.hasLocalStorage() && Defined->getInit()->HasSideEffects(Context)))
    return nullptr;
  const int64_t Size = Context.getTypeSizeInChars(Defined->getType()).getQuantity();
  const clang::APValue *Value = Size <= MaxTableBytes ? Defined->evaluateValue() : nullptr;
  std::vector<uint8_t> Bytes(Value ? Size : 0);
  if (Bytes.empty() || !serialize(*Value, Defined->getType(), Bytes.data()))
    return nullptr;
  Variable *Object = K.addVariable(Declared.getName(), typeOf(Defined->getType()), Space::Constant);
  Object->Initializer = std::move(Bytes);
  return K.addressOf(Object);
}

bool Builder::serialize(const clang::APValue &Value, clang::QualType Ty, uint8_t *Bytes) {
  if (Value.isArray()) {
    const clang::QualType Element = Context.getAsArrayType(Ty)->getElementType();
    const int64_t Stride = Context.getTypeSizeInChars(Element).getQuantity();
    for (unsigned Index = 0; Index < Value.getArraySize(); ++Index)
      if (!serialize(Index < Value.getArrayInitializedElts() ? Value.getArrayInitializedElt(Index)
                                                             : Value.getArrayFiller(),
                     Element, Bytes + Index * Stride))
        return false;
    return true;
  }
  if (Value.isStruct()) {
    const clang::CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
    if (Class->isDynamicClass())
      return false;
    const clang::ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
    for (const auto [Index, Base] : llvm::enumerate(Class->bases()))
      if (!serialize(
              Value.getStructBase(Index), Base.getType(),
              Bytes +
                  Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()).getQuantity()))
        return false;
    return llvm::all_of(Class->fields(), [&](const clang::FieldDecl *Field) {
      return !Field->isBitField() &&
             serialize(Value.getStructField(Field->getFieldIndex()), Field->getType(),
                       Bytes + Context.getFieldOffset(Field) / 8);
    });
  }
  const Expr *Scalar =
      Value.isInt() || Value.isFloat() ? scalarConstant(Value, typeOf(Ty)) : nullptr;
  if (Scalar)
    std::memcpy(Bytes, &Scalar->Bits, Scalar->Ty->Size);
  return Scalar != nullptr;
}

} // namespace unwarp
