// Chooses how a row of lanes is sampled: a vector at a time, or each lane by Sampler.cpp.
#include "texture/SampleRow.h"

#include <unwarp/launch.h>
#include <unwarp/texture/fetch.h>

#include <algorithm>
#include <climits>

namespace unwarp::texel {
namespace {

/// Null on a CPU that is too old.
const VectorSampler *widestSampler() {
#ifdef __x86_64__
  for (const VectorSampler *Each : {&Avx512Sampler, &Avx2Sampler, &Sse4Sampler})
    if (cpuHas(Each->Needs))
      return Each;
  return nullptr;
#else
  return &NeonSampler;
#endif
}

bool samplesInVectors(const Sampler &Inline, int How) {
  if (Inline.Key == 0 || (How != InPlane && How != InVolume))
    return false;
  const auto &Read = static_cast<const Texture &>(Inline);
  // The key speaks for the first two axes only.
  const bool Coloured =
      std::ranges::any_of(Read.Settings.borderColor, [](float Part) { return Part != 0; });
  if (How == InVolume && (Read.Modes[2] == cudaAddressModeMirror ||
                          (Read.Modes[2] == cudaAddressModeBorder && Coloured)))
    return false;
  const Image &Level = Read.Levels.front();
  return Level.Pitch * Level.Axes[1].Size * std::max(Level.Axes[2].Size, 1) <= INT_MAX;
}

} // namespace

void sampleRow(unsigned long *Results, int Lane, int LastLane, const void *Handle, int How,
               int First, const float *X, const float *Y, const float *Z, const int *Layer,
               const float *Level, const int *Wanted) {
  constexpr int MinLanes = 3;
  static const VectorSampler *const Vectors = widestSampler();
  if (const auto &Inline = *static_cast<const Sampler *>(Handle);
      Vectors && LastLane - Lane >= MinLanes && samplesInVectors(Inline, How))
    return Vectors->Sample({Results, Lane, LastLane, static_cast<const Texture &>(Inline), How,
                            First, X, Y, Z, Layer, Wanted});
  for (; Lane < LastLane; ++Lane)
    if (Wanted[Lane])
      Results[Lane] =
          sample(Handle, How, First, X[Lane], Y[Lane], Z[Lane], Layer[Lane], Level[Lane]);
}

} // namespace unwarp::texel
