#pragma once

#include "bench.h"

template <class T>
T* upload(const bench::Array<T>& host) {
  T* device;
  CHECK(cudaMalloc(&device, bench::bytes(host)));
  CHECK(cudaMemcpy(device, host.data(), bench::bytes(host), cudaMemcpyHostToDevice));
  return device;
}

template <class T>
void download_and_report(double seconds, bench::Array<T>& result, const T* device) {
  CHECK(cudaMemcpy(result.data(), device, bench::bytes(result), cudaMemcpyDeviceToHost));
  bench::report(seconds, result);
}
