#include <unwarp/target.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace unwarp {

void requireCpuFeatures([[maybe_unused]] const char *Features) {
#ifdef __x86_64__
  __builtin_cpu_init(); // This may run before libgcc's own constructor.
  const std::string Wanted = std::string(",") + Features + ",";
  std::string Missing;
  auto Require = [&](const std::string &Name, bool Present) {
    if (!Present && Wanted.find("," + Name + ",") != std::string::npos)
      Missing += (Missing.empty() ? "" : ", ") + Name;
  };
#define UNWARP_FEATURE(Name) Require(Name, __builtin_cpu_supports(Name));
#include <unwarp/features.def>

  if (Missing.empty())
    return;
  std::fprintf(stderr,
               "unwarp: this program's kernels need CPU features that this machine lacks: %s\n"
               "unwarp: build it here, or for older CPUs with -march=x86-64-v3 or -march=x86-64\n",
               Missing.c_str());
  std::_Exit(EXIT_FAILURE);
#endif
}

} // namespace unwarp
