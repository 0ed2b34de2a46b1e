// Sobol sequences, on the direction numbers of Joe and Kuo ("Constructing Sobol sequences with
// better two-dimensional projections", 2008).
#include "Variates.h"
#include "support/ProcessWide.h"

#include <unwarp/parallel/loop.h>

#include <atomic>
#include <bit>
#include <random>

// scripts/pack_sobol.py describes this file.
asm(".pushsection .rodata\nPackedJoeKuo: .incbin \"joe_kuo_6.bin\"\n.popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char PackedJoeKuo[];

namespace unwarp::random {
namespace {

class ParameterReader {
public:
  unsigned polynomial() { return take(19); }
  unsigned initialNumber(int Index) { return take(Index) << 1 | 1; }

private:
  unsigned take(int Bits) {
    unsigned Value = 0;
    for (int Bit = 0; Bit < Bits; ++Bit, ++Position)
      Value |= (PackedJoeKuo[Position / 8] >> Position % 8 & 1) << Bit;
    return Value;
  }

  size_t Position = 0;
};

template <class Word> constexpr int WordBits = 8 * sizeof(Word);

/// Extends the initial numbers by the recurrence of the dimension's primitive polynomial.
template <class Word>
void computeDirections(unsigned Dimension, ParameterReader &Next, Word (&V)[WordBits<Word>]) {
  const unsigned Polynomial = Dimension ? Next.polynomial() : 0;
  const int Degree = Dimension ? int(std::bit_width(Polynomial)) - 1 : WordBits<Word>;
  for (int I = 0; I < Degree; ++I)
    V[I] = Word(Dimension ? Next.initialNumber(I) : 1) << (WordBits<Word> - 1 - I);
  for (int I = Degree; I < WordBits<Word>; ++I) {
    V[I] = V[I - Degree] >> Degree;
    for (int Lag = 1; Lag <= Degree; ++Lag)
      V[I] ^= V[I - Lag] & -Word(Polynomial >> (Degree - Lag) & 1);
  }
}

/// Matousek's linear scramble: each digit also flips a random set of the less significant ones.
/// Returns a random digital shift to go with it.
template <class Word> Word scramble(unsigned Dimension, Word (&V)[WordBits<Word>]) {
  std::mt19937_64 Random(Dimension);
  Word Scrambled[WordBits<Word>] = {};
  for (Word Digit = 1; Digit; Digit <<= 1) {
    const Word Flipped = Digit | (Word(Random()) & (Digit - 1));
    for (int I = 0; I < WordBits<Word>; ++I)
      Scrambled[I] ^= Flipped & -(V[I] >> std::countr_zero(Digit) & 1);
  }
  std::ranges::copy(Scrambled, V);
  return Word(Random());
}

template <class Word, bool Scrambled> struct DirectionTable {
  Word Vectors[SobolDimensions][WordBits<Word>];
  Word Shifts[SobolDimensions] = {};

  DirectionTable() {
    ParameterReader Parameters;
    for (unsigned Dimension = 0; Dimension < SobolDimensions; ++Dimension) {
      computeDirections(Dimension, Parameters, Vectors[Dimension]);
      if (Scrambled)
        Shifts[Dimension] = scramble(Dimension, Vectors[Dimension]);
    }
  }
};

template <class Word, bool Scrambled> class Sobol final : public Engine {
public:
  explicit Sobol(const Settings &Chosen) : Position(Chosen.Offset), Dimensions(Chosen.Dimensions) {}

  void fill(const Request &Wanted, size_t Count) override {
    std::visit([&](const auto &Kind) { write(Kind, parallel::Index(Count)); }, Wanted);
  }

private:
  /// All of the first dimension comes first, then all of the second.
  template <class Kind> void write(const Kind &Wanted, parallel::Index Count) {
    using parallel::Index;
    const auto &Table = processWide<DirectionTable<Word, Scrambled>>();
    const Index Points = Count / Dimensions;
    const unsigned long long Start = Position.fetch_add(Points);
    parallel::forRanges(Count, 4096, [&](Index First, Index Last) {
      while (First < Last) {
        const Index Dimension = First / Points;
        SobolState<Word> State;
        curand_init(Table.Vectors[Dimension], Table.Shifts[Dimension], Word(Start + First % Points),
                    &State);
        for (const Index End = std::min(Last, (Dimension + 1) * Points); First < End; ++First)
          Wanted.Output[First] = variate(State, Wanted);
      }
    });
  }

  std::atomic<unsigned long long> Position;
  unsigned Dimensions;
};

template <class Word, class Row>
curandStatus_t findDirections(Row **Vectors, bool Plain, bool Scrambled) {
  if (!Vectors || !(Plain || Scrambled))
    return CURAND_STATUS_OUT_OF_RANGE;
  *Vectors = Plain ? processWide<DirectionTable<Word, false>>().Vectors
                   : processWide<DirectionTable<Word, true>>().Vectors;
  return CURAND_STATUS_SUCCESS;
}

template <class Word> curandStatus_t findShifts(Word **Constants) {
  if (!Constants)
    return CURAND_STATUS_OUT_OF_RANGE;
  *Constants = processWide<DirectionTable<Word, true>>().Shifts;
  return CURAND_STATUS_SUCCESS;
}

} // namespace

std::shared_ptr<Engine> makeSobolEngine(const Settings &Chosen) {
  switch (Chosen.Type) {
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    return std::make_shared<Sobol<unsigned, true>>(Chosen);
  case CURAND_RNG_QUASI_SOBOL64:
    return std::make_shared<Sobol<unsigned long long, false>>(Chosen);
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
    return std::make_shared<Sobol<unsigned long long, true>>(Chosen);
  default:
    return std::make_shared<Sobol<unsigned, false>>(Chosen);
  }
}

} // namespace unwarp::random

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t **Vectors,
                                           curandDirectionVectorSet_t Set) {
  return unwarp::random::findDirections<unsigned>(
      Vectors, Set == CURAND_DIRECTION_VECTORS_32_JOEKUO6,
      Set == CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t **Vectors,
                                           curandDirectionVectorSet_t Set) {
  return unwarp::random::findDirections<unsigned long long>(
      Vectors, Set == CURAND_DIRECTION_VECTORS_64_JOEKUO6,
      Set == CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6);
}

curandStatus_t curandGetScrambleConstants32(unsigned **Constants) {
  return unwarp::random::findShifts(Constants);
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **Constants) {
  return unwarp::random::findShifts(Constants);
}
