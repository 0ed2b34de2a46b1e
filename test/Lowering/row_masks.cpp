// Every range of a row, for each width of vector that this CPU has.
// RUN: %unwarp -O2 -Xcompiler -march=native -DMOST=64 %s -o %t && %t
// RUN: %unwarp -O2 -Xcompiler -march=native -DMOST=32 %s -o %t && %t
// RUN: %unwarp -O0 -Xcompiler -march=native -DMOST=16 %s -o %t && %t
#if defined(__AVX512BW__) && MOST >= 64
#include <unwarp/simd/avx512.h>
#elif defined(__AVX2__) && MOST >= 32
#include <unwarp/simd/avx2.h>
#elif defined(__x86_64__)
#include <unwarp/simd/sse4.h>
#else
#include <unwarp/simd/neon.h>
#endif

#include <bitset>
#include <cstdio>

namespace simd = unwarp::simd;

constexpr int Lanes = 80;
using Row = std::bitset<Lanes>;

static bool agrees(const Row &Set, int First, int Last) {
  simd::Mask Flags[Lanes / simd::Width];
  for (int Part = 0; Part < Lanes / simd::Width; ++Part)
    Flags[Part] = simd::fromBits((Set >> Part * simd::Width & Row(simd::AllBits)).to_ulong());
  Row Wanted, Visited;
  for (int Lane = First; Lane < Last; ++Lane)
    Wanted[Lane] = Set[Lane];
  for (const int Lane : simd::Active(Flags, First, Last))
    Visited.flip(Lane);
  return Visited == Wanted && simd::any(Flags, First, Last) == Wanted.any();
}

int main() {
  for (int Lane = 0; Lane <= Lanes; ++Lane)
    for (int First = 0; First <= Lanes; ++First)
      for (int Last = -1; Last <= Lanes; ++Last)
        if (!agrees(Row(1) << Lane, First, Last) || !agrees(~(Row(1) << Lane), First, Last))
          return printf("lane %d, from %d up to %d\n", Lane, First, Last);
}
