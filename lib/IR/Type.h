// The types of the kernel tree. Values are scalars; arrays and records only describe memory.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <deque>
#include <string>

namespace unwarp {

enum class TypeKind { Void, Bool, Int, Float, Pointer, Array, Record };

/// Interned by a TypeTable, so equal types have equal addresses.
struct Type {
  TypeKind Kind = TypeKind::Void;
  uint64_t Size = 1;
  uint64_t Align = 1;
  bool Signed = false;
  /// What a pointer points to, or an array holds.
  const Type *Element = nullptr;
  /// A record's name in the source. Its fields are known only by the accesses to them.
  std::string Name{};

  bool isBool() const { return Kind == TypeKind::Bool; }
  bool isInt() const { return Kind == TypeKind::Int; }
  bool isFloat() const { return Kind == TypeKind::Float; }
  bool isPointer() const { return Kind == TypeKind::Pointer; }
  bool isArray() const { return Kind == TypeKind::Array; }
  bool isScalar() const { return isBool() || isInt() || isFloat() || isPointer(); }
  unsigned bits() const { return static_cast<unsigned>(Size * 8); }
  uint64_t count() const { return Element->Size ? Size / Element->Size : 0; }
};

class TypeTable {
public:
  const Type *voidType() { return scalar(TypeKind::Void, 1, false); }
  const Type *boolean() { return scalar(TypeKind::Bool, 1, false); }
  const Type *integer(uint64_t Size, bool Signed) { return scalar(TypeKind::Int, Size, Signed); }
  const Type *int32() { return integer(4, true); }
  const Type *uint32() { return integer(4, false); }
  const Type *int64() { return integer(8, true); }
  const Type *byte() { return integer(1, false); }
  const Type *real(uint64_t Size) { return scalar(TypeKind::Float, Size, true); }
  const Type *pointerTo(const Type *Pointee);
  const Type *arrayOf(const Type *Element, uint64_t Count);
  /// A new type on every call.
  const Type *record(llvm::StringRef Name, uint64_t Size, uint64_t Align);

private:
  const Type *scalar(TypeKind Kind, uint64_t Size, bool Signed);
  const Type *intern(const Type &Wanted);

  std::deque<Type> Storage;
  llvm::DenseMap<std::tuple<unsigned, uint64_t, const Type *>, const Type *> Known;
};

} // namespace unwarp
