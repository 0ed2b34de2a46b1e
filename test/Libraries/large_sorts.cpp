// Radix sorts too large for the cache are stable, however their keys are spread. CUB's device-wide
// algorithms and Thrust's vectors also work in a plain C++ file.
// RUN: %unwarp -std=c++17 -O1 %s -o %t && OMP_NUM_THREADS=3 %t | FileCheck %s
#include <cub/device/device_radix_sort.cuh>
#include <thrust/device_vector.h>

#include <cstdio>
#include <numeric>
#include <random>

// Sorts downwards on the bits from Low up.
template <class Make> static void check(const char *Label, int Low, Make Key) {
  const int Count = 300001;
  std::mt19937 Random;
  std::vector<int> Keys(Count), Sorted(Count), Places(Count), Moved(Count);
  std::generate(Keys.begin(), Keys.end(), [&] { return Key(Random()); });
  std::iota(Places.begin(), Places.end(), 0);
  std::vector<char> Storage;
  for (size_t Bytes = 0, Pass = 0; Pass < 2; ++Pass) {
    Storage.resize(Bytes);
    cub::DeviceRadixSort::SortPairsDescending(Storage.data(), Bytes, Keys.data(), Sorted.data(),
                                              Places.data(), Moved.data(), Count, Low);
  }
  cudaDeviceSynchronize();
  std::stable_sort(Places.begin(), Places.end(),
                   [&](int A, int B) { return Keys[A] >> Low > Keys[B] >> Low; });
  int Wrong = 0;
  for (int I = 0; I < Count; ++I)
    Wrong += Moved[I] != Places[I] || Sorted[I] != Keys[Places[I]];
  std::printf("%s: %d wrong\n", Label, Wrong);
}

int main() {
  check("even", 0, [](unsigned Bits) { return int(Bits); });
  check("skewed", 0, [](unsigned Bits) { return int(Bits) >> Bits % 32; });
  check("small", 3, [](unsigned Bits) { return int(Bits % 5000); });
  check("few bits", 27, [](unsigned Bits) { return int(Bits); });
  check("equal", 0, [](unsigned) { return -7; });
  // CHECK-COUNT-5: : 0 wrong
  thrust::device_vector<float> Device = std::vector<float>{3, 1, 2};
  Device.resize(5, 7);
  Device[1] = 0.5f;
  std::printf("%g %g %g\n", float(Device[0]), float(Device[1]), float(Device[4])); // CHECK: 3 0.5 7
}
