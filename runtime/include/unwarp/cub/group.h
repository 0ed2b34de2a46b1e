// The sets of threads over which CUB's warp and block classes work, and their shared storage.
#ifndef UNWARP_CUB_GROUP_H
#define UNWARP_CUB_GROUP_H

#include "../../cub/util_type.cuh"
#include <unwarp/shared.h>
#include <unwarp/threads/collectives.h>

namespace unwarp::collective {

template <int Threads> struct Block {
  static constexpr int Size = Threads;
  static int rank() { return primitive::threadRank(); }
  static void sync() { primitive::barrier(); }
};

// Warps split into logical warps of a power of two. Any other size uses the first lanes alone.
template <int Threads> struct Warp {
  static_assert(Threads >= 1 && Threads <= 32, "a logical warp has 1 to 32 threads");
  static constexpr int Size = Threads;
  static constexpr unsigned Span = 1u << cub::Log2<Threads>::VALUE;

  static int rank() { return primitive::threadRank() % Span; }
  static unsigned first() { return Span == 32 ? 0 : primitive::threadRank() % 32 / Span * Span; }
  static unsigned mask() { return ~0u >> (32 - Threads) << first(); }
  static void sync() { primitive::warpSync(mask()); }
  static unsigned ballot(bool Predicate) { return primitive::ballot(mask(), Predicate) >> first(); }

  template <class T> static T from(const T &Value, unsigned Rank, unsigned Mask = mask()) {
    return warp::shuffle(Mask, Value, warp::laneAt(Rank, Span));
  }
  // Past either end, a thread gets its own value.
  template <class T> static T fromAbove(const T &Value, unsigned Distance) {
    return warp::shuffle(mask(), Value,
                         Span == Threads ? warp::laneAbove(Distance, Span)
                                         : inRange(rank() + Distance));
  }
  template <class T> static T fromBelow(const T &Value, unsigned Distance) {
    return warp::shuffle(mask(), Value, warp::laneBelow(Distance, Span));
  }

private:
  static unsigned inRange(unsigned Rank) { return first() + (Rank < Threads ? Rank : rank()); }
};

// Shared memory for Count items of any one of the types. It runs no constructor, so that it can be
// a member of a union.
template <int Count, class... Types> struct Slots {
  alignas(Types...) unsigned char Bytes[Count * sizeof(std::aligned_union_t<1, Types...>)];
  template <class T> T &at(int Index) { return reinterpret_cast<T *>(Bytes)[Index]; }
};

struct NoStorage {};

// What a collective uses when it is constructed without storage.
template <class Storage> Storage &privateStorage() { return *sharedStorage<Storage>(); }

// Where a thread's I-th item sits in a tile, in each arrangement.
template <int Items> struct Blocked {
  static int index(int Rank, int I) { return Rank * Items + I; }
};
template <int Threads> struct Striped {
  static int index(int Rank, int I) { return I * Threads + Rank; }
};
template <int Items, int Lanes = 32> struct WarpStriped {
  static int index(int Rank, int I) { return (Rank / Lanes * Items + I) * Lanes + Rank % Lanes; }
};

// Lets one template take either an item or an array of them.
template <class T> constexpr int ItemCount = std::is_array_v<T> ? std::extent_v<T> : 1;
template <class T> auto &item(T &Items, [[maybe_unused]] int Index) {
  if constexpr (std::is_array_v<T>)
    return Items[Index];
  else
    return Items;
}

} // namespace unwarp::collective

#endif
