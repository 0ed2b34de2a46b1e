// Selections that draw on many vectors are made from each half of those in turn. The parts that
// several selections take from one half share a vector, so a transposition takes n log n steps.
#include "Vectorize/Routing.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace unwarp {
namespace {

/// The words in 128 bits.
constexpr int BlockWords = 4;

std::set<int> sourcesOf(const Selection &Words) {
  std::set<int> Sources;
  for (const Word Each : Words)
    if (!Each.isAny())
      Sources.insert(Each.Vector);
  return Sources;
}

class Router {
public:
  Router(int Given, const Target &Machine)
      : Given(Given), Width(static_cast<int>(Machine.Lanes)), Machine(Machine) {}

  llvm::SmallVector<int> make(llvm::ArrayRef<Selection> Wanted) {
    std::map<std::set<int>, llvm::SmallVector<size_t>> Alike;
    for (const auto [Index, Words] : llvm::enumerate(Wanted))
      Alike[sourcesOf(Words)].push_back(Index);
    std::vector<Selection> Reduced(Wanted);
    for (const auto &[Sources, Indices] : Alike) {
      if (Sources.size() <= 2)
        continue;
      const auto Middle = std::next(Sources.begin(), (std::ssize(Sources) + 1) / 2);
      reduce({Sources.begin(), Middle}, Indices, Reduced);
      reduce({Middle, Sources.end()}, Indices, Reduced);
    }
    return llvm::to_vector(
        llvm::map_range(Reduced, [&](const Selection &Words) { return permute(Words); }));
  }

  Routing Result;

private:
  /// Leaves each of the selections with one vector in place of those in `Half`.
  void reduce(const std::set<int> &Half, llvm::ArrayRef<size_t> Indices,
              std::vector<Selection> &Wanted) {
    if (Half.size() == 1)
      return;
    std::vector<Selection> Shared;
    std::vector<std::pair<Word *, Word>> Moves;
    for (const size_t Index : Indices) {
      Selection &Words = Wanted[Index];
      size_t Bin = Shared.empty() ? 0 : Shared.size() - 1;
      for (;; ++Bin) {
        if (Bin == Shared.size())
          Shared.emplace_back(Width);
        if (pack(Words, Half, Shared[Bin]))
          break;
      }
      for (Word &Each : Words)
        if (Half.contains(Each.Vector))
          Moves.emplace_back(
              &Each, Word{static_cast<int>(Bin),
                          static_cast<int>(llvm::find(Shared[Bin], Each) - Shared[Bin].begin())});
    }
    const llvm::SmallVector<int> Made = make(Shared);
    for (const auto &[Each, To] : Moves)
      *Each = {Made[To.Vector], To.Place};
  }

  /// Adds the words from `Half` to `Bin`, if they fit. Those that need not leave their 128 bits
  /// stay.
  bool pack(const Selection &Words, const std::set<int> &Half, Selection &Bin) const {
    const bool Stays = llvm::all_of(llvm::enumerate(Words), [&](const auto &Entry) {
      return !Half.contains(Entry.value().Vector) ||
             Entry.value().Place / BlockWords == static_cast<int>(Entry.index()) / BlockWords;
    });
    Selection Packed = Bin;
    for (const Word Each : Words) {
      if (!Half.contains(Each.Vector) || llvm::is_contained(Packed, Each))
        continue;
      const auto First = Packed.begin() + (Stays ? Each.Place / BlockWords * BlockWords : 0);
      const auto Last = Stays ? First + BlockWords : Packed.end();
      const auto Free = std::find_if(First, Last, std::mem_fn(&Word::isAny));
      if (Free == Last)
        return false;
      *Free = Each;
    }
    Bin = std::move(Packed);
    return true;
  }

  int permute(const Selection &Words) {
    const std::set<int> Sources = sourcesOf(Words);
    if (Sources.empty())
      return 0;
    Permutation Step{*Sources.begin(), *Sources.rbegin(), {}};
    bool Moves = Step.Left != Step.Right, Crosses = false;
    for (int Place = 0; Place < Width; ++Place) {
      const Word Each = Words[Place].isAny() ? Word{Step.Left, Place} : Words[Place];
      Step.Places.push_back(Each.Place + (Each.Vector == Step.Left ? 0 : Width));
      Moves |= Each.Place != Place;
      Crosses |= Each.Place / BlockWords != Place / BlockWords;
    }
    if (!Moves)
      return Step.Left;
    const auto [Entry, IsNew] = Known.try_emplace(Words, Given + std::ssize(Result.Steps));
    if (IsNew) {
      Result.Cost += Crosses && Step.Left != Step.Right ? Machine.CrossingCost : 1;
      Result.Steps.push_back(std::move(Step));
    }
    return Entry->second;
  }

  const int Given, Width;
  const Target &Machine;
  std::map<Selection, int> Known;
};

} // namespace

Routing route(int Given, llvm::ArrayRef<Selection> Wanted, const Target &Machine) {
  Router Finder(Given, Machine);
  Finder.Result.Results = Finder.make(Wanted);
  return std::move(Finder.Result);
}

} // namespace unwarp
