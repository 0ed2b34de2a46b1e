// L'Ecuyer's MRG32k3a ("Good Parameters and Implementations for Combined Multiple Recursive Random
// Number Generators", 1999), with subsequences 2^76 and sequences 2^127 steps apart.
#ifndef UNWARP_CURAND_MRG32K3A_H
#define UNWARP_CURAND_MRG32K3A_H

#include <unwarp/attributes.h>

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a_t;

namespace unwarp::random {

// x[n] = A1 x[n-1] + A2 x[n-2] - A3 x[n-3], modulo M.
template <unsigned long long M, unsigned A1, unsigned A2, unsigned A3> struct Recurrence {
  static constexpr unsigned long long Modulus = M;

  static unsigned step(unsigned (&X)[3]) {
    const unsigned Next = (1ull * A1 * X[2] + 1ull * A2 * X[1] + A3 * (M - X[0])) % M;
    X[0] = X[1], X[1] = X[2], X[2] = Next;
    return Next;
  }

  static unsigned times(unsigned long long A, unsigned long long B) { return A * B % M; }

  // Takes Count * 2^Log2Unit steps.
  static void jump(unsigned *X, unsigned long long Count, int Log2Unit) {
    static const Powers Table;
    for (; Count; Count &= Count - 1)
      Table.apply(Log2Unit + __builtin_ctzll(Count), X);
  }

private:
  // Images[N][C] is where 2^N steps take the C-th unit vector.
  struct Powers {
    static constexpr int Size = 127 + 64;
    unsigned Images[Size][3][3] = {};

    Powers() {
      for (int C = 0; C < 3; ++C) {
        Images[0][C][C] = 1;
        step(Images[0][C]);
      }
      for (int N = 1; N < Size; ++N) {
        __builtin_memcpy(Images[N], Images[N - 1], sizeof Images[N]);
        for (unsigned *Image : Images[N])
          apply(N - 1, Image);
      }
    }

    void apply(int N, unsigned *X) const {
      unsigned long long Sum[3] = {};
      for (int C = 0; C < 3; ++C)
        for (int R = 0; R < 3; ++R)
          Sum[R] += times(Images[N][C][R], X[C]);
      for (int R = 0; R < 3; ++R)
        X[R] = Sum[R] % M;
    }
  };
};

using MrgFirst = Recurrence<4294967087, 0, 1403580, 810728>;
using MrgSecond = Recurrence<4294944443, 527612, 0, 1370589>;

UNWARP_OPAQUE inline void jumpMrg(unsigned *Words, unsigned long long Count, int Log2Unit) {
  MrgFirst::jump(Words, Count, Log2Unit);
  MrgSecond::jump(Words + 3, Count, Log2Unit);
}

inline void jump(curandStateMRG32k3a &State, unsigned long long Count, int Log2Unit) {
  unsigned Words[6] = {State.s1[0], State.s1[1], State.s1[2],
                       State.s2[0], State.s2[1], State.s2[2]};
  jumpMrg(Words, Count, Log2Unit);
  for (int I = 0; I < 3; ++I)
    State.s1[I] = Words[I], State.s2[I] = Words[I + 3];
}

// A whole number from 1 to the first modulus.
inline double draw(curandStateMRG32k3a &State) {
  const unsigned First = MrgFirst::step(State.s1), Second = MrgSecond::step(State.s2);
  return First - Second + (First <= Second ? static_cast<unsigned>(MrgFirst::Modulus) : 0);
}

} // namespace unwarp::random

inline void skipahead(unsigned long long Count, curandStateMRG32k3a *State) {
  unwarp::random::jump(*State, Count, 0);
}

inline void skipahead_subsequence(unsigned long long Count, curandStateMRG32k3a *State) {
  unwarp::random::jump(*State, Count, 76);
}

inline void skipahead_sequence(unsigned long long Count, curandStateMRG32k3a *State) {
  unwarp::random::jump(*State, Count, 127);
}

inline void curand_init(unsigned long long Seed, unsigned long long Subsequence,
                        unsigned long long Offset, curandStateMRG32k3a *State) {
  using unwarp::random::MrgFirst, unwarp::random::MrgSecond;
  const unsigned Low = Seed ? static_cast<unsigned>(Seed) ^ 0x55555555u : 1;
  const unsigned High = Seed ? static_cast<unsigned>(Seed >> 32) ^ 0xAAAAAAAAu : 1;
  *State = {
      {MrgFirst::times(Low, 12345), MrgFirst::times(High, 12345), MrgFirst::times(Low, 12345)},
      {MrgSecond::times(High, 12345), MrgSecond::times(Low, 12345), MrgSecond::times(High, 12345)},
      0,
      0,
      0,
      0};
  skipahead_subsequence(Subsequence, State);
  skipahead(Offset, State);
}

inline unsigned curand(curandStateMRG32k3a *State) {
  const double Stretched = unwarp::random::draw(*State) * 1.000000048662;
  return static_cast<unsigned>(static_cast<long long>(Stretched));
}

#endif
