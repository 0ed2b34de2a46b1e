// For cases that evaluate many expressions on the same random operands, and print a checksum each.
// With a file name as its argument, such a program also writes every value there.
#pragma once
#include <cstdio>
#include <cstring>

typedef unsigned long long Word;
constexpr int Samples = 1024;

__host__ __device__ inline Word scramble(Word x) {
  x = (x + 1) * 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9ull;
  return x ^ x >> 29;
}

// NaNs differ in their payloads.
__device__ inline Word bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ inline Word bits(double x) { return x != x ? 1 : __double_as_longlong(x); }
template <class T> __device__ Word bits(T x) { return Word(x); }

// One operand in eight is a special value, and many others have few bits set, which makes ties.
__device__ inline float random_float(Word seed) {
  const unsigned special[8] = {0,          1,          0x00800000, 0x3f800000,
                               0x477fe000, 0x7f7fffff, 0x7f800000, 0x7fc00000};
  unsigned r = scramble(seed), kind = scramble(seed) >> 32;
  if (kind % 8 == 0)
    return __uint_as_float(special[kind / 8 % 8] | r << 31);
  if (kind % 8 > 1)
    r = (r & 0x807fffff) | (kind % 8 < 5 ? 123 + kind / 8 % 12 : 100 + kind / 8 % 96) << 23;
  return __uint_as_float(kind >> 31 ? r : r & ~0u << (kind >> 20) % 23);
}

inline Word *make_rows(int count) {
  Word *rows = nullptr;
  cudaMallocManaged(&rows, count * Samples * sizeof(Word));
  return rows;
}

inline void print_rows(const char *const *labels, int count, const Word *rows, const char *dump) {
  if (cudaError_t status = cudaDeviceSynchronize())
    printf("%s\n", cudaGetErrorName(status));
  for (int row = 0; row < count; row++) {
    Word hash = 0;
    for (int i = 0; i < Samples; i++)
      hash = scramble(hash ^ rows[row * Samples + i]);
    printf("%s: %08x\n", labels[row], unsigned(hash));
  }
  if (FILE *file = dump ? fopen(dump, "ab") : nullptr)
    fwrite(rows, sizeof(Word), count * Samples, file), fclose(file);
}

#define LABEL(...) #__VA_ARGS__,
#define EVALUATE(...) rows[Samples * row++ + i] = bits(__VA_ARGS__);
#define RUN_ROWS(kernel, ROWS)                                                                     \
  {                                                                                                \
    const char *labels[] = {ROWS(LABEL)};                                                          \
    const int count = sizeof labels / sizeof *labels;                                              \
    Word *rows = make_rows(count);                                                                 \
    kernel<<<Samples / 128, 128>>>(rows);                                                          \
    print_rows(labels, count, rows, argv[1]);                                                      \
  }
