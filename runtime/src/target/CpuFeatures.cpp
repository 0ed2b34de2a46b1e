#include <unwarp/target.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace unwarp {

void requireCpuFeatures([[maybe_unused]] const char *features) {
#ifdef __x86_64__
  __builtin_cpu_init(); // This may run before libgcc's own constructor.
  const std::string wanted = std::string(",") + features + ",";
  std::string missing;
  auto require = [&](const std::string &name, bool present) {
    if (!present && wanted.find("," + name + ",") != std::string::npos)
      missing += (missing.empty() ? "" : ", ") + name;
  };
#define UNWARP_FEATURE(name) require(name, __builtin_cpu_supports(name));
#include <unwarp/features.def>

  if (missing.empty())
    return;
  std::fprintf(stderr,
               "unwarp: this program's kernels need CPU features that this machine lacks: %s\n"
               "unwarp: build it here, or for older CPUs with -march=x86-64-v3 or -march=x86-64\n",
               missing.c_str());
  std::_Exit(EXIT_FAILURE);
#endif
}

} // namespace unwarp
