// An indexed array with parts of several sizes is kept in words, with the lanes side by side.
// RUN: %unwarp -Werror=unoptimized -Minfo=all %s -o %t 2>&1 | not grep private-memory
// RUN: %t
#include "Inputs/expect.h"

struct Entry {
  double sum;
  short count;
  signed char sign;
  bool seen;
  float last;
};

__host__ __device__ double tally(int seed, int rounds) {
  Entry entries[3] = {};
  for (int round = 0; round < rounds; ++round) {
    Entry &entry = entries[(seed + round * round) % 3];
    entry.sum += seed * 0x1p-30 + round;
    entry.count -= 300;
    entry.sign = -round;
    entry.seen = !entry.seen;
    entry.last = seed;
  }
  const Entry &entry = entries[seed % 3];
  return entry.sum + entry.count + entry.sign * 1000 + entry.seen + entry.last;
}

__host__ __device__ unsigned scramble(unsigned seed, int rounds) {
  union {
    unsigned char bytes[16];
    unsigned short halves[8];
    unsigned long long wide[2];
  } state = {};
  for (int round = 0; round < rounds; ++round) {
    state.wide[state.bytes[0] & 1] += 0x9e3779b97f4a7c15 * (seed + round);
    state.bytes[(seed + round) % 16] ^= state.halves[round % 8] >> 3;
    state.halves[0] = state.halves[1];
    state.halves[1] = state.halves[0] + 1;
  }
  return state.wide[0] ^ state.wide[1] >> 20;
}

__global__ void both(double *sums, unsigned *digests, int rounds) {
  sums[threadIdx.x] = tally(threadIdx.x, rounds);
  digests[threadIdx.x] = scramble(threadIdx.x, rounds);
}

int main() {
  double *sums = array<double>(70);
  unsigned *digests = array<unsigned>(70);
  both<<<1, 70>>>(sums, digests, 23);
  expect("tally", sums, 70, [](int i) { return tally(i, 23); });
  expect("scramble", digests, 70, [](int i) { return scramble(i, 23); });
}
