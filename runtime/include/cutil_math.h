// The old SDK's arithmetic on vectors of two to four floats, ints and unsigned ints.
#ifndef CUTIL_MATH_H
#define CUTIL_MATH_H

#include <cuda_runtime.h>
#include <math.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#ifndef __CUDACC__
inline int min(int A, int B) { return A < B ? A : B; }
inline int max(int A, int B) { return A > B ? A : B; }
inline float rsqrtf(float Value) { return 1.0f / sqrtf(Value); }
#endif

// A vector of type V whose component c is f(c, ...).
#define UNWARP_EACH2(V, f, ...)                                                                    \
  V { f(x, __VA_ARGS__), f(y, __VA_ARGS__) }
#define UNWARP_EACH3(V, f, ...)                                                                    \
  V { f(x, __VA_ARGS__), f(y, __VA_ARGS__), f(z, __VA_ARGS__) }
#define UNWARP_EACH4(V, f, ...)                                                                    \
  V { f(x, __VA_ARGS__), f(y, __VA_ARGS__), f(z, __VA_ARGS__), f(w, __VA_ARGS__) }
#define UNWARP_SAME(c, value) value
#define UNWARP_INFIX(c, op) A.c op B.c
#define UNWARP_OF_ONE(c, f) f(A.c)
#define UNWARP_OF_TWO(c, f) f(A.c, B.c)
#define UNWARP_PICK(c, op) (A.c op B.c ? A.c : B.c)

#define UNWARP_OPERATOR(T, n, op)                                                                  \
  inline T##n operator op(T##n A, T##n B) { return UNWARP_EACH##n(T##n, UNWARP_INFIX, op); }       \
  inline T##n operator op(T##n A, T B) { return A op make_##T##n(B); }                             \
  inline T##n operator op(T A, T##n B) { return make_##T##n(A) op B; }                             \
  inline void operator op## = (T##n & A, T##n B) { A = A op B; }                                   \
  inline void operator op## = (T##n & A, T B) { A = A op B; }

#define UNWARP_ARITHMETIC(T, n, least, most)                                                       \
  inline T##n make_##T##n(T Value) { return UNWARP_EACH##n(T##n, UNWARP_SAME, Value); }            \
  UNWARP_OPERATOR(T, n, +)                                                                         \
  UNWARP_OPERATOR(T, n, -)                                                                         \
  UNWARP_OPERATOR(T, n, *)                                                                         \
  UNWARP_OPERATOR(T, n, /)                                                                         \
  inline T##n operator-(T##n A) { return UNWARP_EACH##n(T##n, UNWARP_OF_ONE, -); }                 \
  inline T##n clamp(T##n Value, T##n Low, T##n High) { return most(Low, least(Value, High)); }     \
  inline T##n clamp(T##n Value, T Low, T High) {                                                   \
    return clamp(Value, make_##T##n(Low), make_##T##n(High));                                      \
  }

#define UNWARP_INTEGER_VECTOR(T, n)                                                                \
  inline T##n min(T##n A, T##n B) { return UNWARP_EACH##n(T##n, UNWARP_PICK, <); }                 \
  inline T##n max(T##n A, T##n B) { return UNWARP_EACH##n(T##n, UNWARP_PICK, >); }                 \
  UNWARP_ARITHMETIC(T, n, min, max)

#define UNWARP_CONVERSION(To, From, n)                                                             \
  inline To##n make_##To##n(From##n A) { return UNWARP_EACH##n(To##n, UNWARP_OF_ONE, To); }

#define UNWARP_FLOAT_MAP(n, name, scalar)                                                          \
  inline float##n name(float##n A) { return UNWARP_EACH##n(float##n, UNWARP_OF_ONE, scalar); }

#define UNWARP_FLOAT_PAIRS(n, name)                                                                \
  inline float##n name(float##n A, float##n B) {                                                   \
    return UNWARP_EACH##n(float##n, UNWARP_OF_TWO, name);                                          \
  }

