// From a generator's words to real variates. How many words each variate uses, and
// how, is part of the sequence that a seed gives.
#ifndef UNWARP_CURAND_DISTRIBUTIONS_H
#define UNWARP_CURAND_DISTRIBUTIONS_H

#include <cuda_runtime.h>
#include <curand_mtgp32_kernel.h>
#include <math.h>
#include <unwarp/curand/mrg32k3a.h>
#include <unwarp/curand/philox.h>
#include <unwarp/curand/sobol.h>
#include <unwarp/curand/xorwow.h>
#include <unwarp/math/special.h>

namespace unwarp::random {

// All of these are in (0, 1].
inline float toFloat(unsigned Word) { return Word * (1 / 0x1p32f) + (1 / 0x1p33f); }
inline float toFloat(unsigned long long Word) { return toFloat(static_cast<unsigned>(Word >> 32)); }
inline double toDouble(unsigned Word) { return Word * (1 / 0x1p32) + (1 / 0x1p32); }
inline double toDouble(unsigned long long Word) {
  return (Word >> 11) * (1 / 0x1p53) + (1 / 0x1p54);
}
inline double toDouble(unsigned Low, unsigned High) {
  return static_cast<long long>(Low ^ static_cast<unsigned long long>(High) << 21) * (1 / 0x1p53) +
         (1 / 0x1p54);
}

// These are in (0, 1).
inline double toOpenDouble(unsigned Word) { return Word * (1 / 0x1p32) + (1 / 0x1p33); }
inline double toOpenDouble(unsigned long long Word) { return toDouble(Word); }

inline float2 boxMuller(float Radial, float Turn) {
  const float Radius = sqrtf(-2 * logf(Radial)), Angle = Turn * 6.2831855f;
  return {Radius * sinf(Angle), Radius * cosf(Angle)};
}

inline double2 boxMuller(double Radial, double Turn) {
  const double Radius = sqrt(-2 * log(Radial)), Angle = Turn * 6.283185307179586;
  return {Radius * sin(Angle), Radius * cos(Angle)};
}

// The normal quantile. The upper half is mirrored, which keeps the precision of its tail.
template <class Real, class Word> Real toNormal(Word Point) {
  const bool Upper = Point > Word(1) << (8 * sizeof(Word) - 1);
  const Word Tail = Upper ? ~Point : Point;
  Real Quantile;
  if constexpr (sizeof(Real) == sizeof(float))
    Quantile = math::normcdfinvf(toFloat(Tail));
  else
    Quantile = math::normcdfinv(toOpenDouble(Tail));
  return Upper ? -Quantile : Quantile;
}

// Some generators make normals in pairs; the others invert the distribution.
template <class State, class = void> constexpr bool MakesPairs = false;
template <class State>
constexpr bool MakesPairs<State, decltype(void(State::boxmuller_flag))> = true;

} // namespace unwarp::random

// Programs that keep a generator's words themselves call these.
#define CURAND_2POW32_INV (1 / 0x1p32f)
#define CURAND_2POW32_INV_DOUBLE (1 / 0x1p32)
#define CURAND_2POW53_INV_DOUBLE (1 / 0x1p53)
inline float _curand_uniform(unsigned Word) { return unwarp::random::toFloat(Word); }
inline double _curand_uniform_double(unsigned Word) { return unwarp::random::toDouble(Word); }
inline double _curand_uniform_double_hq(unsigned Low, unsigned High) {
  return unwarp::random::toDouble(Low, High);
}
inline float4 _curand_uniform4(uint4 Words) {
  return {_curand_uniform(Words.x), _curand_uniform(Words.y), _curand_uniform(Words.z),
          _curand_uniform(Words.w)};
}
inline float2 _curand_box_muller(unsigned Radial, unsigned Turn) {
  return unwarp::random::boxMuller(_curand_uniform(Radial), _curand_uniform(Turn));
}

template <class State> float curand_uniform(State *S) { return unwarp::random::toFloat(curand(S)); }

template <class State> double curand_uniform_double(State *S) {
  return unwarp::random::toDouble(curand(S));
}

inline double curand_uniform_double(curandStateXORWOW *S) {
  const unsigned Low = curand(S);
  return unwarp::random::toDouble(Low, curand(S));
}

inline double curand_uniform_double(curandStateMRG32k3a *S) {
  return unwarp::random::draw(*S) * 2.3283065498378288e-10;
}

inline float curand_uniform(curandStateMRG32k3a *S) {
  return static_cast<float>(curand_uniform_double(S));
}

