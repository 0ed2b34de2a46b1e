// One dimension of a Sobol sequence, in Gray-code order.
#ifndef UNWARP_CURAND_SOBOL_H
#define UNWARP_CURAND_SOBOL_H

namespace unwarp::random {

template <class W> struct SobolState {
  using Word = W;
  static constexpr int Bits = 8 * sizeof(Word);
  // The index, its point, and the digital shift.
  Word i, x, c;
  Word direction_vectors[Bits];
};

template <class Word> void seek(SobolState<Word> &State, Word Index) {
  const Word Gray = Index ^ (Index >> 1);
  State.i = Index;
  State.x = State.c;
  for (int Bit = 0; Bit < State.Bits; ++Bit)
    State.x ^= State.direction_vectors[Bit] & -(Gray >> Bit & 1);
}

} // namespace unwarp::random

typedef struct curandStateSobol32 : unwarp::random::SobolState<unsigned> {
} curandStateSobol32_t;
typedef struct curandStateScrambledSobol32 : unwarp::random::SobolState<unsigned> {
} curandStateScrambledSobol32_t;
typedef struct curandStateSobol64 : unwarp::random::SobolState<unsigned long long> {
} curandStateSobol64_t;
typedef struct curandStateScrambledSobol64 : unwarp::random::SobolState<unsigned long long> {
} curandStateScrambledSobol64_t;

template <class State>
void curand_init(const typename State::Word *Directions, typename State::Word Scramble,
                 typename State::Word Offset, State *Sobol) {
  Sobol->c = Scramble;
  for (int Bit = 0; Bit < State::Bits; ++Bit)
    Sobol->direction_vectors[Bit] = Directions[Bit];
  unwarp::random::seek(*Sobol, Offset);
}

template <class State>
void curand_init(const typename State::Word *Directions, typename State::Word Offset,
                 State *Sobol) {
  curand_init(Directions, 0, Offset, Sobol);
}

template <class Word> Word curand(unwarp::random::SobolState<Word> *State) {
  const Word Point = State->x;
  // The last index has no zero bit, and wraps around through the highest direction.
  State->x ^= State->direction_vectors[__builtin_ctzll(~State->i | Word(1) << (State->Bits - 1))];
  ++State->i;
  return Point;
}

// Old programs name the type of the pointer: skipahead<curandStateSobol32 *>(n, &state).
template <class Pointer>
auto skipahead(unsigned long long Count, Pointer State)
    -> decltype(void(State->direction_vectors)) {
  unwarp::random::seek(*State, static_cast<decltype(State->i)>(State->i + Count));
}

#endif
