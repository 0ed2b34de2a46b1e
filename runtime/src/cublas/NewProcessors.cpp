// OpenBLAS picks its kernels by model number, and falls back to SSE on a processor newer than
// itself, where a matrix product then takes several times as long.
#if defined(__x86_64__)

#include <cblas.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include <unistd.h>

// Only builds for several processors have these.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();
// NOLINTEND(readability-identifier-naming)

namespace {

[[gnu::constructor]] void pickKernelsByFeature() {
  const std::string_view Picked = openblas_get_corename();
  __builtin_cpu_init();
  if (!gotoblas_dynamic_init || !gotoblas_dynamic_quit || std::getenv("OPENBLAS_CORETYPE") ||
      (Picked != "Prescott" && Picked != "Barcelona") || !__builtin_cpu_supports("avx2") ||
      !__builtin_cpu_supports("fma"))
    return;
  // OpenBLAS takes this choice only from the environment. It is shown a copy with one more entry,
  // which is never freed: unlike setenv, that leaves whole what another thread may be reading.
  char **Own = environ;
  size_t Count = 0;
  while (Own && Own[Count])
    ++Count;
  static const char **Shown = new const char *[Count + 2]();
  Shown[0] = __builtin_cpu_supports("avx512vl") ? "OPENBLAS_CORETYPE=SkylakeX"
                                                : "OPENBLAS_CORETYPE=Haswell";
  std::copy_n(Own, Count, Shown + 1);
  environ = const_cast<char **>(Shown);
  gotoblas_dynamic_quit();
  gotoblas_dynamic_init();
  environ = Own;
}

} // namespace

#endif
