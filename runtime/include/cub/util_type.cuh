// CUB's small vocabulary types.
#ifndef UNWARP_CUB_UTIL_TYPE_CUH
#define UNWARP_CUB_UTIL_TYPE_CUH

#include <cub/version.cuh>
#include <cuda_runtime.h>
#include <iterator>
#include <type_traits>
#include <unwarp/libcu/std.h>
#include <unwarp/word.h>

#define CUB_RUNTIME_FUNCTION
#define CUB_PTX_ARCH __CUDA_ARCH_LIST__
#define CUB_WARP_THREADS(arch) 32
#define CUB_LOG_WARP_THREADS(arch) 5
#define CUB_PTX_WARP_THREADS 32
#define CUB_PTX_LOG_WARP_THREADS 5
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_QUOTIENT_FLOOR(x, y) ((x) / (y))
#define CUB_ROUND_DOWN_NEAREST(x, y) (CUB_QUOTIENT_FLOOR(x, y) * (y))
#define CUB_QUOTIENT_CEILING(x, y) (((x) + (y) - 1) / (y))
#define CUB_ROUND_UP_NEAREST(x, y) (CUB_QUOTIENT_CEILING(x, y) * (y))

namespace cub {

struct NullType {};

template <int N> struct Int2Type {
  enum { VALUE = N };
};

// From before CUB could use <type_traits>.
template <bool Condition, class Then, class Else> struct If {
  using Type = std::conditional_t<Condition, Then, Else>;
};
template <class A, class B> struct Equals {
  enum { VALUE = std::is_same_v<A, B>, NEGATE = !VALUE };
};
template <class T> struct IsPointer : Int2Type<std::is_pointer_v<T>> {};
template <class T> struct RemoveQualifiers {
  using Type = std::remove_cv_t<T>;
};
template <bool Condition, class T = void> struct EnableIf {};
template <class T> struct EnableIf<true, T> {
  using Type = T;
};

// CUDA's vector of N such elements.
template <class T, int N> struct CubVector;
#define UNWARP_CUB_VECTOR(family, T, N)                                                            \
  template <> struct CubVector<T, N> : family##N {                                                 \
    using BaseType = T;                                                                            \
    using Type = family##N;                                                                        \
  };
#define UNWARP_CUB_VECTORS(family, T)                                                              \
  UNWARP_CUB_VECTOR(family, T, 1)                                                                  \
  UNWARP_CUB_VECTOR(family, T, 2) UNWARP_CUB_VECTOR(family, T, 3) UNWARP_CUB_VECTOR(family, T, 4)
UNWARP_VECTOR_FAMILIES(UNWARP_CUB_VECTORS)
UNWARP_CUB_VECTORS(char, char)
#undef UNWARP_CUB_VECTORS
#undef UNWARP_CUB_VECTOR

// The widest words in which a T can be moved.
template <class T> struct UnitWord {
  template <class Word, class Otherwise>
  using IfItFits = std::conditional_t<alignof(T) % sizeof(Word) == 0, Word, Otherwise>;
  using ShuffleWord = IfItFits<unsigned, IfItFits<unsigned short, unsigned char>>;
  using VolatileWord = IfItFits<unsigned long long, ShuffleWord>;
  using DeviceWord = IfItFits<ulonglong2, VolatileWord>;
};

// An initial value that is read only when the algorithm runs.
template <class T, class Iterator = T *> class FutureValue {
public:
  explicit FutureValue(Iterator Place) : Source(Place) {}
  operator T() const { return *Source; }

private:
  Iterator Source;
};

// Rounded up.
template <int N> struct Log2 {
  enum { VALUE = N <= 1 ? 0 : 32 - __builtin_clz(N - 1) };
};

template <int N> struct PowerOfTwo {
  enum { VALUE = (N & (N - 1)) == 0 };
};

template <class N, class D> constexpr N DivideAndRoundUp(N Numerator, D Denominator) {
  return static_cast<N>(Numerator / Denominator + (Numerator % Denominator != 0));
}

template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;
  K key;
  V value;

  KeyValuePair() = default;
  KeyValuePair(const K &TheKey, const V &TheValue) : key(TheKey), value(TheValue) {}
  template <class OtherKey, class OtherValue>
  KeyValuePair(const KeyValuePair<OtherKey, OtherValue> &Other)
      : key(Other.key), value(Other.value) {}
  bool operator==(const KeyValuePair &Other) const {
    return key == Other.key && value == Other.value;
  }
  bool operator!=(const KeyValuePair &Other) const { return !(*this == Other); }
};

template <class T> struct DoubleBuffer {
  T *d_buffers[2] = {};
  int selector = 0;

  DoubleBuffer() = default;
  DoubleBuffer(T *First, T *Second) : d_buffers{First, Second} {}
  T *Current() const { return d_buffers[selector]; }
  T *Alternate() const { return d_buffers[selector ^ 1]; }
};

// Room for a T that runs no constructor.
template <class T> struct Uninitialized {
  alignas(T) unsigned char storage[sizeof(T)];
  T &Alias() { return *reinterpret_cast<T *>(storage); }
};

template <class T> struct Traits {
  using UnsignedBits = unwarp::WordFor<T>;

  static T Max() { return (::cuda::std::numeric_limits<T>::max)(); }
  static T Lowest() { return ::cuda::std::numeric_limits<T>::lowest(); }

  // From a number's bits to an integer that sorts as it does, and back.
  static UnsignedBits TwiddleIn(UnsignedBits Bits) { return Bits ^ flipped(Bits & Sign); }
  static UnsignedBits TwiddleOut(UnsignedBits Bits) { return Bits ^ flipped(~Bits & Sign); }

private:
  static constexpr UnsignedBits Sign = UnsignedBits(1) << (8 * sizeof(UnsignedBits) - 1);

  static UnsignedBits flipped(bool Negative) {
    if constexpr (std::is_integral_v<T>)
      return std::is_signed_v<T> ? Sign : 0;
    else
      return Negative ? UnsignedBits(~UnsignedBits(0)) : Sign;
  }
};
template <class T> using NumericTraits = Traits<T>;
template <class T> using FpLimits = Traits<T>;

} // namespace cub

#endif
