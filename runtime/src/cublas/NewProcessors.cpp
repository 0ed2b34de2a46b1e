// OpenBLAS picks its kernels by model number, and falls back to SSE on a processor newer than
// itself, where a matrix product then takes several times as long.
#if defined(__x86_64__)

#include <cblas.h>

#include <cstdlib>
#include <string_view>

// Only builds for several processors have these.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();
// NOLINTEND(readability-identifier-naming)

namespace {

[[gnu::constructor]] void pickKernelsByFeature() {
  constexpr const char *Setting = "OPENBLAS_CORETYPE";
  const std::string_view Picked = openblas_get_corename();
  __builtin_cpu_init();
  if (!gotoblas_dynamic_init || !gotoblas_dynamic_quit || std::getenv(Setting) ||
      (Picked != "Prescott" && Picked != "Barcelona") || !__builtin_cpu_supports("avx2") ||
      !__builtin_cpu_supports("fma"))
    return;
  setenv(Setting, __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell", 1);
  gotoblas_dynamic_quit();
  gotoblas_dynamic_init();
  unsetenv(Setting);
}

} // namespace

#endif
