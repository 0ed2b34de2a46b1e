// Philox4x32-10 (Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3", 2011). The low half
// of the counter is the position, and the high half the subsequence.
#ifndef UNWARP_CURAND_PHILOX_H
#define UNWARP_CURAND_PHILOX_H

#include <vector_types.h>

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  // How many words of output have been drawn.
  unsigned STATE;
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

namespace unwarp::random {

inline uint4 philoxRound(uint4 Counter, uint2 Key, unsigned Round) {
  const unsigned long long First = 0xD2511F53ull * Counter.x, Second = 0xCD9E8D57ull * Counter.z;
  return {static_cast<unsigned>(Second >> 32) ^ Counter.y ^ (Key.x + Round * 0x9E3779B9u),
          static_cast<unsigned>(Second),
          static_cast<unsigned>(First >> 32) ^ Counter.w ^ (Key.y + Round * 0xBB67AE85u),
          static_cast<unsigned>(First)};
}

} // namespace unwarp::random

inline uint4 curand_Philox4x32_10(uint4 Counter, uint2 Key) {
  for (unsigned Round = 0; Round < 10; ++Round)
    Counter = unwarp::random::philoxRound(Counter, Key, Round);
  return Counter;
}

namespace unwarp::random {

inline void addToCounter(curandStatePhilox4_32_10 &State, unsigned long long High,
                         unsigned long long Low) {
  const unsigned long long Position =
      (static_cast<unsigned long long>(State.ctr.y) << 32 | State.ctr.x) + Low;
  const unsigned long long Subsequence =
      (static_cast<unsigned long long>(State.ctr.w) << 32 | State.ctr.z) + High + (Position < Low);
  State.ctr = {static_cast<unsigned>(Position), static_cast<unsigned>(Position >> 32),
               static_cast<unsigned>(Subsequence), static_cast<unsigned>(Subsequence >> 32)};
  State.output = curand_Philox4x32_10(State.ctr, State.key);
}

inline unsigned pick(unsigned Index, unsigned A, unsigned B, unsigned C, unsigned D) {
  return Index < 2 ? (Index == 0 ? A : B) : (Index == 2 ? C : D);
}

} // namespace unwarp::random

inline void curand_init(unsigned long long Seed, unsigned long long Subsequence,
                        unsigned long long Offset, curandStatePhilox4_32_10 *State) {
  *State = {{0, 0, 0, 0},
            {0, 0, 0, 0},
            {static_cast<unsigned>(Seed), static_cast<unsigned>(Seed >> 32)},
            static_cast<unsigned>(Offset % 4),
            0,
            0,
            0,
            0};
  unwarp::random::addToCounter(*State, Subsequence, Offset / 4);
}

inline unsigned curand(curandStatePhilox4_32_10 *State) {
  const uint4 Words = State->output;
  const unsigned Result = unwarp::random::pick(State->STATE, Words.x, Words.y, Words.z, Words.w);
  State->STATE = (State->STATE + 1) % 4;
  if (State->STATE == 0)
    unwarp::random::addToCounter(*State, 0, 1);
  return Result;
}

inline uint4 curand4(curandStatePhilox4_32_10 *State) {
  using unwarp::random::pick;
  const uint4 Old = State->output;
  unwarp::random::addToCounter(*State, 0, 1);
  const uint4 New = State->output;
  const unsigned Drawn = State->STATE;
  return {pick(Drawn, Old.x, Old.y, Old.z, Old.w), pick(Drawn, Old.y, Old.z, Old.w, New.x),
          pick(Drawn, Old.z, Old.w, New.x, New.y), pick(Drawn, Old.w, New.x, New.y, New.z)};
}

inline void skipahead(unsigned long long Count, curandStatePhilox4_32_10 *State) {
  const unsigned Drawn = State->STATE + static_cast<unsigned>(Count % 4);
  State->STATE = Drawn % 4;
  unwarp::random::addToCounter(*State, 0, Count / 4 + Drawn / 4);
}

inline void skipahead_sequence(unsigned long long Count, curandStatePhilox4_32_10 *State) {
  unwarp::random::addToCounter(*State, Count, 0);
}

#endif