inline float4 curand_uniform4(curandStatePhilox4_32_10 *S) {
  using unwarp::random::toFloat;
  const uint4 Words = curand4(S);
  return {toFloat(Words.x), toFloat(Words.y), toFloat(Words.z), toFloat(Words.w)};
}

inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *S) {
  const uint4 Words = curand4(S);
  return {unwarp::random::toDouble(Words.x, Words.y), unwarp::random::toDouble(Words.z, Words.w)};
}

inline double4 curand_uniform4_double(curandStatePhilox4_32_10 *S) {
  const double2 First = curand_uniform2_double(S), Second = curand_uniform2_double(S);
  return {First.x, First.y, Second.x, Second.y};
}

template <class State> float2 curand_normal2(State *S) {
  const float Radial = curand_uniform(S);
  return unwarp::random::boxMuller(Radial, curand_uniform(S));
}

template <class State> double2 curand_normal2_double(State *S) {
  const double Radial = curand_uniform_double(S);
  return unwarp::random::boxMuller(Radial, curand_uniform_double(S));
}

inline double2 curand_normal2_double(curandStatePhilox4_32_10 *S) {
  const double2 Uniform = curand_uniform2_double(S);
  return unwarp::random::boxMuller(Uniform.x, Uniform.y);
}

inline float4 curand_normal4(curandStatePhilox4_32_10 *S) {
  const float4 Uniform = curand_uniform4(S);
  const float2 First = unwarp::random::boxMuller(Uniform.x, Uniform.y);
  const float2 Second = unwarp::random::boxMuller(Uniform.z, Uniform.w);
  return {First.x, First.y, Second.x, Second.y};
}

inline double4 curand_normal4_double(curandStatePhilox4_32_10 *S) {
  const double2 First = curand_normal2_double(S), Second = curand_normal2_double(S);
  return {First.x, First.y, Second.x, Second.y};
}

template <class State> float2 curand_log_normal2(State *S, float Mean, float Deviation) {
  const float2 Pair = curand_normal2(S);
  return {expf(Mean + Deviation * Pair.x), expf(Mean + Deviation * Pair.y)};
}

template <class State> double2 curand_log_normal2_double(State *S, double Mean, double Deviation) {
  const double2 Pair = curand_normal2_double(S);
  return {exp(Mean + Deviation * Pair.x), exp(Mean + Deviation * Pair.y)};
}

inline float4 curand_log_normal4(curandStatePhilox4_32_10 *S, float Mean, float Deviation) {
  const float2 First = curand_log_normal2(S, Mean, Deviation);
  const float2 Second = curand_log_normal2(S, Mean, Deviation);
  return {First.x, First.y, Second.x, Second.y};
}

namespace unwarp::random {

enum SpareKind { NoSpare, SpareNormal, SpareLogNormal };

// The second of a pair is kept for the next call of the same kind.
template <class Real, class Function>
Real oneOfPair(int &Kept, Real &Spare, SpareKind Kind, Function MakePair) {
  Real Result = Spare;
  if (Kept != Kind) {
    const auto Pair = MakePair();
    Result = Pair.x;
    Spare = Pair.y;
  }
  Kept = Kept == Kind ? NoSpare : Kind;
  return Result;
}

} // namespace unwarp::random

#define UNWARP_NORMALS(Real, suffix, exponential)                                                  \
  template <class State> Real curand_normal##suffix(State *S) {                                    \
    using namespace unwarp::random;                                                                \
    if constexpr (MakesPairs<State>)                                                               \
      return oneOfPair(S->boxmuller_flag##suffix, S->boxmuller_extra##suffix, SpareNormal,         \
                       [S] { return curand_normal2##suffix(S); });                                 \
    else                                                                                           \
      return toNormal<Real>(curand(S));                                                            \
  }                                                                                                \
  template <class State> Real curand_log_normal##suffix(State *S, Real Mean, Real Deviation) {     \
    using namespace unwarp::random;                                                                \
    if constexpr (MakesPairs<State>)                                                               \
      return oneOfPair(S->boxmuller_flag##suffix, S->boxmuller_extra##suffix, SpareLogNormal,      \
                       [=] { return curand_log_normal2##suffix(S, Mean, Deviation); });            \
    else                                                                                           \
      return exponential(Mean + Deviation * curand_normal##suffix(S));                             \
  }
UNWARP_NORMALS(float, , expf)
UNWARP_NORMALS(double, _double, exp)
#undef UNWARP_NORMALS

#endif
