#include "check/Ordering.h"

#include <algorithm>

namespace unwarp::check {
namespace {

void raiseTo(std::vector<uint32_t> &Ticks, const std::vector<uint32_t> &Other) {
  std::ranges::transform(Ticks, Other, Ticks.begin(), std::ranges::max);
}

template <class Visit> void forEachRank(const ThreadSet &Members, Visit Each) {
  for (unsigned I = 0; I < MaxWarps; ++I)
    forEachLane(Members[I], [&](unsigned Lane) { Each(I * LanesPerWarp + Lane); });
}

} // namespace

void Ordering::blockStarts(size_t Threads) {
  meetAll();
  Known.resize(Threads);
  Tick = Barrier = 0;
  WarpMet = {};
  std::ranges::fill(Times.WarpMet, 0);
  publish();
}

void Ordering::meetAll() {
  Barrier = end();
  advance();
  if (std::exchange(Times.AnyKnown, false))
    std::ranges::fill(Known, nullptr);
  Released = nullptr;
}

void Ordering::meetWarp(unsigned Number, LaneMask Live) {
  WarpMet[Number] = advance();
  Times.WarpMet[Number] = Times.SharedNow;
  if (!Times.AnyKnown)
    return;
  const Knowledge *Lanes = &Known[Number * LanesPerWarp];
  bool KnowTheSame = true;
  forEachLane(Live,
              [&](unsigned Lane) { KnowTheSame &= Lanes[Lane] == Lanes[std::countr_zero(Live)]; });
  if (KnowTheSame)
    return;
  ThreadSet Members{};
  Members[Number] = Live;
  meet(Members);
}

void Ordering::addWarpOf(unsigned Rank, Ticks &To) const {
  const size_t First = Rank - Rank % LanesPerWarp;
  for (size_t Lane = First; Lane < std::min(First + LanesPerWarp, To.size()); ++Lane)
    To[Lane] = std::max(To[Lane], WarpMet[Rank / LanesPerWarp]);
}

void Ordering::meet(const ThreadSet &Members) {
  auto Joined = std::make_shared<Ticks>(Known.size());
  for (unsigned I = 0; I < MaxWarps; ++I)
    if (Members[I])
      addWarpOf(I * LanesPerWarp, *Joined);
  advance();
  // The members have mostly met before, and share what they know.
  Knowledge Last;
  forEachRank(Members, [&](unsigned Rank) {
    if (Known[Rank] && Known[Rank] != Last)
      raiseTo(*Joined, *(Last = Known[Rank]));
    (*Joined)[Rank] = Tick;
    Known[Rank] = Joined;
  });
  Times.AnyKnown = true;
}

void Ordering::release(unsigned Rank) {
  auto Joined =
      Released ? std::make_shared<Ticks>(*Released) : std::make_shared<Ticks>(Known.size());
  if (Known[Rank] && !Known[Rank]->WereReleased)
    raiseTo(*Joined, *Known[Rank]);
  addWarpOf(Rank, *Joined);
  (*Joined)[Rank] = advance();
  Joined->WereReleased = true;
  Released = std::move(Joined);
}

void Ordering::learnReleased(unsigned Rank) {
  Times.AnyKnown = true;
  if (!Known[Rank] || Known[Rank]->WereReleased ||
      std::ranges::equal(*Known[Rank], *Released, std::less_equal())) {
    Known[Rank] = Released;
    return;
  }
  auto Joined = std::make_shared<Ticks>(*Released);
  raiseTo(*Joined, *Known[Rank]);
  Joined->WereReleased = false;
  Known[Rank] = std::move(Joined);
}

} // namespace unwarp::check
