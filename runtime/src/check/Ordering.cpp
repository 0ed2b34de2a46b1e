#include "check/Ordering.h"

#include <algorithm>

namespace unwarp::check {
namespace {

void raiseTo(std::vector<uint32_t> &Clocks, const std::vector<uint32_t> &Other) {
  std::ranges::transform(Clocks, Other, Clocks.begin(), std::ranges::max);
}

template <class Visit> void forEachRank(const ThreadSet &Members, Visit Each) {
  for (unsigned I = 0; I < MaxWarps; ++I)
    forEachLane(Members[I], [&](unsigned Lane) { Each(I * LanesPerWarp + Lane); });
}

} // namespace

void Ordering::meetAll() {
  ++Phase;
  std::ranges::fill(Known, nullptr);
  Released = nullptr;
}

void Ordering::meet(const ThreadSet &Members) {
  auto Joined = std::make_shared<std::vector<uint32_t>>(Clocks.size());
  // The members have mostly met before, and share what they know.
  Knowledge Last;
  forEachRank(Members, [&](unsigned Rank) {
    if (Known[Rank] && Known[Rank] != Last)
      raiseTo(*Joined, *(Last = Known[Rank]));
    (*Joined)[Rank] = ++Clocks[Rank];
    Known[Rank] = Joined;
  });
}

std::vector<uint32_t> Ordering::join(const Knowledge &A, const Knowledge &B) const {
  std::vector<uint32_t> Joined = A ? *A : std::vector<uint32_t>(Clocks.size());
  if (B)
    raiseTo(Joined, *B);
  return Joined;
}

void Ordering::release(unsigned Rank) {
  std::vector<uint32_t> Joined = join(Released, Known[Rank]);
  Joined[Rank] = ++Clocks[Rank];
  Released = std::make_shared<std::vector<uint32_t>>(std::move(Joined));
}

void Ordering::acquire(unsigned Rank) {
  if (!Released || Known[Rank] == Released)
    return;
  std::vector<uint32_t> Joined = join(Released, Known[Rank]);
  Known[Rank] =
      Joined == *Released ? Released : std::make_shared<std::vector<uint32_t>>(std::move(Joined));
}

} // namespace unwarp::check
