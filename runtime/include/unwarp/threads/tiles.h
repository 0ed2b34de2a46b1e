// The tiles whose size is a template argument.
#ifndef UNWARP_THREADS_TILES_H
#define UNWARP_THREADS_TILES_H

#include <unwarp/shared.h>
#include <unwarp/threads/groups.h>

namespace cooperative_groups::__v1 {

namespace details {

template <unsigned Threads, bool ManyWarps = (Threads > 32)> class Tile;

template <unsigned Threads> class Tile<Threads, false> : public Votes<Tile<Threads, false>> {
public:
  UNWARP_INLINE Tile(unsigned MetaRank, unsigned MetaSize)
      : Votes<Tile>(details::Kind::Tile, mask(), Threads, MetaRank, MetaSize) {}

  static UNWARP_INLINE void sync() { primitive::warpSync(mask()); }

  template <class T> UNWARP_INLINE T shfl(T Value, int Rank) const {
    return warp::shuffle(mask(), Value, warp::laneAt(unsigned(Rank), Threads));
  }
  template <class T> UNWARP_INLINE T shfl_up(T Value, unsigned Delta) const {
    return warp::shuffle(mask(), Value, warp::laneBelow(Delta, Threads));
  }
  template <class T> UNWARP_INLINE T shfl_down(T Value, unsigned Delta) const {
    return warp::shuffle(mask(), Value, warp::laneAbove(Delta, Threads));
  }
  template <class T> UNWARP_INLINE T shfl_xor(T Value, unsigned Bits) const {
    return warp::shuffle(mask(), Value, warp::laneAcross(Bits, Threads));
  }

  // The rest is not CUDA's.
  static UNWARP_INLINE unsigned mask() { return tileMask(Threads); }
  static UNWARP_INLINE unsigned pack(unsigned Lanes) {
    return Lanes >> (warp::lane() & ~(Threads - 1));
  }
  template <class T, class Op> UNWARP_INLINE T reduce(T Value, Op &Combine) const {
    return warp::reduceSegment<Threads>(mask(), Value, Combine);
  }
  template <class T, class Op> UNWARP_INLINE T scan(T Value, Op &Combine) const {
    return warp::scanSegment<Threads>(mask(), Value, Combine);
  }
  template <class T> UNWARP_INLINE T fromRankBelow(T Value) const { return shfl_up(Value, 1); }
};

template <unsigned Threads> class Tile<Threads, true> : public thread_group {
public:
  UNWARP_INLINE Tile(unsigned MetaRank, unsigned MetaSize)
      : thread_group(details::Kind::Tile, warp::AllLanes, Threads), MetaRank(MetaRank),
        MetaSize(MetaSize) {}

  UNWARP_INLINE unsigned meta_group_rank() const { return MetaRank; }
  UNWARP_INLINE unsigned meta_group_size() const { return MetaSize; }
  static UNWARP_INLINE void sync() {
    primitive::tileBarrier(primitive::threadRank() & ~(Threads - 1), Threads);
  }

  // All threads name the same rank.
  template <class T> UNWARP_INLINE T shfl(T Value, unsigned Rank) const {
    Rank %= Threads;
    return exchange(Value, Rank % 32, [&](const T *Slots) { return Slots[Rank / 32]; });
  }
  UNWARP_INLINE int any(int Predicate) const {
    auto Either = [](int A, int B) { return A | B; };
    return reduce(int(Predicate != 0), Either);
  }
  UNWARP_INLINE int all(int Predicate) const { return !any(!Predicate); }

  // The rest is not CUDA's.
  template <class T, class Op> UNWARP_INLINE T reduce(T Value, Op &Combine) const {
    return exchange(warp::reduceSegment<32>(warp::AllLanes, Value, Combine), 0,
                    [&](const T *Slots) { return fold(Slots, Threads / 32, Combine); });
  }
  template <class T, class Op> UNWARP_INLINE T scan(T Value, Op &Combine) const {
    T Own = warp::scanSegment<32>(warp::AllLanes, Value, Combine);
    return exchange(Own, 31, [&](const T *Slots) -> T {
      if (ownWarp() == 0)
        return Own;
      return Combine(fold(Slots, ownWarp(), Combine), Own);
    });
  }
  template <class T> UNWARP_INLINE T fromRankBelow(T Value) const {
    T Below = warp::shuffle(warp::AllLanes, Value, warp::laneBelow(1, 32));
    return exchange(Value, 31, [&](const T *Slots) {
      return warp::lane() == 0 && ownWarp() != 0 ? Slots[ownWarp() - 1] : Below;
    });
  }

private:
  static UNWARP_INLINE unsigned ownWarp() { return primitive::threadRank() % Threads / 32; }

  template <class T, class Op>
  static UNWARP_INLINE T fold(const T *Slots, unsigned Count, Op &Combine) {
    T Total = Slots[0];
    for (unsigned I = 1; I < Count; ++I)
      Total = Combine(Total, Slots[I]);
    return Total;
  }

  // Shows `Read` the Value of the given lane of each of the tile's warps.
  template <class T, class Reader>
  static UNWARP_INLINE T exchange(T Value, unsigned Lane, Reader Read) {
    T *Slots = unwarp::sharedStorage<T, 32>() + primitive::threadRank() / Threads * (Threads / 32);
    if (warp::lane() == Lane)
      Slots[ownWarp()] = Value;
    sync();
    T Result = Read(Slots);
    sync();
    return Result;
  }

  unsigned MetaRank, MetaSize;
};

} // namespace details

template <unsigned Threads, class Parent = void> class thread_block_tile;

template <unsigned Threads> class thread_block_tile<Threads, void> : public details::Tile<Threads> {
  static_assert(Threads > 0 && Threads <= 1024 && (Threads & (Threads - 1)) == 0,
                "a tile's size must be a power of two, up to 1024");

public:
  UNWARP_INLINE thread_block_tile(unsigned MetaRank, unsigned MetaSize)
      : details::Tile<Threads>(MetaRank, MetaSize) {}

  static UNWARP_INLINE unsigned thread_rank() { return details::primitive::threadRank() % Threads; }
  static UNWARP_INLINE constexpr unsigned num_threads() { return Threads; }
  static UNWARP_INLINE constexpr unsigned size() { return Threads; }
};

template <unsigned Threads, class Parent>
class thread_block_tile : public thread_block_tile<Threads, void> {
public:
  UNWARP_INLINE explicit thread_block_tile(const Parent &Whole)
      : thread_block_tile<Threads, void>(unsigned(Whole.thread_rank()) / Threads,
                                         (unsigned(Whole.num_threads()) + Threads - 1) / Threads) {}
};

template <unsigned Threads, class Parent>
UNWARP_INLINE thread_block_tile<Threads, Parent> tiled_partition(const Parent &Whole) {
  return thread_block_tile<Threads, Parent>(Whole);
}

template <class Label, unsigned Threads, class Parent>
UNWARP_INLINE coalesced_group labeled_partition(const thread_block_tile<Threads, Parent> &Tile,
                                                Label Value) {
  return details::splitByLabel(Tile.mask(), Value);
}
template <unsigned Threads, class Parent>
UNWARP_INLINE coalesced_group binary_partition(const thread_block_tile<Threads, Parent> &Tile,
                                               bool Predicate) {
  return details::splitInTwo(Tile.mask(), Predicate);
}

UNWARP_INLINE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

// Where CUDA 11 had large tiles.
namespace experimental {
template <unsigned CommunicationSize = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<MaxBlockSize>;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups::__v1

#endif
