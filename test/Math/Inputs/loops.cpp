// A lane loop around each function, and no other loop. FEATURES is what the loops may use.
#include <unwarp/math.h>

using namespace unwarp;

#define FUNCTION(label, T, bound, ours, reference, low, high)                                      \
  __attribute__((target(FEATURES))) void label##Lanes(const T *Xs, const T *Ys, T *Results) {      \
    _Pragma("omp simd") for (long Lane = 0; Lane < 1024; ++Lane) {                                 \
      [[maybe_unused]] const T X = Xs[Lane], Y = Ys[Lane];                                         \
      Results[Lane] = ours;                                                                        \
    }                                                                                              \
  }
#include "functions.def"
