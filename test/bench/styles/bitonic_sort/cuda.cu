#include "../upload.h"
#include "problem.h"

__device__ void order(int& a, int& b, bool rising) {
  if ((a > b) == rising) {
    int kept = a;
    a = b;
    b = kept;
  }
}

__global__ void sort_runs(int* out, const int* in) {
  __shared__ int keys[RUN];
  const unsigned t = threadIdx.x, first = blockIdx.x * RUN;
  keys[t] = in[first + t];
  keys[t + RUN / 2] = in[first + t + RUN / 2];
  for (unsigned size = 2; size <= RUN; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      __syncthreads();
      const unsigned low = 2 * t - (t & (stride - 1));
      order(keys[low], keys[low + stride], (t & (size / 2)) == 0);
    }
  }
  __syncthreads();
  out[first + t] = keys[t];
  out[first + t + RUN / 2] = keys[t + RUN / 2];
}

int main() {
  Problem p;
  int *keys = upload(p.keys), *sorted = upload(p.result);
  double seconds = bench::best_seconds([&] {
    sort_runs<<<RUNS, RUN / 2>>>(sorted, keys);
    CHECK(cudaDeviceSynchronize());
  });
  download_and_report(seconds, p.result, sorted);
}
