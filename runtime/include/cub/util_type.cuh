// CUB's small vocabulary types.
#ifndef UNWARP_CUB_UTIL_TYPE_CUH
#define UNWARP_CUB_UTIL_TYPE_CUH

#include "version.cuh"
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

struct NullType {
  NullType() = default;
  template <class T> explicit NullType(const T &) {}
  template <class T> NullType &operator=(const T &) { return *this; }
  bool operator==(const NullType &) const { return true; }
  bool operator!=(const NullType &) const { return false; }
};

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

// Programs specialize these four for number types of their own.
template <class T> struct FpLimits {
  static T Max() { return (::cuda::std::numeric_limits<T>::max)(); }
  static T Lowest() { return ::cuda::std::numeric_limits<T>::lowest(); }
};

enum Category { NOT_A_NUMBER, SIGNED_INTEGER, UNSIGNED_INTEGER, FLOATING_POINT };

template <Category Kind, bool IsPrimitive, bool IsNull, class Word, class T> struct BaseTraits {
  using UnsignedBits = Word;
  static constexpr Category CATEGORY = Kind;
  enum { PRIMITIVE = IsPrimitive, NULL_TYPE = IsNull };

  static T Max() { return FpLimits<T>::Max(); }
  static T Lowest() { return FpLimits<T>::Lowest(); }

  // From a number's bits to an integer that sorts as it does, and back.
  static Word TwiddleIn(Word Bits) { return Bits ^ flipped(Bits & sign()); }
  static Word TwiddleOut(Word Bits) { return Bits ^ flipped(~Bits & sign()); }

private:
  static Word sign() { return Word(1) << (8 * sizeof(Word) - 1); }
  static Word flipped(bool Negative) {
    if (Kind == FLOATING_POINT && Negative)
      return Word(~Word(0));
    return Kind == UNSIGNED_INTEGER ? 0 : sign();
  }
};

template <class T>
struct NumericTraits : BaseTraits<!::cuda::std::numeric_limits<T>::is_specialized ? NOT_A_NUMBER
                                  : !std::is_integral_v<T>                        ? FLOATING_POINT
                                  : std::is_signed_v<T> ? SIGNED_INTEGER
                                                        : UNSIGNED_INTEGER,
                                  ::cuda::std::numeric_limits<T>::is_specialized,
                                  std::is_same_v<T, NullType>, unwarp::WordFor<T>, T> {};

template <class T> struct Traits : NumericTraits<std::remove_cv_t<T>> {};

} // namespace cub

#endif
