// Counts the random points that fall in a circle, with a generator for each stream.
#pragma once

#include "bench.h"

#ifndef __CUDACC__
#define __host__
#define __device__
#endif

constexpr int STREAMS = 65536, POINTS = 1000;

struct Random {
  unsigned x, y, z, w;

  __host__ __device__ explicit Random(unsigned seed)
      : x(seed * 2654435761u + 1), y(362436069), z(521288629), w(seed) {}
  __host__ __device__ unsigned next() {
    const unsigned t = x ^ (x << 11);
    x = y, y = z, z = w;
    return w ^= (w >> 19) ^ t ^ (t >> 8);
  }
  // Few enough bits that the squares are exact.
  __host__ __device__ float uniform() { return int(next() >> 21) * 0x1p-11f; }
};

struct Problem {
  bench::Array<int> result = bench::Array<int>(STREAMS);
};
