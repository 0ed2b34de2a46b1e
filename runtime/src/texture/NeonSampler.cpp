#include <unwarp/simd/neon.h>

#include "texture/VectorSampler.h"

namespace unwarp::texel {

const VectorSampler NeonSampler{kernelFeatures(), sampleVectors};

} // namespace unwarp::texel
