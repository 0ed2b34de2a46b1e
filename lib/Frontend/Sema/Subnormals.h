// Where `-ftz=true` flushes subnormal floats, and whether the CPU may do that for a whole kernel.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang {
class FunctionDecl;
class Stmt;
} // namespace clang

namespace unwarp {

/// What nvcc's options ask of single-precision arithmetic.
struct FloatRules {
  /// The standard functions are `__expf` and its kin.
  bool FastFunctions = false;
  /// Division is `__fdividef`.
  bool FastDivision = false;
  bool Flushes = false;
  /// A product that is added to something is not rounded first, and so not flushed.
  bool Fuses = true;
};

/// What a function does with the floats that it takes and returns by value. Only the bodies of
/// ordinary functions are flushed inside.
enum class FloatUse : uint8_t {
  Ordinary,
  /// It keeps subnormal values.
  Unflushed,
  /// It returns an argument, but for the sign, so flushing the result is enough.
  Selects,
  /// It is one operation, whose arguments and result are flushed.
  Computes,
  /// Likewise, and a CPU that flushes does all of that by itself.
  FollowsProcessor,
};

FloatUse floatUseOf(const clang::FunctionDecl &Function);
/// For a function of the C library.
FloatUse floatUseOfMath(llvm::StringRef Name);

/// Whether it is a block of translated PTX, whose instructions say for themselves what they flush.
bool isUnflushedBlock(const clang::Stmt &Statement);

/// Whether the kernel may compute with a subnormal value that a GPU keeps under `-ftz=true`: a
/// double, a bfloat16, or a float in PTX. A CPU flushes either all of these or none.
bool needsSubnormals(const clang::FunctionDecl &Kernel);

} // namespace unwarp
