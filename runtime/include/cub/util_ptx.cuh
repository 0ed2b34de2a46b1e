// CUB's names for lanes, shuffles and bit fields.
#ifndef UNWARP_CUB_UTIL_PTX_CUH
#define UNWARP_CUB_UTIL_PTX_CUH

#include <unwarp/cub/group.h>

namespace cub {

inline unsigned LaneId() { return unwarp::primitive::threadRank() % 32; }
inline unsigned WarpId() { return unwarp::primitive::threadRank() / 32; }
inline unsigned LaneMaskLt() { return (1u << LaneId()) - 1; }
inline unsigned LaneMaskLe() { return (2u << LaneId()) - 1; }
inline unsigned LaneMaskGt() { return ~LaneMaskLe(); }
inline unsigned LaneMaskGe() { return ~LaneMaskLt(); }
inline int RowMajorTid(int, int, int) { return unwarp::primitive::threadRank(); }
inline void CTA_SYNC() { unwarp::primitive::barrier(); }
inline void WARP_SYNC(unsigned Mask) { unwarp::primitive::warpSync(Mask); }

template <int Threads> unsigned WarpMask(unsigned LogicalWarp) {
  return ~0u >> (32 - Threads) << (PowerOfTwo<Threads>::VALUE ? LogicalWarp * Threads % 32 : 0);
}

template <class Word> unsigned BFE(Word Source, unsigned First, unsigned Bits) {
  return static_cast<unsigned>(Source >> First & ((1ull << Bits) - 1));
}

template <int Threads, class T> T ShuffleIndex(T Input, int Source, unsigned Mask) {
  return unwarp::collective::Warp<Threads>::from(Input, Source, Mask);
}

template <int Threads, class T> T ShuffleUp(T Input, int Distance, int First, unsigned Mask) {
  const int Rank = unwarp::collective::Warp<Threads>::rank();
  return ShuffleIndex<Threads>(Input, Rank - Distance >= First ? Rank - Distance : Rank, Mask);
}

template <int Threads, class T> T ShuffleDown(T Input, int Distance, int Last, unsigned Mask) {
  const int Rank = unwarp::collective::Warp<Threads>::rank();
  return ShuffleIndex<Threads>(Input, Rank + Distance <= Last ? Rank + Distance : Rank, Mask);
}

} // namespace cub

#endif
