// Pseudorandom engines. As on a GPU, many states take turns to write a few values each.
#include "Variates.h"

#include <unwarp/parallel/loop.h>

#include <mutex>
#include <random>
#include <vector>

#include <curand_mtgp32_host.h>

namespace unwarp::random {
namespace {

using parallel::Index;

struct Mtgp32 {
  curandStateMtgp32 State;
};

unsigned curand(Mtgp32 *From) {
  const unsigned Word = twist(From->State, 0);
  advance(From->State, 1);
  return Word;
}

// NOLINTNEXTLINE(bugprone-random-generator-seed): start() seeds it
struct Mt19937 {
  std::mt19937 State;
};

unsigned curand(Mt19937 *From) { return From->State(); }

template <class State>
void start(State &Fresh, unsigned long long Seed, Index Rank, unsigned long long Skipped) {
  curand_init(Seed, Rank, Skipped, &Fresh);
}

void start(Mtgp32 &Fresh, unsigned long long Seed, Index Rank, unsigned long long /*Skipped*/) {
  static mtgp32_kernel_params Tables;
  static std::once_flag Once;
  std::call_once(Once, [] { gatherMtgp32(mtgp32dc_params_fast_11213, Tables); });
  Fresh.State = seedMtgp32(mtgp32dc_params_fast_11213, &Tables, int(Rank), Seed);
}

void start(Mt19937 &Fresh, unsigned long long Seed, Index Rank, unsigned long long /*Skipped*/) {
  std::seed_seq Words{unsigned(Seed), unsigned(Seed >> 32), unsigned(Rank)};
  Fresh.State.seed(Words);
}

template <class Kind> constexpr bool IsNormal = false;
template <class T> constexpr bool IsNormal<Normal<T>> = true;

template <class State> class Interleaved final : public Engine {
  static constexpr bool IsPhilox = std::is_same_v<State, curandStatePhilox4_32_10>;
  /// How many positions of the sequence a state fills in its turn.
  static constexpr Index Span = IsPhilox ? 4 : 1;

public:
  Interleaved(const Settings &Chosen, Index Count)
      : Seed(Chosen.Seed), Position(Chosen.Offset), Size(Count) {}

  void fill(const Request &Wanted, size_t Count) override {
    const std::lock_guard Lock(Mutex);
    if (States.empty())
      startAll();
    std::visit([&](const auto &Kind) { write(Kind, Index(Count)); }, Wanted);
  }

private:
  Index nextState() const { return Index(Position / Span % Size); }

  void startAll() {
    States.resize(Size);
    parallel::forEach(Size, 64, [&](Index Rank) {
      start(States[Rank], Seed, Rank, (Position / Span / Size + (Rank < nextState())) * Span);
    });
  }

  template <class Kind> void write(const Kind &Wanted, Index Count) {
    constexpr Index PerTurn = IsPhilox ? 4 : IsNormal<Kind> && MakesPairs<State> ? 2 : 1;
    // The last call may have ended within a turn, which is then taken again.
    const Index Skipped = Index(Position % Span), First = nextState();
    const Index Turns = (Skipped + Count + PerTurn - 1) / PerTurn;
    parallel::forRanges(std::min(Turns, Size), std::max<Index>(16, 4096 * Size / Turns),
                        [&](Index Low, Index High) {
                          for (Index Round = 0; Round + Low < Turns; Round += Size)
                            for (Index Turn = Round + Low, End = std::min(Round + High, Turns);
                                 Turn < End; ++Turn) {
                              const Index Rank = First + Turn - Round,
                                          Place = Turn * PerTurn - Skipped;
                              State &Own = States[Rank < Size ? Rank : Rank - Size];
                              if (Place >= 0 && Place + PerTurn <= Count)
                                for (Index I = 0; I < PerTurn; ++I)
                                  Wanted.Output[Place + I] = variate(Own, Wanted);
                              else
                                writePart(Wanted, Own, Place, Count);
                            }
                        });
    Position += Count * Span / PerTurn;
  }

  /// A turn that a call's first or last value cuts. The state moves on only if it is finished.
  template <class Kind>
  static void writePart(const Kind &Wanted, State &Own, Index Place, Index Count) {
    State Copy = Own;
    for (Index I = Place; I < Place + Span; ++I)
      if (const auto Value = variate(Copy, Wanted); I >= 0 && I < Count)
        Wanted.Output[I] = Value;
    if (Place + Span <= Count)
      Own = Copy;
  }

  std::mutex Mutex;
  unsigned long long Seed, Position;
  Index Size;
  std::vector<State> States;
};

} // namespace

std::shared_ptr<Engine> makePseudoEngine(const Settings &Chosen) {
  switch (Chosen.Type) {
  case CURAND_RNG_PSEUDO_MRG32K3A:
    return std::make_shared<Interleaved<curandStateMRG32k3a>>(
        Chosen, Chosen.Order == CURAND_ORDERING_PSEUDO_LEGACY ? 4096 : 81920);
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    return std::make_shared<Interleaved<curandStatePhilox4_32_10>>(Chosen, 65536);
  case CURAND_RNG_PSEUDO_MTGP32:
    return std::make_shared<Interleaved<Mtgp32>>(Chosen, 192);
  case CURAND_RNG_PSEUDO_MT19937:
    return std::make_shared<Interleaved<Mt19937>>(Chosen, 192);
  default:
    return std::make_shared<Interleaved<curandStateXORWOW>>(Chosen, 4096);
  }
}

} // namespace unwarp::random
