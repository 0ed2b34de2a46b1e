// Uses a GPU if there is one, unless it is given an argument.
#include <cstdio>

extern "C" bool has_device();
extern "C" bool sum_of_squares(int count, unsigned long long *result);
extern "C" decltype(sum_of_squares) sum_of_squares_cpu;

int main(int argc, char **) {
  const bool on_gpu = argc == 1 && has_device();
  unsigned long long sum = 0;
  if (!(on_gpu ? sum_of_squares : sum_of_squares_cpu)(1000, &sum))
    return 1;
  std::printf("%llu, on the %s\n", sum, on_gpu ? "GPU" : "CPU");
}
