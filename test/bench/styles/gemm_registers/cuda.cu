#include "../upload.h"
#include "problem.h"

template <int BM, int BN, int BK, int TM, int TN>
__global__ void gemm(float* c, const float* a, const float* b, int n) {
  __shared__ float as[BK * BM], bs[BK * BN];
  const int col = threadIdx.x % (BN / TN), row = threadIdx.x / (BN / TN);
  a += blockIdx.y * BM * n;
  b += blockIdx.x * BN;
  c += blockIdx.y * BM * n + blockIdx.x * BN;
  const int a_row = threadIdx.x / (BK / 4), a_col = threadIdx.x % (BK / 4);
  const int b_row = threadIdx.x / (BN / 4), b_col = threadIdx.x % (BN / 4);
  float sums[TM * TN] = {}, left[TM], right[TN];
  for (int base = 0; base < n; base += BK) {
    float4 four = reinterpret_cast<const float4*>(&a[a_row * n + a_col * 4])[0];
    as[(a_col * 4 + 0) * BM + a_row] = four.x;
    as[(a_col * 4 + 1) * BM + a_row] = four.y;
    as[(a_col * 4 + 2) * BM + a_row] = four.z;
    as[(a_col * 4 + 3) * BM + a_row] = four.w;
    reinterpret_cast<float4*>(&bs[b_row * BN + b_col * 4])[0] =
        reinterpret_cast<const float4*>(&b[b_row * n + b_col * 4])[0];
    __syncthreads();
    a += BK;
    b += BK * n;
    for (int k = 0; k < BK; ++k) {
      for (int i = 0; i < TM; ++i) left[i] = as[k * BM + row * TM + i];
      for (int j = 0; j < TN; ++j) right[j] = bs[k * BN + col * TN + j];
      for (int i = 0; i < TM; ++i)
        for (int j = 0; j < TN; ++j) sums[i * TN + j] += left[i] * right[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < TM; ++i)
    for (int j = 0; j < TN; ++j) c[(row * TM + i) * n + col * TN + j] = sums[i * TN + j];
}

int main() {
  Problem p;
  float *a = upload(p.a), *b = upload(p.b), *c = upload(p.result);
  double seconds = bench::best_seconds([&] {
    gemm<128, 128, 8, 8, 8><<<dim3(N / 128, N / 128), 256>>>(c, a, b, N);
    CHECK(cudaDeviceSynchronize());
  });
  download_and_report(seconds, p.result, c);
}
