// CUB's segmented, keyed and in-place algorithms, histograms and sorts, on a stream and in a graph.
#include "parts/helpers.h"
#include <cub/cub.cuh>

struct Odd {
    __device__ bool operator()(int x) const { return x & 1; }
};
struct ByTens {
    __device__ bool operator()(int a, int b) const { return a / 10 > b / 10; }
};
struct Xor {
    __device__ int operator()(int a, int b) const { return a ^ b; }
};

static char *temp;
#define RUN(algorithm, ...)                                                      \
    do {                                                                         \
        size_t bytes = 0;                                                        \
        cub::algorithm(nullptr, bytes, __VA_ARGS__);                             \
        if (bytes == 0 || bytes > 1 << 24) printf("odd size %zu\n", bytes);      \
        if (cub::algorithm(temp, bytes, __VA_ARGS__)) printf(#algorithm " failed\n"); \
    } while (0)

__global__ void fill(int *values, int *runs, float *reals, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    values[i] = i * 7919 % 10007 - 5000;
    runs[i] = i < 20000 ? i * 3 / 7 : i / 9000;
    reals[i] = values[i] / 100 * (i % 3 ? 0.25f : -0.25f);
}

int main() {
    const int n = 40009, segments = 5;
    int *values = managed<int>(n), *runs = managed<int>(n), *a = managed<int>(n), *b = managed<int>(n), *count = managed<int>(1);
    int *offsets = managed<int>(6), bounds[] = {0, 17, 17, 900, 30000, n};
    float *reals = managed<float>(n), *sorted = managed<float>(n);
    auto *pairs = managed<cub::KeyValuePair<int, int>>(segments);
    for (int i = 0; i < 6; i++) offsets[i] = bounds[i];
    cudaMalloc(&temp, 1 << 24);
    cudaStream_t stream;
    cudaStreamCreate(&stream);

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    fill<<<n / 256 + 1, 256, 0, stream>>>(values, runs, reals, n);
    RUN(DeviceScan::InclusiveScan, values, a, Xor(), n, stream);
    cudaStreamEndCapture(stream, &graph);
    digest("captured, not yet run", a, n);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, stream);
    RUN(DeviceScan::ExclusiveSum, a, n / 2, stream);
    digest("scans", a, n);
    RUN(DeviceScan::ExclusiveSumByKey, runs, values, a, n);
    digest("scan by key", a, n);

    RUN(DeviceReduce::ArgMax, values, a, b, n, 0);
    digest("largest", a, 1), digest("  at", b, 1);
    RUN(DeviceReduce::ReduceByKey, runs, a, values, b, count, Xor(), n, stream);
    digest("runs", count, 1), digest("  keys", a, *count), digest("  totals", b, *count);
    RUN(DeviceRunLengthEncode::Encode, runs, a, b, count, n);
    digest("lengths", count, 1), digest("  each", b, *count);
    RUN(DeviceSegmentedReduce::Max, values, a, segments, offsets, offsets + 1);
    digest("largest of each", a, segments);
    RUN(DeviceSegmentedReduce::ArgMin, values, pairs, segments, offsets, offsets + 1);
    digest("smallest of each", &pairs->key, 2 * segments);

    RUN(DevicePartition::If, values, a, count, n, Odd());
    digest("partition", a, n);
    RUN(DeviceSelect::Flagged, a, values, count, n);
    digest("flagged in place", count, 1), digest("  items", a, *count);
    RUN(DeviceAdjacentDifference::SubtractLeftCopy, values, a, n);
    digest("differences", a, n);
    RUN(DeviceHistogram::HistogramEven, values, a, 8, -4000, 4001, n);
    digest("even bins", a, 7);
    RUN(DeviceHistogram::HistogramRange, runs, a, 6, offsets, n, stream);
    digest("given bins", a, 5);

    RUN(DeviceHistogram::HistogramEven, reals, a, 11, -10.0f, 10.0f, 90, 400, 100 * sizeof(float));
    digest("bins of a region", a, 10);
    RUN(DeviceRunLengthEncode::NonTrivialRuns, values, a, b, count, n);
    digest("no long runs", count, 1);
    RUN(DeviceSelect::UniqueByKey, runs, values, a, b, count, n);
    digest("first of each run", count, 1), digest("  values", b, *count);
    RUN(DeviceReduce::TransformReduce, values, a, n, Xor(), Odd(), 6);
    digest("transformed", a, 1);

    RUN(DeviceRadixSort::SortPairsDescending, reals, sorted, values, a, n);
    digest("by floats with both zeros", a, n);
    cub::DoubleBuffer<int> keys(a, b);
    RUN(DeviceSegmentedRadixSort::SortKeys, keys, n, segments, offsets, offsets + 1, 3, 14, stream);
    digest("segments on some bits", keys.Current(), n);
    RUN(DeviceSegmentedSort::StableSortPairs, reals, sorted, values, a, n, segments, offsets, offsets + 1);
    digest("segments", a, n);
    RUN(DeviceMergeSort::StableSortPairs, values, runs, n, ByTens(), stream);
    digest("merge sort", runs, n);
    return 0;
}
