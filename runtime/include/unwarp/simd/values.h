// Masks, operators and conversions. A function with a vector type's name spreads a scalar over all
// lanes, or converts another vector as a GPU would.
#ifndef UNWARP_SIMD_VALUES_H
#define UNWARP_SIMD_VALUES_H

namespace unwarp::simd {
namespace {

UNWARP_SIMD Mask mask(bool Value) { return fromBits(Value ? AllBits : 0); }
UNWARP_SIMD bool any(Mask M) { return bits(M) != 0; }
UNWARP_SIMD SetBits each(Mask M) { return {bits(M)}; }
UNWARP_SIMD Mask select(Mask M, Mask IfSet, Mask Otherwise) {
  return (M & IfSet) | ((!M) & Otherwise);
}

UNWARP_SIMD Floats floats(float X) { return filled<Floats>(X, EachLane()); }
UNWARP_SIMD Ints ints(int X) { return filled<Ints>(X, EachLane()); }
UNWARP_SIMD Uints uints(unsigned X) { return filled<Uints>(X, EachLane()); }
template <class T> UNWARP_SIMD Wide<T> wide(T X) {
  const auto Half = filled<Register<T>>(X, EachOfHalf());
  return {Half, Half};
}
UNWARP_SIMD Doubles doubles(double X) { return wide(X); }
UNWARP_SIMD Longs longs(long X) { return wide(X); }
UNWARP_SIMD Ulongs ulongs(unsigned long X) { return wide(X); }

template <int... Places> UNWARP_SIMD Ints counted(Sequence<Places...>) { return Ints{Places...}; }
// The numbers of the lanes from First on.
UNWARP_SIMD Ints from(int First) { return counted(EachLane()) + First; }

// The same bits as another type.
template <class To, class From> UNWARP_SIMD To as(From X) {
  if constexpr (sizeof(From) == Bytes)
    return (To)X;
  else
    return {(decltype(To::Low))X.Low, (decltype(To::Low))X.High};
}

// One lane of an array of vectors.
template <class T> UNWARP_SIMD T get(const Vector<T> *Vectors, long Place) {
  return (T)((const Lane<T> *)Vectors)[Place];
}
template <class T> UNWARP_SIMD void put(Vector<T> *Vectors, long Place, decltype(T()) Value) {
  ((Lane<T> *)Vectors)[Place] = (Lane<T>)Value;
}

#define UNWARP_SIMD_OPERATOR(op)                                                                   \
  template <class T> UNWARP_SIMD Wide<T> operator op(Wide<T> A, Wide<T> B) {                       \
    return {A.Low op B.Low, A.High op B.High};                                                     \
  }                                                                                                \
  template <class T> UNWARP_SIMD Wide<T> operator op(Wide<T> A, decltype(T()) B) {                 \
    return {A.Low op B, A.High op B};                                                              \
  }                                                                                                \
  template <class T> UNWARP_SIMD Wide<T> operator op(decltype(T()) A, Wide<T> B) {                 \
    return {A op B.Low, A op B.High};                                                              \
  }
UNWARP_SIMD_OPERATOR(+)
UNWARP_SIMD_OPERATOR(-)
UNWARP_SIMD_OPERATOR(*)
UNWARP_SIMD_OPERATOR(/)
UNWARP_SIMD_OPERATOR(%)
UNWARP_SIMD_OPERATOR(&)
UNWARP_SIMD_OPERATOR(|)
UNWARP_SIMD_OPERATOR(^)
UNWARP_SIMD_OPERATOR(<<)
UNWARP_SIMD_OPERATOR(>>)
#undef UNWARP_SIMD_OPERATOR
template <class T> UNWARP_SIMD Wide<T> operator-(Wide<T> X) { return {-X.Low, -X.High}; }
template <class T> UNWARP_SIMD Wide<T> operator~(Wide<T> X) { return {~X.Low, ~X.High}; }

#define UNWARP_SIMD_COMPARISON(name, Kind)                                                         \
  template <class V> UNWARP_SIMD Mask name(V A, V B) { return compare<Kind>(A, B); }
UNWARP_SIMD_COMPARISON(equal, Equal)
UNWARP_SIMD_COMPARISON(notEqual, NotEqual)
UNWARP_SIMD_COMPARISON(less, Less)
UNWARP_SIMD_COMPARISON(lessEqual, LessEqual)
UNWARP_SIMD_COMPARISON(greater, Greater)
UNWARP_SIMD_COMPARISON(greaterEqual, GreaterEqual)
#undef UNWARP_SIMD_COMPARISON

// Both give B unless the comparison holds, as with a NaN. So do x86's instructions, which g++ does
// not choose by itself.
template <class V> UNWARP_SIMD V min(V A, V B) {
  if constexpr (sizeof(V) == Bytes)
    return A < B ? A : B;
  else
    return {min(A.Low, B.Low), min(A.High, B.High)};
}
template <class V> UNWARP_SIMD V max(V A, V B) {
  if constexpr (sizeof(V) == Bytes)
    return A > B ? A : B;
  else
    return {max(A.Low, B.Low), max(A.High, B.High)};
}

// Of the lanes from Lane on, those below Last, and those from First up to Last.
UNWARP_SIMD Mask below(int Lane, int Last) { return less(from(0), ints(Last - Lane)); }
UNWARP_SIMD Mask between(int Lane, int First, int Last) {
  return below(Lane, Last) & !below(Lane, First);
}

// Between integers.

UNWARP_SIMD Ints ints(Uints X) { return (Ints)X; }
UNWARP_SIMD Uints uints(Ints X) { return (Uints)X; }
template <class T> UNWARP_SIMD Ints ints(Wide<T> X) { return (Ints)lowWords(X, EachLane()); }
template <class T> UNWARP_SIMD Uints uints(Wide<T> X) { return lowWords(X, EachLane()); }
UNWARP_SIMD Longs longs(Ints X) { return widened(X); }
UNWARP_SIMD Longs longs(Uints X) { return widened(X); }
UNWARP_SIMD Longs longs(Ulongs X) { return as<Longs>(X); }
UNWARP_SIMD Ulongs ulongs(Ints X) { return as<Ulongs>(widened(X)); }
UNWARP_SIMD Ulongs ulongs(Uints X) { return as<Ulongs>(widened(X)); }
UNWARP_SIMD Ulongs ulongs(Longs X) { return as<Ulongs>(X); }

// The low bits of each lane, as a narrow T.
template <class T> UNWARP_SIMD Vector<T> narrowed(Vector<T> X) {
  constexpr int Unused = 32 - 8 * sizeof(T);
  if constexpr (gpu::detail::IsSigned<T>)
    return (Ints)((Uints)X << Unused) >> Unused;
  else
    return X & ~0U >> Unused;
}

// To reals.

template <class T> UNWARP_SIMD Doubles doubles(Wide<T> X) {
  return {__builtin_convertvector(X.Low, Register<double>),
          __builtin_convertvector(X.High, Register<double>)};
}
UNWARP_SIMD Doubles doubles(Uints X) { return doubles((Ints)(X ^ 1U << 31)) + 0x1p31; }
UNWARP_SIMD Floats floats(Ints X) { return __builtin_convertvector(X, Floats); }
UNWARP_SIMD Floats floats(Uints X) { return __builtin_convertvector(X, Floats); }
// A detour through double would round twice.
template <class T> UNWARP_SIMD Floats floats(Wide<T> X) {
  using Half = Register<float, Bytes / 2>;
  const Half Both[] = {__builtin_convertvector(X.Low, Half), __builtin_convertvector(X.High, Half)};
  return (Floats)loadWords(Both);
}

// From reals, as gpu::toInteger does.

UNWARP_SIMD Ints ints(Floats X) {
  const Ints Clamped = select(greaterEqual(X, floats(0x1p31f)), ints(__INT_MAX__), truncated(X));
  return select(equal(X, X), Clamped, Ints{});
}
UNWARP_SIMD Ints ints(Doubles X) {
  return truncated(min(max(X, doubles(-0x1p31)), doubles(0x1p31 - 1)));
}
UNWARP_SIMD Uints uints(Floats X) {
  const Mask Large = greaterEqual(X, floats(0x1p31f));
  const Ints Low = truncated(select(Large, X - 0x1p31f, max(X, Floats{})));
  return select(greaterEqual(X, floats(0x1p32f)), ~Uints{},
                select(Large, (Uints)Low | 1U << 31, (Uints)Low));
}
UNWARP_SIMD Uints uints(Doubles X) {
  const Doubles Clamped = min(max(X, Doubles{}), doubles(0x1p32 - 1));
  const Doubles Whole{rounded<TowardZero>(Clamped.Low), rounded<TowardZero>(Clamped.High)};
  return select(equal(X, X), (Uints)truncated(Whole - 0x1p31), Uints{}) ^ 1U << 31;
}
template <class T> UNWARP_SIMD Wide<T> saturated(Doubles X) {
  constexpr bool Signed = gpu::detail::IsSigned<T>;
  constexpr T TopBit = T(1UL << 63);
  const Mask TooLarge = greaterEqual(X, doubles(Signed ? 0x1p63 : 0x1p64));
  const Doubles Safe = select(TooLarge, Doubles{}, max(X, doubles(Signed ? -0x1p63 : 0)));
  const Wide<T> InRange{__builtin_convertvector(Safe.Low, Register<T>),
                        __builtin_convertvector(Safe.High, Register<T>)};
  return select(equal(X, X), select(TooLarge, wide(Signed ? ~TopBit : ~T()), InRange),
                wide(TopBit));
}
UNWARP_SIMD Longs longs(Doubles X) { return saturated<long>(X); }
UNWARP_SIMD Ulongs ulongs(Doubles X) { return saturated<unsigned long>(X); }
UNWARP_SIMD Longs longs(Floats X) { return longs(doubles(X)); }
UNWARP_SIMD Ulongs ulongs(Floats X) { return ulongs(doubles(X)); }

} // namespace
} // namespace unwarp::simd

#endif
