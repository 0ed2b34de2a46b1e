// What recent releases added to CUB, Thrust, libcu++ and cuBLAS, and the standard headers that
// programs count on those to include.
// RUN: %unwarp -Ofc=max -Xcompiler -Wall,-Werror %s -lcublas -o %t && %t | FileCheck %s
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda/stream>
#include <nv/target>
#include <sm_60_atomic_functions.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform_reduce.h>

template <class T> T *managed(std::initializer_list<float> values) {
  T *made;
  cudaMallocManaged(&made, values.size() * sizeof(T));
  std::copy(values.begin(), values.end(), made);
  return made;
}

template <class T> void show(const char *label, const T *values, int count) {
  cudaDeviceSynchronize();
  std::cout << label;
  for (int i = 0; i < count; i++)
    std::cout << ' ' << float(values[i]);
  std::cout << std::endl;
}

template <class T> void show_limits(const char *label) {
  using Limits = cuda::std::numeric_limits<T>;
  constexpr T values[] = {Limits::lowest(), Limits::min(), Limits::epsilon(), Limits::infinity()};
  show(label, values, 4);
}

__global__ void partial_differences(int *left, int *right) {
  using Difference = cub::BlockAdjacentDifference<int, 3>;
  __shared__ Difference::TempStorage storage[2];
  int first = 2 * threadIdx.x, items[2] = {left[first], left[first + 1]}, other[2];
  Difference(storage[0]).SubtractRightPartialTile(items, other, cub::Difference(), 4);
  Difference(storage[1]).SubtractLeftPartialTile(items, items, cub::Difference(), 3);
  cub::StoreDirectBlocked(threadIdx.x, left, items);
  cub::StoreDirectBlocked(threadIdx.x, right, other);
}

__global__ void bounds(const int *sorted, int *found) {
  found[0] = cub::LowerBound(sorted, 6, 9);
  found[1] = cub::UpperBound(sorted, 6, 9);
}

__host__ __device__ int where() {
  int side = 0;
  NV_IF_TARGET(NV_IS_HOST, (int a = 1, b = 2; side = a + b;))
  NV_DISPATCH_TARGET(NV_PROVIDES_SM_90, no_such_call();, NV_PROVIDES_SM_70, side += 70 + threadIdx.x;,
                     NV_ANY_TARGET, (side += 100;))
  return side;
}

// A common way to load any type.
struct Wrapped {
  int value;
};
template <class T> __device__ T __ldg(const T *address) { return {__ldg(&address->value)}; }
__global__ void locate(const Wrapped *from, int *to) { *to = where() + __ldg(from).value; }

// More than one tile, with ties throughout.
bool merges_stably(void *storage, size_t bytes) {
  const int few = 7000, many = 12000;
  std::vector<int> a(few), b(many), from_a(few, 0), from_b(many, 1), keys(few + many), from(keys);
  for (int i = 0; i < many; i++)
    a[i % few] = i % few / 3, b[i] = i / 7;
  cub::DeviceMerge::MergePairs(storage, bytes, a.data(), from_a.data(), few, b.data(),
                               from_b.data(), many, keys.data(), from.data());
  cudaDeviceSynchronize();
  for (int i = 1; i < few + many; i++)
    if (std::pair(keys[i], from[i]) < std::pair(keys[i - 1], from[i - 1]))
      return false;
  return std::count(from.begin(), from.end(), 1) == many;
}

struct Record {
  short group;
  unsigned char rank;
};
struct Fields {
  __host__ __device__ cuda::std::tuple<short &, unsigned char &> operator()(Record &key) const {
    return {key.group, key.rank};
  }
};

void newer_device_wide(void *storage, size_t bytes) {
  int *numbers = managed<int>({0, 1, 2, 3}), *out = managed<int>({0, 0, 0, 0});
  Record *records, unsorted[] = {{1, 0x01}, {-1, 0x70}, {1, 0x10}, {1, 0x0f}};
  cudaMallocManaged(&records, 2 * sizeof unsorted);
  std::copy_n(unsorted, 4, records);
  cub::DeviceRadixSort::SortPairsDescending(storage, bytes, records, records + 4, numbers, out, 4,
                                            Fields(), 4, 24);
  show("by fields", out, 4); // CHECK: by fields 2 0 3 1

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  thrust::for_each(thrust::cuda::par_nosync.on(stream), numbers, numbers + 4,
                   [] __device__(int &number) { number *= 2; });
  cub::DeviceSegmentedReduce::Sum(storage, bytes, numbers, out, 2, 2, stream);
  cub::DeviceReduce::Sum(numbers, out + 2, 4, cuda::std::execution::env{cuda::stream_ref(stream)});
  cudaStreamEndCapture(stream, &graph);
  show("captured", numbers, 4); // CHECK: captured 0 1 2 3
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, stream);
  cudaGraphLaunch(runnable, stream);
  cuda::stream_ref(stream).sync();
  show("replayed", out, 3); // CHECK: replayed 4 20 24

  const auto eighth = [] __host__ __device__(int number) { return number / 8.0; };
  printf("eighths %d\n", thrust::transform_reduce(thrust::device, numbers, numbers + 4, eighth, 0,
                                                  cuda::std::plus<>())); // CHECK: eighths 3
}

