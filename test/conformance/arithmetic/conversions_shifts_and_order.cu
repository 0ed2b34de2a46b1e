// Saturation, shifts, division and the order of operands, in each place where C++ can hide them.
#include <cstdio>

enum Small : unsigned char { Low };
enum class Wide : long long { Zero };
struct Fields {
  int narrow : 5;
  unsigned wide : 31;
  long long huge : 40;
};
struct Scaled {
  float from;
  int member = from;
  unsigned other;
  __device__ Scaled(float value) : from(value), other(-value) {}
};
struct Two {
  int first, second;
  __device__ Two(int a, int b) : first(a), second(b) {}
  __device__ int operator()(int a, int b) const { return a * 10 + b; }
};
__device__ float large;
__device__ int byDefault(int value = large) { return value; }
__device__ short returned(double value) { return value; }
__device__ int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
template <class T> __device__ constexpr T shifted(T value, int by) { return value << by; }

__global__ void run(long long *out, float big, float nan, int forty, long long far, int zero, int least) {
  large = big;
  *out++ = byDefault();
  *out++ = Scaled(big).member;
  *out++ = Scaled(big).other;
  *out++ = returned(big);
  *out++ = (long long)(Wide)(big * big);
  *out++ = (int)(Small)big;
  const int list[] = {int(big), int(-big), int(nan)};
  for (int each : list)
    *out++ = each;
  Fields fields{};
  fields.narrow = big, fields.wide = big, fields.huge = -big * big;
  *out++ = fields.narrow, *out++ = fields.wide, *out++ = fields.huge;
  int sum = 1;
  unsigned char byte = 200;
  sum += big, byte *= -big;
  *out++ = sum, *out++ = byte;
  *out++ = [value = unsigned(big)] { return value; }();

  *out++ = shifted(1, forty);
  *out++ = least >> forty;
  *out++ = unsigned(least) >> forty;
  *out++ = 1LL << (forty + 30);
  *out++ = 1 << -forty;
  *out++ = 3 << far;
  fields.wide = 7, fields.wide <<= forty, byte = 255, byte >>= forty;
  *out++ = fields.wide, *out++ = byte;

  *out++ = forty / zero, *out++ = -forty / zero;
  *out++ = unsigned(forty) / zero, *out++ = far / zero;
  *out++ = least / (zero - 1), *out++ = least % (zero - 1);

  int i = zero;
  const auto next = [&] { return ++i; };
  *out++ = digits(next(), next(), next());
  *out++ = Two(next(), next()).first;
  *out++ = Two(0, 0)(next(), next());
  *out++ = next() * 100 - next();
  *out++ = min(next() % 2 * 50, next());
  *out++ = (int)atan2f(next() % 2, next() % 2 - 0.5f);
}

int main() {
  long long *out;
  cudaMallocManaged(&out, 36 * sizeof *out);
  run<<<1, 1>>>(out, 3e10f, __builtin_nanf(""), 40, (1LL << 32) + 1, 0, -2147483647 - 1);
  cudaDeviceSynchronize();
  for (int i = 0; i < 36; ++i)
    printf("%lld\n", out[i]);
}
