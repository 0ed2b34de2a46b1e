// Names that CUDA 13 removed from CUB. A program's own versions of them come first.
#pragma once

#include <cub/thread/thread_operators.cuh>
#include <cub/thread/thread_reduce.cuh>
#include <cub/util_ptx.cuh>

#ifndef CUB_MAX
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#endif
#ifndef CUB_MIN
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#endif
#define CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define CUB_ROUND_DOWN_NEAREST(x, y) (CUB_QUOTIENT_FLOOR(x, y) * (y))
#define CUB_QUOTIENT_CEILING(x, y) (((x) + (y) - 1) / (y))
#define CUB_ROUND_UP_NEAREST(x, y) (CUB_QUOTIENT_CEILING(x, y) * (y))

CUB_NAMESPACE_BEGIN
namespace removed {

using Sum = ::cuda::std::plus<>;
using Difference = ::cuda::std::minus<>;
using Division = ::cuda::std::divides<>;
using Equality = ::cuda::std::equal_to<>;
using Inequality = ::cuda::std::not_equal_to<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;

template <int N> struct Int2Type {
  enum { VALUE = N };
};

template <bool Condition, class Then, class Else> struct If {
  using Type = ::cuda::std::conditional_t<Condition, Then, Else>;
};
template <class A, class B> struct Equals {
  enum { VALUE = ::cuda::std::is_same_v<A, B>, NEGATE = !VALUE };
};
template <class T> struct IsPointer : Int2Type<::cuda::std::is_pointer_v<T>> {};
template <class T> struct RemoveQualifiers {
  using Type = ::cuda::std::remove_cv_t<T>;
};
template <bool Condition, class T = void> struct EnableIf {};
template <class T> struct EnableIf<true, T> {
  using Type = T;
};

template <class N, class D>
__host__ __device__ constexpr N DivideAndRoundUp(N Numerator, D Denominator) {
  return static_cast<N>(Numerator / Denominator + (Numerator % Denominator != 0));
}

__device__ inline unsigned LaneId() { return ::unwarp::primitive::threadRank() % 32; }
__device__ inline unsigned WarpId() { return ::unwarp::primitive::threadRank() / 32; }
__device__ inline unsigned LaneMaskLt() { return (1u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskLe() { return (2u << LaneId()) - 1; }
__device__ inline unsigned LaneMaskGt() { return ~LaneMaskLe(); }
__device__ inline unsigned LaneMaskGe() { return ~LaneMaskLt(); }
__device__ inline void CTA_SYNC() { __syncthreads(); }
__device__ inline int CTA_SYNC_AND(int Holds) { return __syncthreads_and(Holds); }
__device__ inline int CTA_SYNC_OR(int Holds) { return __syncthreads_or(Holds); }
__device__ inline void WARP_SYNC(unsigned Mask) { __syncwarp(Mask); }
__device__ inline int WARP_ANY(int Holds, unsigned Mask) { return __any_sync(Mask, Holds); }
__device__ inline int WARP_ALL(int Holds, unsigned Mask) { return __all_sync(Mask, Holds); }
__device__ inline int WARP_BALLOT(int Holds, unsigned Mask) { return __ballot_sync(Mask, Holds); }
__device__ inline void ThreadTrap() { __trap(); }

__device__ inline void BFI(unsigned &Result, unsigned Target, unsigned Field, unsigned First,
                           unsigned Bits) {
  const unsigned Mask = static_cast<unsigned>(((1ull << Bits) - 1) << First);
  Result = (Target & ~Mask) | (Field << First & Mask);
}
__device__ inline unsigned IADD3(unsigned A, unsigned B, unsigned C) { return A + B + C; }
__device__ inline unsigned SHL_ADD(unsigned X, unsigned Shift, unsigned Addend) {
  return (X << Shift) + Addend;
}
__device__ inline unsigned SHR_ADD(unsigned X, unsigned Shift, unsigned Addend) {
  return (X >> Shift) + Addend;
}

// Programs specialize this for number types of their own.
template <class T> struct FpLimits {
  __host__ __device__ static T Max() { return (::cuda::std::numeric_limits<T>::max)(); }
  __host__ __device__ static T Lowest() { return ::cuda::std::numeric_limits<T>::lowest(); }
};

namespace internal {
using CUB_NS_QUALIFIER::ThreadReduce;
} // namespace internal

} // namespace removed
using namespace removed;
CUB_NAMESPACE_END
