#include <unwarp/simd/avx2.h>

#include "texture/VectorSampler.h"

namespace unwarp::texel {

const VectorSampler Avx2Sampler{kernelFeatures(), sampleVectors};

} // namespace unwarp::texel
