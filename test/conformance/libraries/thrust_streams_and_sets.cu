// Thrust after slow kernels on streams, with an allocator, inside kernels, and on sets, structs and host containers.
#include "parts/helpers.h"
#include <list>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/unique.h>
#include <thrust/universal_vector.h>
#include <vector>

struct Odd {
    __host__ __device__ bool operator()(int x) const { return x & 1; }
};
struct Pool {
    using value_type = char;
    char *allocate(size_t bytes) { return managed<char>(bytes); }
    void deallocate(char *memory, size_t) { cudaFree(memory); }
};

__global__ void slow_fill(thrust::device_ptr<int> values, int count, int step) {
    for (long long start = clock64(); clock64() - start < 20000000;) {}
    for (int i = 0; i < count; i++) values[i] = i * step % 1009;
}

__global__ void sort_rows(int *rows, int *sums) {
    int *row = rows + 8 * threadIdx.x;
    thrust::sort(thrust::seq, row, row + 8, thrust::greater<int>());
    sums[threadIdx.x] = thrust::reduce(thrust::device, row, row + 4);
}

static void show(const char *label, const thrust::device_vector<int> &values, size_t count) {
    std::vector<int> host;
    thrust::copy_n(values.begin(), count, std::back_inserter(host));
    digest(label, host.data(), host.size());
}

int main() {
    const int n = 30000;
    cudaStream_t blocking, apart;
    cudaStreamCreate(&blocking);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    thrust::device_vector<int> a(n), b(n), out(2 * n);
    slow_fill<<<1, 1, 0, blocking>>>(a.data(), n, 7);
    printf("an element waits for a blocking stream: %d\n", int(a[n - 1]));
    slow_fill<<<1, 1, 0, apart>>>(b.data(), n, 11);
    Pool pool;
    thrust::stable_partition(thrust::cuda::par(pool).on(apart), b.begin(), b.end(), Odd());
    show("partition on its stream", b, n);

    auto both = thrust::make_zip_iterator(a.begin(), b.begin());
    thrust::sort(both, both + n);
    show("pairs", b, n);
    thrust::sort(thrust::cuda::par_nosync.on(blocking), b.begin(), b.end());
    thrust::merge(a.begin(), a.end(), b.begin(), b.begin() + 999, out.begin());
    show("merge", out, n + 999);
    show("difference", out, thrust::set_difference(a.begin(), a.end(), b.begin(), b.begin() + 999, out.begin()) - out.begin());
    show("last of each run", b, thrust::unique_by_key(a.rbegin(), a.rend(), b.begin()).second - b.begin());

    std::list<int> list = {5, 3, 9, 1, 4, 4, 8, 2, 7, 6, 0, 11, 15, 13, 12, 10};
    thrust::universal_vector<int> rows(16), sums(2);
    thrust::copy(list.begin(), list.end(), rows.begin());
    sort_rows<<<1, 2>>>(rows.data().get(), sums.data().get());
    digest("sorted in a kernel", rows.data().get(), 16), digest("  sums", sums.data().get(), 2);

    try {
        thrust::device_vector<int> huge(size_t(1) << 50);
    } catch (const std::bad_alloc &) {
        printf("too large: bad_alloc\n");
    }
    return 0;
}
