// g++ 12 warns of the registers that its own intrinsics leave undefined.
#pragma GCC diagnostic ignored "-Wuninitialized"

#include <unwarp/simd/avx512.h>

#include "texture/VectorSampler.h"

namespace unwarp::texel {

const VectorSampler Avx512Sampler{kernelFeatures(), sampleVectors};

} // namespace unwarp::texel
