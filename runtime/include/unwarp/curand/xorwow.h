// Marsaglia's xorwow generator ("Xorshift RNGs", 2003), seeded and spaced as in cuRAND.
#ifndef UNWARP_CURAND_XORWOW_H
#define UNWARP_CURAND_XORWOW_H

#include <unwarp/attributes.h>

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace unwarp::random {

constexpr unsigned XorwowIncrement = 362437;

UNWARP_INLINE void stepXorshift(unsigned (&V)[5]) {
  const unsigned T = V[0] ^ (V[0] >> 2);
  V[0] = V[1], V[1] = V[2], V[2] = V[3], V[3] = V[4];
  V[4] ^= (V[4] << 4) ^ T ^ (T << 1);
}

// A step is linear over GF(2), so N steps are the polynomial x^N of a step, modulo the step's
// characteristic polynomial (Haramoto et al., "Efficient Jump Ahead for F2-Linear Random Number
// Generators", 2008).
struct XorshiftJump {
  unsigned Coefficients[5];

  // The sum of Step applied I times to Value, over each term x^I.
  template <class Function> void apply(unsigned (&Value)[5], Function Step) const {
    unsigned Power[5] = {Value[0], Value[1], Value[2], Value[3], Value[4]}, Sum[5] = {};
    for (unsigned Terms : Coefficients)
      for (int Bit = 0; Bit < 32; ++Bit, Terms >>= 1) {
        for (int Word = 0; Word < 5; ++Word)
          Sum[Word] ^= Power[Word] & -(Terms & 1);
        Step(Power);
      }
    __builtin_memcpy(Value, Sum, sizeof Sum);
  }

  XorshiftJump then(XorshiftJump Other) const {
    apply(Other.Coefficients, [](unsigned (&P)[5]) {
      constexpr unsigned Characteristic[5] = {0x60001, 0x8610030, 0x62121, 0xf3c0035, 0xf0e};
      const unsigned Overflow = -(P[4] >> 31);
      for (int Word = 4; Word >= 0; --Word)
        P[Word] =
            (P[Word] << 1 | (Word ? P[Word - 1] >> 31 : 0)) ^ (Characteristic[Word] & Overflow);
    });
    return Other;
  }
};

// Jumps by any multiple of 2^Log2Unit steps, a byte of the multiple at a time.
class XorshiftJumpTable {
public:
  explicit XorshiftJumpTable(int Log2Unit) {
    XorshiftJump Unit = {{2}};
    for (int I = 0; I < Log2Unit; ++I)
      Unit = Unit.then(Unit);
    for (auto &Row : Jumps) {
      Row[0] = {{1}};
      for (int Digit = 1; Digit < 256; ++Digit)
        Row[Digit] = Row[Digit - 1].then(Unit);
      Unit = Row[255].then(Unit);
    }
  }

  void advance(unsigned (&V)[5], unsigned long long Multiple) const {
    for (int Byte = 0; Multiple; ++Byte, Multiple >>= 8)
      if (Multiple & 255)
        Jumps[Byte][Multiple & 255].apply(V, [](unsigned (&S)[5]) { stepXorshift(S); });
  }

private:
  XorshiftJump Jumps[8][256];
};

UNWARP_OPAQUE inline void jumpXorshift(unsigned *Words, unsigned long long Subsequences,
                                       unsigned long long Steps) {
  unsigned V[5];
  __builtin_memcpy(V, Words, sizeof V);
  if (Subsequences) {
    static const XorshiftJumpTable Table(67);
    Table.advance(V, Subsequences);
  }
  for (; Steps & 255; --Steps)
    stepXorshift(V);
  if (Steps) {
    static const XorshiftJumpTable Table(8);
    Table.advance(V, Steps >> 8);
  }
  __builtin_memcpy(Words, V, sizeof V);
}

inline void jump(curandStateXORWOW &State, unsigned long long Subsequences,
                 unsigned long long Steps) {
  // Only this copy has its address taken, so the state itself can stay in registers.
  unsigned Words[5] = {State.v[0], State.v[1], State.v[2], State.v[3], State.v[4]};
  jumpXorshift(Words, Subsequences, Steps);
  for (int I = 0; I < 5; ++I)
    State.v[I] = Words[I];
  State.d += XorwowIncrement * static_cast<unsigned>(Steps);
}

} // namespace unwarp::random

inline void curand_init(unsigned long long Seed, unsigned long long Subsequence,
                        unsigned long long Offset, curandStateXORWOW *State) {
  const unsigned Low = (static_cast<unsigned>(Seed) ^ 0xaad26b49u) * 1099087573u;
  const unsigned High = (static_cast<unsigned>(Seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  *State = {6615241 + Low + High,
            {123456789 + Low, 362436069 ^ Low, 521288629 + High, 88675123 ^ High, 5783321 + Low},
            0,
            0,
            0,
            0};
  unwarp::random::jump(*State, Subsequence, Offset);
}

inline unsigned curand(curandStateXORWOW *State) {
  unwarp::random::stepXorshift(State->v);
  State->d += unwarp::random::XorwowIncrement;
  return State->v[4] + State->d;
}

inline void skipahead(unsigned long long Count, curandStateXORWOW *State) {
  unwarp::random::jump(*State, 0, Count);
}

inline void skipahead_sequence(unsigned long long Count, curandStateXORWOW *State) {
  unwarp::random::jump(*State, Count, 0);
}

#endif
