// CUB's names for lanes, shuffles and bit fields.
#ifndef UNWARP_CUB_UTIL_PTX_CUH
#define UNWARP_CUB_UTIL_PTX_CUH

#include <unwarp/cub/group.h>
#include <unwarp/device.h>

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
inline int CTA_SYNC_AND(int Predicate) { return __syncthreads_and(Predicate); }
inline int CTA_SYNC_OR(int Predicate) { return __syncthreads_or(Predicate); }
inline int WARP_ANY(int Predicate, unsigned Mask) { return __any_sync(Mask, Predicate); }
inline int WARP_ALL(int Predicate, unsigned Mask) { return __all_sync(Mask, Predicate); }
inline int WARP_BALLOT(int Predicate, unsigned Mask) { return __ballot_sync(Mask, Predicate); }
inline void ThreadTrap() { __trap(); }

// The lanes whose label has the same low bits.
template <int Bits> unsigned MatchAny(unsigned Label) {
  return __match_any_sync(~0u, Label << (32 - Bits));
}

template <int Threads> unsigned WarpMask(unsigned LogicalWarp) {
  return ~0u >> (32 - Threads) << (PowerOfTwo<Threads>::VALUE ? LogicalWarp * Threads % 32 : 0);
}

template <class Word> unsigned BFE(Word Source, unsigned First, unsigned Bits) {
  return static_cast<unsigned>(Source >> First & ((1ull << Bits) - 1));
}

inline void BFI(unsigned &Result, unsigned Target, unsigned Field, unsigned First, unsigned Bits) {
  const unsigned Mask = static_cast<unsigned>(((1ull << Bits) - 1) << First);
  Result = (Target & ~Mask) | (Field << First & Mask);
}

inline unsigned IADD3(unsigned A, unsigned B, unsigned C) { return A + B + C; }
inline unsigned SHL_ADD(unsigned X, unsigned Shift, unsigned Addend) {
  return (X << Shift) + Addend;
}
inline unsigned SHR_ADD(unsigned X, unsigned Shift, unsigned Addend) {
  return (X >> Shift) + Addend;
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
