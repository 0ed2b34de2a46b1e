#include "IR/Type.h"

namespace unwarp {

const Type *TypeTable::intern(const Type &Wanted) {
  const unsigned Tag = static_cast<unsigned>(Wanted.Kind) * 2 + (Wanted.Signed ? 1 : 0);
  const Type *&Slot = Known[{Tag, Wanted.Size, Wanted.Element}];
  if (!Slot)
    Slot = &Storage.emplace_back(Wanted);
  return Slot;
}

const Type *TypeTable::scalar(TypeKind Kind, uint64_t Size, bool Signed) {
  return intern({.Kind = Kind, .Size = Size, .Align = Size, .Signed = Signed});
}

const Type *TypeTable::pointerTo(const Type *Pointee) {
  return intern({.Kind = TypeKind::Pointer, .Size = 8, .Align = 8, .Element = Pointee});
}

const Type *TypeTable::arrayOf(const Type *Element, uint64_t Count) {
  return intern({.Kind = TypeKind::Array,
                 .Size = Element->Size * Count,
                 .Align = Element->Align,
                 .Element = Element});
}

const Type *TypeTable::record(llvm::StringRef Name, uint64_t Size, uint64_t Align) {
  return &Storage.emplace_back(
      Type{.Kind = TypeKind::Record, .Size = Size, .Align = Align, .Name = Name.str()});
}

} // namespace unwarp
