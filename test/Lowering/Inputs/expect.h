// Compares what a kernel wrote with what the host computes.
#include <cstdio>
#include <cstdlib>

template <class T = int> T *array(int count, int step = 0) {
  T *values;
  cudaMallocManaged(&values, count * sizeof(T));
  for (int i = 0; i < count; ++i)
    values[i] = T(i * step);
  return values;
}

template <class T, class Wanted>
void expect(const char *name, const T *got, int count, Wanted wanted) {
  if (cudaDeviceSynchronize() != cudaSuccess)
    std::exit(2);
  for (int i = 0; i < count; ++i)
    if (got[i] != T(wanted(i))) {
      std::printf("%s: element %d is %g, not %g\n", name, i, double(got[i]), double(wanted(i)));
      std::exit(1);
    }
}