int main() {
  newer_device_wide(managed<int>({0}), sizeof(int));
  // CHECK: half -65504 6.10352e-05 0.000976562 inf
  // CHECK: bfloat16 -3.38953e+38 1.17549e-38 0.0078125 inf
  show_limits<half>("half");
  show_limits<nv_bfloat16>("bfloat16");

  void *storage = managed<int>({0});
  size_t bytes = sizeof(int);
  half *halves = managed<half>({-3, -2, -7, 0});
  cub::DeviceReduce::Max(storage, bytes, halves, halves + 3, 3);
  show("largest", halves + 3, 1); // CHECK: largest -2

  int *squares = managed<int>({1, 4, 9, 16, 25, 36}), *other = managed<int>({0, 0, 0, 0, 0, 0});
  bounds<<<1, 1>>>(squares, other);
  show("bounds", other, 2); // CHECK: bounds 2 3
  partial_differences<<<1, 3>>>(squares, other);
  show("left", squares, 6); // CHECK: left 1 3 5 16 25 36
  show("right", other, 6);  // CHECK: right -3 -5 -7 16 25 36

  cub::DeviceTransform::Transform(cuda::std::make_tuple(squares, other), other, 3, cub::Sum());
  cub::DeviceTransform::Transform(other + 3, other + 3, 3, cuda::std::negate<>());
  show("transformed", other, 6); // CHECK: transformed -2 -2 -2 -16 -25 -36

  int *sources[] = {squares + 4, squares}, *targets[] = {other, other + 3}, counts[] = {2, 1};
  cub::DeviceCopy::Batched(storage, bytes, sources, targets, counts, 2);
  show("copied", other, 6); // CHECK: copied 25 36 -2 1 -25 -36
  int sizes[] = {0, 3 * sizeof(int)};
  cub::DeviceMemcpy::Batched(storage, bytes, sources, targets, sizes, 2);
  show("bytes", other, 6); // CHECK: bytes 25 36 -2 1 3 5
  printf("merged %d\n", merges_stably(storage, bytes)); // CHECK: merged 1

  auto pairs = thrust::make_zip_iterator(cuda::std::make_tuple(squares, other));
  thrust::for_each(thrust::device, pairs, pairs + 2,
                   [] __device__(auto pair) { cuda::std::get<1>(pair) *= cuda::std::get<0>(pair); });
  show("zipped", other, 3); // CHECK: zipped 25 108 -2

  locate<<<1, 1>>>(reinterpret_cast<Wrapped *>(squares), other);
  other[1] = where();
  show("sides", other, 2); // CHECK: sides 71 103

  using Floats = cub::Traits<float>;
  unsigned lowest = Floats::TwiddleIn(__float_as_uint(-FLT_MAX));
  printf("twiddled %x %x\n", lowest, Floats::TwiddleOut(lowest)); // CHECK: twiddled 800000 ff7fffff

  cublasHandle_t handle;
  cublasCreate(&handle);
  half *x = managed<half>({3, 4, 12}), *y = managed<half>({1, 2, 3}), results[2];
  const float two = 2;
  const cudaDataType narrow = CUDA_R_16F, wide = CUDA_R_32F;
  cublasDotEx(handle, 3, x, narrow, 1, y, narrow, -1, results, narrow, wide);
  cublasNrm2Ex(handle, 3, x, narrow, 1, results + 1, narrow, wide);
  show("dot and norm", results, 2); // CHECK: dot and norm 29 13
  cublasAxpyEx(handle, 3, &two, wide, x, narrow, 1, y, narrow, 1, wide);
  cublasScalEx(handle, 2, &two, wide, y, narrow, 2, wide);
  show("scaled", y, 3); // CHECK: scaled 14 10 54
  float *z = managed<float>({3, 4}), norm;
  cublasNrm2Ex(handle, 1, z, CUDA_C_32F, 1, &norm, wide, wide);
  printf("complex %g, mixed %d\n", norm, cublasDotEx(handle, 1, x, narrow, 1, z, wide, 1, z, wide, wide));
  // CHECK: complex 5, mixed 15
}
