// The approximate intrinsics, the inverse and scaled functions, and the rare arguments that leave
// the vector code, each within its documented bound.
// RUN: %unwarp -Ofc=mid %s -o %t && %t | FileCheck %s --implicit-check-not=EXCEEDED
#include <cstdio>

constexpr int Count = 4096;
using Wide = long double;

template <class T, class Function> __global__ void apply(T *Values, Function Evaluate) {
  T &Own = Values[blockIdx.x * blockDim.x + threadIdx.x];
  Own = Evaluate(Own);
}

template <class T> Wide ulp(Wide Y) {
  const T Size = fabs(T(Y));
  return nextafter(Size, T(INFINITY)) - Size;
}

// Excess(x, y) is the error of y as a fraction of the bound.
template <class T, class Function, class Measure>
void check(const char *Label, T Low, T High, Function Evaluate, Measure Excess) {
  const auto At = [&](int I) { return Low + (High - Low) * T(I) / (Count - 1); };
  T *Values;
  cudaMallocManaged(&Values, Count * sizeof(T));
  for (int I = 0; I < Count; ++I)
    Values[I] = At(I);
  apply<<<Count / 256, 256>>>(Values, Evaluate);
  cudaDeviceSynchronize();
  Wide Worst = 0;
  for (int I = 0; I < Count; ++I)
    if (const Wide Error = Excess(At(I), Values[I]); Error > Worst || Error != Error)
      Worst = Error;
  printf("%s: %.2Lf%s\n", Label, Worst, Worst <= 1 ? "" : " EXCEEDED");
}

#define WITHIN(T, low, high, ours, exact, bound)                                                   \
  check<T>(#ours, low, high, [] __device__(T X) { return ours; }, [](Wide X, Wide Y) {            \
    const Wide Exact = exact, Ulp = ulp<T>(Exact);                                                 \
    return fabsl(Y - Exact) / (bound);                                                             \
  })
// One step of Newton's method from the result gives the exact inverse.
#define INVERSE(forward, slope) Y - (forward - X) / (slope * expl(-Y * Y) * M_2_SQRTPIl)

int main() {
  // CHECK: __expf(X):
  WITHIN(float, -87, 88, __expf(X), expl(X), (2.5 + floorl(fabsl(1.173 * X))) * Ulp);
  WITHIN(float, 0.5, 2, __logf(X), logl(X), exp2l(-21.41));
  WITHIN(float, 2, 1e6, __log2f(X), log2l(X), 2.5 * Ulp);
  WITHIN(float, -M_PI, M_PI, __sinf(X), sinl(X), exp2l(-21.41));
  WITHIN(float, -M_PI, M_PI, __cosf(X), cosl(X), exp2l(-21.19));
  WITHIN(float, -1e6, 1e6, sinf(X), sinl(X), 2.5 * Ulp);
  WITHIN(double, 0, 1e10, cos(X), cosl(X), 2.5 * Ulp);
  WITHIN(float, -0.9999f, 0.99999f, erfinvf(X), INVERSE(erfl(Y), 1), 2.5 * Ulp);
  WITHIN(double, 1e-300, 1.99, erfcinv(X), INVERSE(erfcl(Y), -1), 6.5 * Ulp);
  WITHIN(double, -3, 30, erfcx(X), expl(X * X) * erfcl(X), 4.5 * Ulp);
  // The ratio of the two Bessel functions lies between these two close estimates.
  WITHIN(double, 20, 600, cyl_bessel_i1(X) / cyl_bessel_i0(X), 1 - 1 / (2 * X) - 1 / (8 * X * X),
         0.2 / (X * X * X));

  // CHECK: exact: 1 0 1 0 0.5 inf 100 1000
  volatile float Zero = 0, Ten = 10;
  printf("exact: %.9g %.9g %.9g %.9g %.9g %.9g %.9g %.17g\n", __cosf(Zero), __sinf(Zero),
         __expf(Zero), __expf(-1 / Zero), rsqrtf(Zero + 4), erfinvf(Zero + 1),
         unwarp::math::powf(Ten, Zero + 2), unwarp::math::pow(Ten, Zero + 3));
}
