// Matsumoto and Nishimura's Mersenne Twister, cut into subsequences and permuted as in cuRAND.
#pragma once

#include <curand_kernel.h>

#include <array>
#include <span>

namespace unwarp::random {

struct Mt19937 {
  static constexpr int Size = 624;

  std::array<unsigned, Size> Words;
  int Used = Size;
};

using ::curand;
unsigned curand(Mt19937 *From);

/// Starts states one after another, each 2^2048 steps after the last.
class Mt19937Starter {
public:
  /// States are started in chains of this many, which the cores share.
  static constexpr int Chain = 64;

  explicit Mt19937Starter(unsigned Seed);

  /// Takes whole chains.
  void start(std::span<Mt19937> States);

private:
  Mt19937 NextHead;
};

} // namespace unwarp::random
