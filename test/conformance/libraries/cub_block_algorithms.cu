// CUB's collectives on partial warps, 2D blocks, wide types, prefix callbacks, exchanges, sorts and neighbours.
#include "parts/helpers.h"
#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>

// Composing affine maps does not commute, so any change of order shows.
struct Affine {
    unsigned scale, shift, unused;
};
struct Compose {
    __device__ Affine operator()(Affine a, Affine b) const { return {a.scale * b.scale, a.shift * b.scale + b.shift, 0}; }
};
struct Running {
    int total;
    __device__ int operator()(int aggregate) { return (total += aggregate) - aggregate; }
};
struct ByTens {
    __device__ bool operator()(int a, int b) const { return a / 10 < b / 10; }
};
struct Differ {
    __device__ bool operator()(int a, int b) const { return a / 200 != b / 200; }
};
struct Minus {
    __device__ int operator()(int a, int b) const { return a - 2 * b; }
};

__global__ void ragged(const int *in, int *out) {
    using Reduce = cub::BlockReduce<Affine, 25, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 3>;
    using Scan = cub::BlockScan<Affine, 25, cub::BLOCK_SCAN_WARP_SCANS, 3>;
    using Sums = cub::BlockScan<int, 25, cub::BLOCK_SCAN_RAKING, 3>;
    __shared__ Reduce::TempStorage reduce;
    __shared__ Scan::TempStorage scan;
    __shared__ Sums::TempStorage sums;
    int t = threadIdx.y * 25 + threadIdx.x;
    Affine mine = {unsigned(in[t]) | 1, unsigned(t), 0}, before, total;
    Affine all = Reduce(reduce).Reduce(mine, Compose());
    __syncthreads();
    Affine some = Reduce(reduce).Reduce(mine, Compose(), 37);
    Scan(scan).ExclusiveScan(mine, before, Affine{3, 4, 0}, Compose(), total);
    out[t] = before.shift + total.shift + (t == 0 ? all.shift * 3 + some.shift : 0);
    Running running = {100};
    for (int tile = 0; tile < 2; tile++) {
        int items[2] = {in[tile * 150 + 2 * t], in[tile * 150 + 2 * t + 1]};
        __syncthreads();
        if (tile == 0) Sums(sums).ExclusiveSum(items, items, running);
        else Sums(sums).InclusiveSum(items, items, running);
        cub::StoreDirectStriped<75>(t, out + 75 + tile * 150, items);
    }
}

__global__ void warps(const int *in, int *out) {
    __shared__ cub::WarpReduce<int>::TempStorage whole[2];
    __shared__ cub::WarpReduce<long long, 4>::TempStorage quads[16];
    __shared__ cub::WarpReduce<int, 7>::TempStorage seven;
    __shared__ cub::WarpScan<double, 16>::TempStorage halves[4];
    __shared__ cub::WarpMergeSort<int, 2, 8>::TempStorage sort[8];
    int t = threadIdx.x, mine = in[t], head = t % 32 == 0 || mine % 5 == 0;
    int segment = cub::WarpReduce<int>(whole[t / 32]).HeadSegmentedSum(mine, head);
    out[t] = head ? segment : 0;
    long long quad = cub::WarpReduce<long long, 4>(quads[t / 4]).Sum((long long)mine << 30, 3);
    out[64 + t] = t % 4 ? 0 : int(quad >> 29);
    if (t < 7) {
        int sum = cub::WarpReduce<int, 7>(seven).Sum(mine);
        if (t == 0) out[65] = sum;
    }
    double before, total;
    cub::WarpScan<double, 16>(halves[t / 16]).ExclusiveSum(mine * 0.5, before, total);
    out[128 + t] = int(before * 2 + total * 64);
    int keys[2] = {in[2 * t], in[2 * t + 1]};
    cub::WarpMergeSort<int, 2, 8>(sort[t / 8]).StableSort(keys, ByTens());
    cub::StoreDirectBlocked(t, out + 192, keys);
}

