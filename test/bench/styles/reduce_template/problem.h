// The sum of the squares of many integers.
#pragma once

#include "bench.h"

constexpr int N = 40000003;

struct Problem {
  bench::Array<unsigned> values = bench::integers<unsigned>(N, 1, 0, 1000);
  bench::Array<unsigned> result = bench::Array<unsigned>(1);
};
