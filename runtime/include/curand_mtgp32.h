// The Mersenne Twister for Graphic Processors (Saito and Matsumoto, "Variants of Mersenne Twister
// Suitable for Graphic Processors", 2013). Up to 256 threads share one state.
#ifndef CURAND_MTGP32_H
#define CURAND_MTGP32_H

#include <unwarp/primitives.h>

#define MTGPDC_MEXP 11213
#define MTGPDC_N 351
#define MTGP32_STATE_SIZE 1024
#define MTGP32_STATE_MASK 1023
#define CURAND_NUM_MTGP32_PARAMS 200

typedef struct mtgp32_params_fast {
  int mexp, pos, sh1, sh2;
  unsigned tbl[16], tmp_tbl[16], flt_tmp_tbl[16], mask;
} mtgp32_params_fast_t;

typedef struct mtgp32_kernel_params {
  unsigned pos_tbl[CURAND_NUM_MTGP32_PARAMS];
  unsigned param_tbl[CURAND_NUM_MTGP32_PARAMS][16];
  unsigned temper_tbl[CURAND_NUM_MTGP32_PARAMS][16];
  unsigned single_temper_tbl[CURAND_NUM_MTGP32_PARAMS][16];
  unsigned sh1_tbl[CURAND_NUM_MTGP32_PARAMS];
  unsigned sh2_tbl[CURAND_NUM_MTGP32_PARAMS];
  unsigned mask[1];
} mtgp32_kernel_params_t;

typedef struct curandStateMtgp32 {
  unsigned s[MTGP32_STATE_SIZE];
  int offset, pIdx;
  mtgp32_kernel_params_t *k;
} curandStateMtgp32_t;

namespace unwarp::random {

// Computes and returns the word Index places past the state's offset. Up to 256 are independent.
inline unsigned twist(curandStateMtgp32 &State, unsigned Index) {
  const mtgp32_kernel_params &K = *State.k;
  const int Set = State.pIdx;
  const unsigned At = State.offset + Index, Middle = At + K.pos_tbl[Set];
  unsigned X =
      (State.s[At & MTGP32_STATE_MASK] & K.mask[0]) ^ State.s[(At + 1) & MTGP32_STATE_MASK];
  X ^= X << K.sh1_tbl[Set];
  X ^= State.s[Middle & MTGP32_STATE_MASK] >> K.sh2_tbl[Set];
  X ^= K.param_tbl[Set][X & 15];
  unsigned T = State.s[(Middle - 1) & MTGP32_STATE_MASK];
  T ^= T >> 16;
  T ^= T >> 8;
  State.s[(At + MTGPDC_N) & MTGP32_STATE_MASK] = X;
  return X ^ K.temper_tbl[Set][T & 15];
}

inline void advance(curandStateMtgp32 &State, unsigned Count) {
  State.offset = (State.offset + Count) & MTGP32_STATE_MASK;
}

} // namespace unwarp::random

#endif
