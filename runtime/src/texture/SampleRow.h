// The fetches of a row of lanes, and a sampler for them in each instruction set.
#pragma once

#include "texture/Texture.h"

namespace unwarp::texel {

/// The operands of sampleRow.
struct RowOfFetches {
  unsigned long *Results;
  int FirstLane, LastLane;
  const Texture &Read;
  int How, First;
  const float *X, *Y, *Z;
  const int *Layer, *Wanted;
};

struct VectorSampler {
  /// As from kernelFeatures.
  uint64_t Needs;
  void (*Sample)(const RowOfFetches &);
};

extern const VectorSampler Avx512Sampler, Avx2Sampler, Sse4Sampler, NeonSampler;

} // namespace unwarp::texel
