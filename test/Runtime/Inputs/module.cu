__device__ int Step = 3;

extern "C" __global__ void advance(int *Values) { Values[blockIdx.x << 18] += Step++; }
