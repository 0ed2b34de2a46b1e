// Pseudorandom engines. As on a GPU, many states take turns to write a few values each.
#include "Variates.h"

#include <unwarp/parallel/loop.h>

#include <mutex>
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

template <class State> class Starter {
public:
  explicit Starter(const Settings &Chosen) : Chosen(Chosen) {}

  /// Starts all states at once, each at its first turn that is not before `Turn`.
  void cover(std::vector<State> &States, Index Size, unsigned long long Turn, Index Span,
             size_t /*Count*/) const {
    if (!States.empty())
      return;
    States.resize(Size);
    parallel::forEach(Size, 64, [&](Index Rank) {
      const unsigned long long Skipped = (Turn / Size + (Rank < Index(Turn % Size))) * Span;
      if (Chosen.Order == CURAND_ORDERING_PSEUDO_SEEDED)
        start(States[Rank], Chosen.Seed + Rank * SeedSpacing, 0, Skipped);
      else
        start(States[Rank], Chosen.Seed, Rank, Skipped);
    });
  }

private:
  static constexpr Index SeedSpacing = 3'133'713;

  Settings Chosen;
};

template <> class Starter<Mt19937> : Mt19937Starter {
public:
  explicit Starter(const Settings &Chosen) : Mt19937Starter(unsigned(Chosen.Seed)) {}

  /// Starts only the states that the next `Count` values reach, since each takes a long jump.
  void cover(std::vector<Mt19937> &States, Index Size, unsigned long long Turn, Index Span,
             size_t Count) {
    const size_t Started = States.size(), Reached = Turn + Count / Span + 1;
    States.resize(std::clamp<size_t>((Reached / Chain + 1) * Chain, Started, Size));
    start(std::span(States).subspan(Started));
  }
};

template <class Kind> constexpr bool IsNormal = false;
template <class T> constexpr bool IsNormal<Normal<T>> = true;

template <class State> class Interleaved final : public Engine {
  static constexpr bool IsPhilox = std::is_same_v<State, curandStatePhilox4_32_10>;
  static constexpr bool IsMt19937 = std::is_same_v<State, Mt19937>;
  /// How many positions of the sequence a state fills in its turn.
  static constexpr Index Span = IsPhilox                        ? 4
                                : IsMt19937                     ? 8
                                : std::is_same_v<State, Mtgp32> ? 256
                                                                : 1;

public:
  Interleaved(const Settings &Chosen, Index Count)
      : Seeds(Chosen), Position(Chosen.Offset), Size(Count) {}

  void fill(const Request &Wanted, size_t Count) override {
    const std::lock_guard Lock(Mutex);
    Seeds.cover(States, Size, Position / Span, Span, Count);
    std::visit([&](const auto &Kind) { write(Kind, Index(Count)); }, Wanted);
  }

private:
  Index nextState() const { return Index(Position / Span % Size); }

  template <class Kind> void write(const Kind &Wanted, Index Count) {
    constexpr Index PerTurn = Span > 1 ? Span : IsNormal<Kind> && MakesPairs<State> ? 2 : 1;
    // The last call may have ended within a turn, which is then taken again.
    const Index Skipped = Index(Position % Span), First = nextState();
    const Index Turns = (Skipped + Count + PerTurn - 1) / PerTurn;
    parallel::forRanges(
        std::min(Turns, Size), std::max<Index>(16 / Span + 1, 4096 / Span * Size / Turns),
        [&](Index Low, Index High) {
          for (Index Round = 0; Round + Low < Turns; Round += Size)
            for (Index Turn = Round + Low, End = std::min(Round + High, Turns); Turn < End;
                 ++Turn) {
              const Index Rank = First + Turn - Round, Place = Turn * PerTurn - Skipped;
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
  Starter<State> Seeds;
  unsigned long long Position;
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
    return std::make_shared<Interleaved<Mtgp32>>(
        Chosen, Chosen.Order == CURAND_ORDERING_PSEUDO_LEGACY ? 64 : 192);
  case CURAND_RNG_PSEUDO_MT19937:
    return std::make_shared<Interleaved<Mt19937>>(Chosen, 8192);
  default:
    return std::make_shared<Interleaved<curandStateXORWOW>>(Chosen, 4096);
  }
}

} // namespace unwarp::random
