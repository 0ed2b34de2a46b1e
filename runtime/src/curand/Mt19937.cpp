#include "Mt19937.h"

#include "support/ProcessWide.h"

#include <unwarp/parallel/loop.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace unwarp::random {
namespace {

constexpr int StateWords = Mt19937::Size, Middle = 397, Degree = 19937;

/// The word that follows the state at `Window`.
unsigned successor(const unsigned *Window) {
  const unsigned Joined = (Window[0] & 0x80000000) | (Window[1] & 0x7fffffff);
  return Window[Middle] ^ Joined >> 1 ^ (-(Joined & 1) & 0x9908b0df);
}

void extend(unsigned *Window, int Count) {
  for (int I = 0; I < Count; ++I)
    Window[StateWords + I] = successor(Window + I);
}

/// A GPU's eight threads each hold one odd word, which come first, and seven of each of 11 runs.
constexpr auto OutputOrder = [] {
  std::array<short, StateWords> Order = {0, 113, 170, 283, 340, 397, 510, 567};
  for (int Place = 8, Run = 0, Odd = 0; Place < StateWords; Run += 56) {
    if (Run == Order[Odd] && Odd < 8)
      ++Run, ++Odd;
    for (int Turn = 0; Turn < 7; ++Turn)
      for (int Thread = 0; Thread < 8; ++Thread)
        Order[Place++] = short(Run + 7 * Thread + Turn);
  }
  return Order;
}();

/// A number of steps N, as x^N modulo the step's characteristic polynomial (Haramoto et al.,
/// "Efficient Jump Ahead for F2-Linear Random Number Generators", 2008).
class Jump {
public:
  /// This jump, 2^Log2 times over.
  Jump repeated(int Log2) const {
    Jump Power = *this;
    while (Log2--)
      Power.square();
    return Power;
  }

  /// Horner's rule, a byte of the polynomial at a time.
  Mt19937 from(const Mt19937 &Start) const {
    unsigned Ahead[StateWords + 8];
    std::ranges::copy(Start.Words, Ahead);
    extend(Ahead, 8);
    std::vector<unsigned> Multiples(256 * StateWords), Sum(StateWords + 64 * Limbs);
    for (unsigned Byte = 1; Byte < 256; ++Byte) {
      std::copy_n(&Multiples[(Byte & (Byte - 1)) * StateWords], StateWords,
                  &Multiples[Byte * StateWords]);
      add(&Multiples[Byte * StateWords], Ahead + std::countr_zero(Byte));
    }
    unsigned *Window = Sum.data();
    for (int Bit = 64 * Limbs - 8; Bit >= 0; Bit -= 8) {
      extend(Window, 8);
      add(Window += 8, &Multiples[(Terms[Bit / 64] >> Bit % 64 & 255) * StateWords]);
    }
    Mt19937 End;
    std::copy_n(Window, StateWords, End.Words.begin());
    return End;
  }

private:
  static constexpr int Limbs = Degree / 64 + 1;

  static void add(unsigned *__restrict Sum, const unsigned *Term) {
#pragma GCC unroll 4
    for (int I = 0; I < StateWords; ++I)
      Sum[I] ^= Term[I];
  }

  void square() {
    // The exponents of the characteristic polynomial's lower terms.
    static constexpr short Exponents[] = {
        0,     1189,  1416,  1585,  1643,  1870,  2493,  2773,  3000,  3227,  3454,  3681,  3908,
        4135,  4362,  4753,  5661,  6337,  6569,  7129,  7477,  7525,  7583,  7752,  7979,  8206,
        9505,  9901,  9969,  10128, 10693, 10761, 10920, 11089, 11147, 11157, 11215, 11321, 11374,
        11384, 11485, 11611, 11712, 11717, 11838, 11881, 11944, 11997, 12277, 12335, 12393, 12504,
        12509, 12620, 12673, 12731, 12736, 12789, 12905, 12958, 12963, 13137, 13185, 13190, 13243,
        13301, 13412, 13528, 13533, 13639, 13697, 13760, 13813, 13866, 14093, 14151, 14209, 14320,
        14325, 14436, 14547, 14552, 14605, 14721, 14774, 14779, 14953, 15001, 15006, 15059, 15117,
        15228, 15344, 15349, 15455, 15513, 15576, 15629, 15682, 15909, 15967, 16025, 16136, 16141,
        16252, 16363, 16368, 16421, 16537, 16590, 16595, 16817, 16822, 16875, 16933, 17044, 17160,
        17271, 17329, 17445, 17498, 17725, 17783, 17841, 17952, 18068, 18179, 18237, 18406, 18633,
        18691, 18860, 19087, 19314};
    uint64_t Wide[2 * Limbs + 1] = {};
    for (int Bit = 0; Bit < Degree; ++Bit)
      Wide[Bit / 32] |= (Terms[Bit / 64] >> Bit % 64 & 1) << 2 * Bit % 64;
    for (int Limb = 2 * Limbs - 1; Limb >= Limbs - 1; --Limb) {
      const int Kept = std::max(0, Degree - 64 * Limb);
      const uint64_t Excess = Wide[Limb] >> Kept;
      Wide[Limb] ^= Excess << Kept;
      for (const int Exponent : Exponents) {
        const unsigned Bit = 64 * Limb + Kept - Degree + Exponent;
        Wide[Bit / 64] ^= Excess << Bit % 64;
        Wide[Bit / 64 + 1] ^= Excess >> 1 >> (63 - Bit % 64);
      }
    }
    std::copy_n(Wide, Limbs, Terms);
  }

  /// One step, to begin with.
  uint64_t Terms[Limbs] = {2};
};

struct Jumps {
  Jump ToNext = Jump().repeated(2048),
       ToNextChain = ToNext.repeated(std::countr_zero(unsigned(Mt19937Starter::Chain)));
};

Mt19937 seeded(unsigned Seed) {
  Mt19937 State{{Seed}};
  for (int I = 1; I < StateWords; ++I)
    State.Words[I] = 1812433253 * (State.Words[I - 1] ^ State.Words[I - 1] >> 30) + I;
  return State;
}

} // namespace

unsigned curand(Mt19937 *From) {
  if (From->Used == StateWords) {
    unsigned Both[2 * StateWords];
    std::ranges::copy(From->Words, Both);
    extend(Both, StateWords);
    std::copy_n(Both + StateWords, StateWords, From->Words.begin());
    From->Used = 0;
  }
  unsigned Word = From->Words[OutputOrder[From->Used++]];
  Word ^= Word >> 11;
  Word ^= Word << 7 & 0x9d2c5680;
  Word ^= Word << 15 & 0xefc60000;
  return Word ^ Word >> 18;
}

void Mt19937Starter::start(std::span<Mt19937> States) {
  const Jumps &Known = processWide<Jumps>();
  for (size_t Head = 0; Head < States.size(); Head += Chain) {
    States[Head] = NextHead;
    NextHead = Known.ToNextChain.from(NextHead);
  }
  parallel::Tiles{parallel::Index(States.size()), Chain}.each([&](auto, auto Head, auto End) {
    while (++Head < End)
      States[Head] = Known.ToNext.from(States[Head - 1]);
  });
}

Mt19937Starter::Mt19937Starter(unsigned Seed) : NextHead(seeded(Seed)) {}

} // namespace unwarp::random
