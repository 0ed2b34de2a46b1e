// Thrust's and CUB's algorithms are checked as kernels are. The sound calls give no finding.
// RUN: %unwarp -Ofc=max -w --check --extended-lambda %s -o %t
// RUN: not %t 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <vector>

int main() {
  std::vector<int> own(100, 1);
  thrust::device_vector<int> items(own.begin(), own.end());
  int *data = thrust::raw_pointer_cast(items.data());
  const thrust::counting_iterator<int> first(0);
  items[1] = items[0] + 1;
  thrust::for_each_n(thrust::device, first, 100, [=] __device__(int i) { data[i] += i; });

  thrust::for_each_n(thrust::device, first, 101, [=] __device__(int i) { data[i] = i; });
  // CHECK: algorithms.cu:[[#@LINE-1]]: error: in Thrust, item 100: 4-byte write 0 bytes after an allocation of 400 bytes [out-of-bounds]
  thrust::for_each_n(thrust::device, first, 100, [=] __device__(int i) { data[i / 2] += 1; });
  // CHECK: algorithms.cu:[[#@LINE-1]]: error: in Thrust, item 1: {{.*}}[race]
  own[0] = items[100];
  // CHECK: algorithms.cu:[[#@LINE-1]]: error: {{.*}}'an item', 4 bytes 0 bytes after{{.*}}[out-of-bounds]

  char *storage;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, data, data, 100);
  cudaMalloc(&storage, bytes);
  cub::DeviceReduce::Sum(storage, bytes, data + 1, data, 99);
  cub::DeviceReduce::Sum(storage, bytes, own.data(), data, 100);
  // CHECK: algorithms.cu:[[#@LINE-1]]: error: in CUB{{.*}}[host-pointer]
  cudaFree(storage);
  cub::DeviceReduce::Sum(storage, bytes, data + 1, data, 99);
  // CHECK: algorithms.cu:[[#@LINE-1]]: error: in CUB: 'the temporary storage'{{.*}}[use-after-free]
}
