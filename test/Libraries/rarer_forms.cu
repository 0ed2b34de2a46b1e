// Corners of Thrust, CUB and cuRAND, from releases old and new.
// RUN: %unwarp -Ofc=max -Xcompiler -Wall,-Werror %s -o %t && %t | FileCheck %s
#include <cub/cub.cuh>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/system/cuda/experimental/pinned_allocator.h>

using Numbers = thrust::device_vector<int>;
using Pinned = thrust::host_vector<int, thrust::cuda::experimental::pinned_allocator<int>>;

void show(const char *label, const Pinned &values) {
  std::cout << label;
  for (int value : values)
    std::cout << ' ' << value;
  std::cout << std::endl;
}

struct Below {
  int limit;
  __host__ __device__ bool operator()(int value) const { return value < limit; }
};

// Each block reads what the next one wrote in the round before.
__global__ void rotate(cub::GridBarrier barrier, int *values) {
  for (int round = 0; round < 2; round++) {
    const int next = values[(blockIdx.x + 1) % gridDim.x];
    barrier.Sync();
    values[blockIdx.x] = next;
    barrier.Sync();
  }
}

__global__ void utilities(cub::TexObjInputIterator<int> input, int *out) {
  unsigned inserted;
  cub::BFI(inserted, 0xff, 2, 2, 2);
  const int items[] = {input[0], input[1]};
  const int values[] = {int(inserted), cub::internal::ThreadReduce(items, cub::Sum(), 100),
                        int(cub::MatchAny<1>(threadIdx.x) & 15), int(cub::SHL_ADD(1, 3, 1)),
                        sizeof(cub::UnitWord<float4>::DeviceWord) + sizeof(cub::CubVector<short, 2>)};
  if (threadIdx.x == 0)
    cub::StoreDirectBlocked(0, out, const_cast<int(&)[5]>(values));
}

int main() {
  Numbers listed{2, 5}, filled(2, 5);
  show("listed", listed); // CHECK: listed 2 5
  show("filled", filled); // CHECK: filled 5 5
  listed = {7, 1, 4, 9, 3};
  int *data = listed.data().get();

  auto pairs = thrust::make_zip_iterator(filled.begin(), listed.begin());
  thrust::for_each(pairs, pairs + 2, [] __device__(auto pair) {
    auto [to, from] = pair;
    to *= from;
  });
  const auto [whole, fraction] = thrust::tuple(3, 0.5);
  show("bound", {filled[0], filled[1], int(whole / fraction)}); // CHECK: bound 35 5 6

  Numbers scratch(256), low(2), middle(1), high(2), counts(2), out(5);
  void *storage = scratch.data().get();
  size_t bytes = 256 * sizeof(int);
  cub::DevicePartition::If(storage, bytes, data, low.begin(), middle.begin(), high.begin(),
                           counts.begin(), 5, Below{4}, Below{5});
  show("parts", {low[0], low[1], middle[0], high[0], high[1], counts[0], counts[1]});
  // CHECK: parts 1 3 4 7 9 2 1
  cub::DeviceScan::ExclusiveScan(storage, bytes, data, out.begin(), cub::Sum(),
                                 cub::FutureValue<int>(data + 3), 5);
  show("scanned", out); // CHECK: scanned 9 16 17 21 30
  cub::DeviceRadixSort::SortKeys<int>(storage, bytes, data, out.data().get(), 5);

  cub::GridBarrierLifetime barrier;
  barrier.Setup(5);
  rotate<<<5, 4>>>(barrier, out.data().get());
  show("rotated", out); // CHECK: rotated 4 7 9 1 3

  cub::TexObjInputIterator<int> input;
  input.BindTexture(data, 5 * sizeof(int), 1);
  utilities<<<1, 32>>>(input, out.data().get());
  show("utilities", out); // CHECK: utilities 251 105 5 9 20

  curandState state, twin;
  curand_init(1, 2, 3, &state);
  twin = state;
  show("words", {_curand_uniform(curand(&state)) == curand_uniform(&twin)}); // CHECK: words 1
}
