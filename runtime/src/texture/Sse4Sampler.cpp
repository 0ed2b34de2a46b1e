#include <unwarp/simd/sse4.h>

#include "texture/VectorSampler.h"

namespace unwarp::texel {

const VectorSampler Sse4Sampler{kernelFeatures(), sampleVectors};

} // namespace unwarp::texel
