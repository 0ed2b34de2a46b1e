#include "Target/Target.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace unwarp {

static constexpr Target Targets[] = {
    {"", "", 8, false, false, false, 3},
    {"sse4.h", "sse4.1", 4, false, false, false, 1},
    {"avx2.h", "avx2,f16c,fma", 8, true, true, false, 3},
    {"avx512.h", "avx512bw,avx512dq,avx512f,avx512vl", 16, true, true, true, 1},
    {"neon.h", "neon", 4, true, false, false, 1},
};

const Target &targetOf(Target::Id Which) { return Targets[Which]; }

Target::Id chooseTarget(llvm::ArrayRef<std::string> Features) {
  const auto Has = [&](llvm::StringRef Feature) { return llvm::is_contained(Features, Feature); };
  for (const Target::Id Which : {Target::AVX512, Target::AVX2, Target::SSE4, Target::NEON})
    if (llvm::all_of(llvm::split(Targets[Which].Needs, ','), Has))
      return Which;
  return Target::Portable;
}

} // namespace unwarp
