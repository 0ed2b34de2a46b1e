// cuRAND's distributions stay optimized in kernels, and have the properties that users rely on.
// RUN: %unwarp -Ofc=max -Werror=unoptimized %s -lcurand -o %t && %t | FileCheck %s
#include <curand_kernel.h>
#include <curand_mtgp32_host.h>
#include <vector>

constexpr int count = 1 << 14;

template <class T> static T *managed(size_t size) {
  T *memory;
  cudaMallocManaged(&memory, size * sizeof(T));
  return memory;
}

__global__ void twist(curandStateMtgp32 *states, unsigned *words) {
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    words[i] = curand(&states[1]);
}

__global__ void arrivals(unsigned *counts, curandDiscreteDistribution_t table) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  curandStatePhilox4_32_10_t state;
  curand_init(1, i, 0, &state);
  counts[i] = table ? curand_discrete(&state, table) : curand_poisson(&state, 300);
}

// Within five standard errors.
template <class T> static void moments(const char *label, T *values, double mean, double variance) {
  cudaDeviceSynchronize();
  double sum = 0, squares = 0;
  for (int i = 0; i < count; i++)
    sum += values[i] - mean, squares += (values[i] - mean) * (values[i] - mean);
  printf("%s: mean %d variance %d\n", label, fabs(sum) < 5 * sqrt(variance * count),
         fabs(squares / count / variance - 1) < 5 * sqrt(2.5 / count));
}

int main() {
  unsigned *words = managed<unsigned>(192 * count / 8), *shared = managed<unsigned>(count);
  float *reals = managed<float>(count);
  curandGenerator_t generator;

  // A block that shares a state draws what one thread would, and so what the host API does.
  auto *states = managed<curandStateMtgp32>(2);
  auto *tables = managed<mtgp32_kernel_params>(1);
  curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, tables);
  curandMakeMTGP32KernelState(states, mtgp32dc_params_fast_11213, tables, 2, 7);
  twist<<<1, 256>>>(states, shared);
  curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_MTGP32);
  curandSetPseudoRandomGeneratorSeed(generator, 7);
  curandGenerate(generator, words, 192 * count / 8);
  moments("MTGP32", shared, 0x1p31, 0x1p64 / 12);
  int different = 0;
  for (int i = 0; i < count / 8; i++)
    different += shared[i] != words[192 * 256 * (i / 256) + 256 + i % 256];
  printf("different %d\n", different);
  // CHECK: MTGP32: mean 1 variance 1
  // CHECK: different 0

  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MT19937);
  curandGenerateNormal(generator, reals, count, 3, 2);
  moments("MT19937", reals, 3, 4);
  curandGeneratePoisson(generator, words, count, 2.5);
  moments("host Poisson", words, 2.5, 2.5);
  arrivals<<<count / 128, 128>>>(words, nullptr);
  moments("device Poisson", words, 300, 300);
  curandDiscreteDistribution_t table;
  curandCreatePoissonDistribution(70000, &table);
  arrivals<<<count / 128, 128>>>(words, table);
  moments("table", words, 70000, 70000);
  // CHECK: MT19937: mean 1 variance 1
  // CHECK: host Poisson: mean 1 variance 1
  // CHECK: device Poisson: mean 1 variance 1
  // CHECK: table: mean 1 variance 1

  // Scrambling keeps one point in each cell of a 64 by 128 grid.
  curandCreateGeneratorHost(&generator, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
  curandSetQuasiRandomGeneratorDimensions(generator, 2);
  curandGenerate(generator, words, count);
  std::vector<bool> seen(count / 2);
  int cells = 0;
  for (int i = 0; i < count / 2; i++) {
    const int cell = words[i] >> 26 << 7 | words[count / 2 + i] >> 25;
    cells += !seen[cell];
    seen[cell] = true;
  }
  printf("cells %d, scrambled %d\n", cells, words[0] != 0 && (words[0] ^ words[1]) != 1u << 31);
  // CHECK: cells 8192, scrambled 1
}
