#include "factor.h"

// OFFSET comes from the build.
__global__ void scale(int *values) { values[threadIdx.x] = values[threadIdx.x] * FACTOR + OFFSET; }

extern "C" void scaleOnDevice(int *values, int count) { scale<<<1, count>>>(values); }
