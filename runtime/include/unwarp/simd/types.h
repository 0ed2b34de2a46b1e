// A vector holds one value for each of `Width` lanes. Integers narrower than `int` are held as
// `int`, and pointers as `unsigned long`. The header of each instruction set defines
// UNWARP_SIMD_BYTES, includes this one, and supplies what the compilers' vector types lack:
//
//   masks        Mask with & | ^ !, bits, fromBits, compare, select
//   conversions  widened, doubles from Floats and Ints, floats from Doubles, truncated, decodeHalf
//   arithmetic   squareRoot, rounded, fused, rsqrt, dotOfShorts
//   permutations lookUp, of 32 words; pick, of two vectors, if those are wider than 16 bytes
//   memory       loadWords, storeWords, gatherWords, loadNarrow, storeNarrow, withPiece
//
// It ends by including operations.h, which has what generated code calls.
#ifndef UNWARP_SIMD_TYPES_H
#define UNWARP_SIMD_TYPES_H

#include <unwarp/arithmetic.h>
#include <unwarp/target.h>

#define UNWARP_SIMD UNWARP_KERNEL_TARGET UNWARP_INLINE __attribute__((artificial))
#define UNWARP_SIMD_CALLED UNWARP_KERNEL_TARGET UNWARP_OUT_OF_LINE __attribute__((unused))

// Files may be built for different CPUs, so nothing here is shared between them.
namespace unwarp::simd {
namespace {

constexpr int Bytes = UNWARP_SIMD_BYTES, Width = Bytes / 4;
constexpr unsigned AllBits = (1U << Width) - 1;

template <class T, int Size = Bytes> struct RegisterOf {
  typedef T Type __attribute__((vector_size(Size)));
  typedef T InMemory __attribute__((vector_size(Size), aligned(1), may_alias));
};
template <class T, int Size = Bytes> using Register = typename RegisterOf<T, Size>::Type;

// Compilers handle vectors that are wider than a register badly.
template <class T> struct Wide {
  Register<T> Low, High;
};

using Floats = Register<float>;
using Ints = Register<int>;
using Uints = Register<unsigned>;
using Doubles = Wide<double>;
using Longs = Wide<long>;
using Ulongs = Wide<unsigned long>;

template <class T> struct Held {
  using Lane = typename gpu::detail::Integer<4, gpu::detail::IsSigned<T>>::Type;
  using Vector = Register<Lane>;
};
template <class T, class V> struct HeldAs {
  using Lane = T;
  using Vector = V;
};
template <> struct Held<float> : HeldAs<float, Floats> {};
template <> struct Held<double> : HeldAs<double, Doubles> {};
template <> struct Held<long> : HeldAs<long, Longs> {};
template <> struct Held<unsigned long> : HeldAs<unsigned long, Ulongs> {};
template <class T> struct Held<T *> : Held<unsigned long> {};
template <class T> using Vector = typename Held<T>::Vector;
template <class T> using Lane = typename Held<T>::Lane;

template <int... Places> struct Sequence {};
template <int Count, int... Places> struct Counting : Counting<Count - 1, Count - 1, Places...> {};
template <int... Places> struct Counting<0, Places...> {
  using Type = Sequence<Places...>;
};
using EachLane = Counting<Width>::Type;
using EachOfHalf = Counting<Width / 2>::Type;

enum Comparison { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };
// As x86 encodes them.
enum Rounding { ToNearest, Downward, Upward, TowardZero };

template <class V, class T, int... Places> UNWARP_SIMD V filled(T Value, Sequence<Places...>) {
  return V{(void(Places), Value)...};
}

// The words of A and then of B are numbered from 0.
template <int... Places> UNWARP_SIMD Uints permute(Uints A, Uints B) {
#ifdef __clang__
  return __builtin_shufflevector(A, B, Places...);
#else
  return __builtin_shuffle(A, B, Uints{Places...});
#endif
}

// The lower half of each value.
template <class T, int... Places> UNWARP_SIMD Uints lowWords(Wide<T> X, Sequence<Places...>) {
  return permute<2 * Places...>((Uints)X.Low, (Uints)X.High);
}

UNWARP_SIMD Uints loadWords(const void *Address) {
  return *static_cast<const RegisterOf<unsigned>::InMemory *>(Address);
}
UNWARP_SIMD void storeWords(void *Address, Uints Words) {
  *static_cast<RegisterOf<unsigned>::InMemory *>(Address) = Words;
}

// The places of a mask's bits, upwards.
struct SetBits {
  unsigned Left;

  UNWARP_INLINE SetBits begin() const { return *this; }
  UNWARP_INLINE int end() const { return 0; }
  UNWARP_INLINE bool operator!=(int) const { return Left != 0; }
  UNWARP_INLINE int operator*() const { return __builtin_ctz(Left); }
  UNWARP_INLINE void operator++() { Left &= Left - 1; }
};

} // namespace
} // namespace unwarp::simd

#endif