__global__ void sorts(const int *in, int *out) {
    using Radix = cub::BlockRadixSort<float, 64, 3, int>;
    using Merge = cub::BlockMergeSort<int, 64, 3, short>;
    using Exchange = cub::BlockExchange<int, 64, 3>;
    __shared__ union {
        Radix::TempStorage radix;
        Merge::TempStorage merge;
        Exchange::TempStorage exchange;
    } temp;
    int t = threadIdx.x, values[3], ranks[3];
    float keys[3];
    short places[3];
    for (int i = 0; i < 3; i++) keys[i] = in[3 * t + i] / 50 * (i == 1 ? -0.5f : 0.5f), places[i] = values[i] = 3 * t + i;
    Radix(temp.radix).SortDescendingBlockedToStriped(keys, values);
    cub::StoreDirectStriped<64>(t, out, values);
    cub::LoadDirectWarpStriped(t, in, values);
    __syncthreads();
    Merge(temp.merge).StableSort(values, places, ByTens(), 150, 9999);
    cub::StoreDirectBlocked(t, out + 192, places, 150);
    for (int i = 0; i < 3; i++) ranks[i] = (3 * t + i) * 5 % 192, values[i] = in[3 * t + i];
    __syncthreads();
    Exchange(temp.exchange).ScatterToStriped(values, ranks);
    __syncthreads();
    Exchange(temp.exchange).BlockedToWarpStriped(values, ranks);
    __syncthreads();
    Exchange(temp.exchange).StripedToBlocked(ranks, values);
    cub::StoreDirectBlocked(t, out + 384, values);
}

__global__ void neighbours(const int *in, int *out) {
    using Flags = cub::BlockDiscontinuity<int, 64>;
    using Difference = cub::BlockAdjacentDifference<int, 64>;
    using Histogram = cub::BlockHistogram<int, 64, 2, 10>;
    __shared__ Flags::TempStorage flags;
    __shared__ Difference::TempStorage left, right;
    __shared__ Histogram::TempStorage histogram;
    __shared__ unsigned counts[10];
    int t = threadIdx.x, items[2], heads[2], tails[2], bins[2];
    cub::LoadDirectBlocked(t, in, items);
    Flags(flags).FlagHeadsAndTails(heads, -300, tails, items, Differ());
    for (int i = 0; i < 2; i++) out[2 * t + i] = heads[i] * 2 + tails[i], bins[i] = (items[i] + 300) / 101;
    Difference(left).SubtractLeft(items, items, Minus(), 7);
    Difference(right).SubtractRight(items, items, Minus());
    cub::StoreDirectBlocked(t, out + 128, items);
    Histogram(histogram).Histogram(bins, counts);
    __syncthreads();
    if (t < 10) out[256 + t] = counts[t];
}

// The sum's bits show the order of its additions.
__global__ void shifts_and_bits(const int *in, int *out) {
    using Shuffle = cub::BlockShuffle<int, 256>;
    using Load = cub::WarpLoad<int, 2, cub::WARP_LOAD_STRIPED, 16>;
    using Exchange = cub::WarpExchange<int, 2, 16>;
    __shared__ cub::BlockReduce<float, 256>::TempStorage reduce;
    __shared__ Shuffle::TempStorage up, around;
    __shared__ Load::TempStorage load[16];
    __shared__ Exchange::TempStorage exchange[16];
    int t = threadIdx.x, items[2], previous[2] = {-1, -1}, last, turned;
    Load(load[t / 16]).Load(in + t / 16 * 16, items, 27, 5);
    Exchange(exchange[t / 16]).StripedToBlocked(items, items);
    Shuffle(up).Up(items, previous, last);
    Shuffle(around).Rotate(in[t], turned, 9);
    out[t] = previous[0] + 3 * previous[1] + last + 7 * turned;
    float sum = cub::BlockReduce<float, 256>(reduce).Sum(1 / (in[t] + 0.3f));
    if (t == 0) out[256] = __float_as_int(sum);
}

int main() {
    int *in = managed<int>(300), *out = managed<int>(576);
    for (int i = 0; i < 300; i++) in[i] = i * 7919 % 1009 - 300;
    ragged<<<1, dim3(25, 3)>>>(in, out);
    digest("ordered reductions and scan", out, 75);
    digest("running prefix", out + 75, 300);
    warps<<<1, 64>>>(in, out);
    digest("segments", out, 64);
    digest("logical warps", out + 64, 64);
    digest("warp scan", out + 128, 64);
    digest("warp sort", out + 192, 128);
    sorts<<<1, 64>>>(in, out);
    digest("radix sort", out, 192);
    digest("merge sort", out + 192, 150);
    digest("exchanges", out + 384, 192);
    neighbours<<<1, 64>>>(in, out);
    digest("flags", out, 128);
    digest("differences", out + 128, 128);
    digest("histogram", out + 256, 10);
    shifts_and_bits<<<1, 256>>>(in, out);
    digest("shifts", out, 256);
    digest("bits of a sum", out + 256, 1);
    return 0;
}