#define UNWARP_VECTORS_OF(n)                                                                       \
  UNWARP_FLOAT_PAIRS(n, fminf)                                                                     \
  UNWARP_FLOAT_PAIRS(n, fmaxf)                                                                     \
  UNWARP_FLOAT_PAIRS(n, fmodf)                                                                     \
  UNWARP_FLOAT_MAP(n, floor, floorf)                                                               \
  UNWARP_FLOAT_MAP(n, floorf, floorf)                                                              \
  UNWARP_FLOAT_MAP(n, fracf, fracf)                                                                \
  UNWARP_FLOAT_MAP(n, fabs, fabsf)                                                                 \
  UNWARP_ARITHMETIC(float, n, fminf, fmaxf)                                                        \
  UNWARP_INTEGER_VECTOR(int, n)                                                                    \
  UNWARP_INTEGER_VECTOR(uint, n)                                                                   \
  UNWARP_CONVERSION(float, int, n)                                                                 \
  UNWARP_CONVERSION(float, uint, n)                                                                \
  UNWARP_CONVERSION(int, float, n)                                                                 \
  UNWARP_CONVERSION(int, uint, n)                                                                  \
  UNWARP_CONVERSION(uint, int, n)                                                                  \
  inline int##n abs(int##n A) { return max(A, -A); }                                               \
  inline float##n lerp(float##n A, float##n B, float Share) { return A + Share * (B - A); }        \
  inline float length(float##n A) { return sqrtf(dot(A, A)); }                                     \
  inline float##n normalize(float##n A) { return A * rsqrtf(dot(A, A)); }

#define UNWARP_ACROSS_SIZES(T)                                                                     \
  inline T##2 make_##T##2(T##3 A) { return {A.x, A.y}; }                                           \
  inline T##3 make_##T##3(T##2 A, T Last = 0) { return {A.x, A.y, Last}; }                         \
  inline T##3 make_##T##3(T##4 A) { return {A.x, A.y, A.z}; }                                      \
  inline T##4 make_##T##4(T##3 A, T Last = 0) { return {A.x, A.y, A.z, Last}; }                    \
  inline T dot(T##2 A, T##2 B) { return A.x * B.x + A.y * B.y; }                                   \
  inline T dot(T##3 A, T##3 B) { return A.x * B.x + A.y * B.y + A.z * B.z; }                       \
  inline T dot(T##4 A, T##4 B) { return A.x * B.x + A.y * B.y + A.z * B.z + A.w * B.w; }           \
  inline T clamp(T Value, T Low, T High) { return Value > High ? High : Value > Low ? Value : Low; }

inline float fracf(float Value) { return Value - floorf(Value); }
// C++20's <math.h> has one of its own.
#ifndef __cpp_lib_interpolate
inline float lerp(float A, float B, float Share) { return A + Share * (B - A); }
#endif

UNWARP_ACROSS_SIZES(float)
UNWARP_ACROSS_SIZES(int)
UNWARP_ACROSS_SIZES(uint)
UNWARP_VECTORS_OF(2)
UNWARP_VECTORS_OF(3)
UNWARP_VECTORS_OF(4)

inline float3 cross(float3 A, float3 B) {
  return {A.y * B.z - A.z * B.y, A.z * B.x - A.x * B.z, A.x * B.y - A.y * B.x};
}

inline float3 reflect(float3 Ray, float3 Normal) { return Ray - 2 * dot(Normal, Ray) * Normal; }

#undef UNWARP_ACROSS_SIZES
#undef UNWARP_VECTORS_OF
#undef UNWARP_FLOAT_PAIRS
#undef UNWARP_FLOAT_MAP
#undef UNWARP_CONVERSION
#undef UNWARP_INTEGER_VECTOR
#undef UNWARP_ARITHMETIC
#undef UNWARP_OPERATOR
#undef UNWARP_PICK
#undef UNWARP_OF_TWO
#undef UNWARP_OF_ONE
#undef UNWARP_INFIX
#undef UNWARP_SAME
#undef UNWARP_EACH4
#undef UNWARP_EACH3
#undef UNWARP_EACH2

#endif
