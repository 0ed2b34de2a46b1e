// Which element of its matrix each element of a wmma fragment holds, and products of every type.
// flags: -arch=sm_80 -Ofc=max
#include "../rows.h"
#include <mma.h>
#include <type_traits>
using namespace nvcuda::wmma;
using namespace experimental::precision;

// Each element of the matrix holds its row and column, one in each of two loads.
template <class Use, int M, int N, int K, class T, class Stored = T> __device__ Word layout(void *tile) {
  constexpr bool sums = std::is_same_v<Use, accumulator>;
  fragment<Use, M, N, K, T, std::conditional_t<sums, void, row_major>> f;
  Word all = f.num_elements;
  for (int pass = 0; pass < 2; pass++) {
    for (int row = 0; row < 32; row++)
      ((Stored *)tile)[32 * row + threadIdx.x % 32] = Stored(float(pass ? row : threadIdx.x % 32));
    __syncwarp();
    if constexpr (sums)
      load_matrix_sync(f, (Stored *)tile, 32, mem_row_major);
    else
      load_matrix_sync(f, (Stored *)tile, 32);
    __syncwarp();
    for (int n = 0; n < f.num_elements; n++)
      all = all * 37 + int(float(f.x[n]));
  }
  return all;
}

template <int M, int N, int K, class T, class Sum, class Stored = T, class Left = col_major>
__device__ Word product(void *tile, int i) {
  constexpr bool packed = !std::is_same_v<T, Stored> && std::is_integral_v<Stored>;
  fragment<matrix_a, M, N, K, T, Left> a;
  fragment<matrix_b, M, N, K, T, col_major> b;
  fragment<accumulator, M, N, K, Sum> c;
  for (int n = 0; n < 32; n++)
    ((Stored *)tile)[32 * n + i % 32] = packed ? Stored(scramble(32 * i + n)) : Stored(int(scramble(32 * i + n) % 7) - 3);
  __syncwarp();
  load_matrix_sync(a, (Stored *)tile, packed ? K : 32);
  load_matrix_sync(b, (Stored *)tile + 512, packed ? 2 * K : 16);
  fill_fragment(c, Sum(5));
  if constexpr (K == 128) {
    bmma_sync(c, a, b, c);
    fill_fragment(b, 1);
    bmma_sync(c, a, b, c, experimental::bmmaBitOpAND);
  } else {
    mma_sync(c, a, b, c);
    fill_fragment(a, -2);
    mma_sync(c, a, b, c);
  }
  __syncwarp();
  store_matrix_sync((Sum *)tile, c, M, mem_col_major);
  __syncwarp();
  Word all = 0;
  for (int n = 0; n < M * N / 32; n++)
    all = all * 65537 + int(((Sum *)tile)[32 * n + i % 32]);
  __syncwarp();
  return all;
}

#define BOTH(X, ...) X(layout<matrix_a, __VA_ARGS__>(tile)) X(layout<matrix_b, __VA_ARGS__>(tile))
#define LAYOUTS(X)                                                                                 \
  BOTH(X, 16, 16, 16, half) BOTH(X, 32, 8, 16, half) BOTH(X, 8, 32, 16, nv_bfloat16) BOTH(X, 16, 16, 16, signed char) \
  BOTH(X, 16, 16, 8, precision::tf32, float) X(layout<accumulator, 16, 16, 16, half>(tile))        \
  X(layout<accumulator, 32, 8, 16, float>(tile)) X(layout<accumulator, 8, 32, 16, int>(tile))
#define PRODUCTS(X)                                                                                \
  X(product<8, 32, 16, half, half>(tile, i)) X(product<32, 8, 16, nv_bfloat16, float>(tile, i))    \
  X(product<8, 32, 16, signed char, int>(tile, i)) X(product<8, 8, 4, double, double>(tile, i))    \
  X(product<8, 8, 32, s4, int, int, row_major>(tile, i)) X(product<8, 8, 128, b1, int, unsigned, row_major>(tile, i))

#define KERNEL(name, ROWS)                                                                         \
  __global__ void name(Word *rows) {                                                               \
    __shared__ __align__(32) double tiles[4][1024];                                                \
    void *tile = tiles[threadIdx.x / 32];                                                          \
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;                                        \
    ROWS(EVALUATE)                                                                                 \
  }
KERNEL(layouts, LAYOUTS)
KERNEL(products, PRODUCTS)

int main(int, char **argv) {
  RUN_ROWS(layouts, LAYOUTS)
  RUN_ROWS(products, PRODUCTS)
}
