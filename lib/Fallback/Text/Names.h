// What the text calls types and values. Integers are unsigned, and every pointer is a `ptr`.
#pragma once

#include "Fallback/DeviceModule.h"

#include "llvm/ADT/StringSet.h"

namespace unwarp::text {

class NameTable {
public:
  explicit NameTable(const DeviceModule &Device) : Device(Device) {}

  /// A name like `Wanted` that is no keyword, no macro, and not yet in `Scope` or at file scope.
  std::string claim(llvm::StringRef Wanted, llvm::StringSet<> &Scope) const;
  const std::string &global(const llvm::GlobalValue &Global);

  /// Empty if C++ has no such type.
  std::string type(llvm::Type *Type);
  /// The type, at an address that need not be aligned.
  std::string unaligned(llvm::Type *Type);
  /// A type that the calling convention puts on the stack.
  std::string inMemory(uint64_t Size, llvm::Align Alignment);
  std::string parameter(llvm::FunctionType &Signature, llvm::AttributeList Marks, unsigned Index);
  /// The function's result, `Declarator`, and its parameters with these `Names`, if any.
  std::string signature(llvm::FunctionType &Signature, llvm::AttributeList Marks,
                        const llvm::Twine &Declarator, llvm::ArrayRef<std::string> Names = {});
  /// A name for the type that `Definition` defines once `{0}` in it is that name.
  std::string define(const std::string &Definition);

  const llvm::DataLayout &layout() const { return Device.IR->getDataLayout(); }

  /// The types that have been defined.
  const std::string &definitions() const { return Definitions; }

private:
  const DeviceModule &Device;
  llvm::StringSet<> Taken;
  llvm::DenseMap<const llvm::GlobalValue *, std::unique_ptr<std::string>> Globals;
  llvm::StringMap<std::string> Defined;
  std::string Definitions;
};

/// The width of the C++ type that holds an integer, whose other bits are zeros.
unsigned storedBits(const llvm::Type &Integer);

} // namespace unwarp::text
