// MTGP32 in kernels: the threads of a block draw from one state together.
#ifndef CURAND_MTGP32_KERNEL_H
#define CURAND_MTGP32_KERNEL_H

#include <curand_mtgp32.h>

inline unsigned curand_mtgp32_specific(curandStateMtgp32 *State, unsigned char Index,
                                       unsigned char Count) {
  const unsigned Word = unwarp::random::twist(*State, Index);
  if (Index == 0)
    unwarp::random::advance(*State, Count);
  return Word;
}

inline unsigned curand(curandStateMtgp32 *State) {
  const unsigned Rank = unwarp::primitive::threadRank();
  const unsigned Word = unwarp::random::twist(*State, Rank);
  const unsigned Threads = unwarp::primitive::barrierCount(true);
  if (Rank == 0)
    unwarp::random::advance(*State, Threads);
  unwarp::primitive::barrier();
  return Word;
}

// Uniform in [1, 2).
inline float curand_mtgp32_single(curandStateMtgp32 *State) {
  return __builtin_bit_cast(float, curand(State) >> 9 | 0x3f800000u);
}

#endif
