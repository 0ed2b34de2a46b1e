// The options that decide what nvcc accepts.
#pragma once

#include <optional>

namespace unwarp {

struct StrictOptions {
  /// The oldest architecture that the command line names, as a value of `__CUDA_ARCH__`.
  std::optional<unsigned> OldestArch;
  bool ExtendedLambdas = false;
  bool RelaxedConstexpr = false;
  /// Every architecture is of one generation alone, as `sm_90a` is.
  bool HasLargeStaticShared = false;
  /// `-Werror cross-execution-space-call`
  bool RefuseCrossCalls = false;
  bool BeforeCxx17 = false;
  /// `-Xcompiler -fpermissive`
  bool PermissiveHost = false;
};

} // namespace unwarp
