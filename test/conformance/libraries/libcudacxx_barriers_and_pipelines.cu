// cuda::barrier in split steps, pipelines of each kind, semaphores and latches, with spans and complex numbers.
// tolerance: 1e-5
#include "parts/helpers.h"
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/complex>
#include <cuda/std/span>
#include <cuda_pipeline.h>
#include <new>

namespace cg = cooperative_groups;
constexpr auto block_scope = cuda::thread_scope_block;

__global__ void split_barrier(cuda::std::span<const int> in, int *out) {
    __shared__ cuda::barrier<block_scope> barrier;
    __shared__ int tile[64];
    auto block = cg::this_thread_block();
    int t = threadIdx.x, sum = 0;
    if (t == 0) init(&barrier, 64);
    block.sync();
    for (int step = 0; step < 4; step++) {
        if (step == 2 && t >= 32) {
            barrier.arrive_and_drop();
            break;
        }
        cuda::memcpy_async(&tile[t], in.subspan(64 * step).data() + t, sizeof(int), barrier);
        auto token = barrier.arrive();
        sum *= 3;
        barrier.wait(cuda::std::move(token));
        sum += tile[t ^ (step < 2 ? 63 : 31)];
        barrier.arrive_and_wait();
    }
    out[t] = sum;
}

template <bool partitioned> __global__ void stages(const int *in, int *out) {
    __shared__ cuda::pipeline_shared_state<block_scope, 2> state;
    __shared__ int tiles[2][32];
    auto block = cg::this_thread_block();
    int t = threadIdx.x, sum = 0;
    bool produces = !partitioned || t < 32, consumes = !partitioned || t >= 32;
    auto role = t < 32 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
    auto pipe = partitioned ? cuda::make_pipeline(block, &state, role) : cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < 7; used++) {
        for (; produces && fetched < 7 && fetched < used + 2; fetched++) {
            pipe.producer_acquire();
            if (partitioned) cuda::memcpy_async(&tiles[fetched % 2][t], in + 32 * fetched + t, cuda::aligned_size_t<4>(4), pipe);
            else cuda::memcpy_async(block, tiles[fetched % 2], in + 32 * fetched, sizeof tiles[0], pipe);
            pipe.producer_commit();
        }
        if (!consumes) continue;
        pipe.consumer_wait();
        sum = sum * 3 + tiles[used % 2][(t * 5 + used) % 32];
        pipe.consumer_release();
    }
    out[t] = sum;
}

__global__ void own_pipeline(const int *in, int *out) {
    __shared__ int4 tile[64];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&tile[t], in + 4 * t, 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[t] = tile[t].x + 2 * tile[t].z + 1000 * tile[t].w;
}

struct Meeting {
    cuda::binary_semaphore<cuda::thread_scope_device> lock{1};
    cuda::latch<cuda::thread_scope_device> done{96};
    cuda::atomic<int *, cuda::thread_scope_device> next;
    int guarded = 0;
};

__global__ void meet(Meeting *meeting) {
    meeting->lock.acquire();
    meeting->guarded += threadIdx.x;
    meeting->lock.release();
    meeting->done.arrive_and_wait();
    *meeting->next++ = meeting->guarded;
}

__global__ void complex_math(float x) {
    cuda::std::complex<float> z(x, -2), w = (z * 2.0f + 1.0f) / cuda::std::complex<float>(1e20f, 3e20f) * 1e20f;
    w -= cuda::std::exp(z) * cuda::std::sqrt(z);
    printf("complex %.6f %.6f %.6f %.6f\n", w.real(), w.imag(), cuda::std::abs(w), cuda::std::sqrt(x));
}

int main() {
    int *in = managed<int>(256), *out = managed<int>(96);
    for (int i = 0; i < 256; i++) in[i] = i * 7919 % 1009;
    split_barrier<<<1, 64>>>({in, 256}, out);
    digest("barrier", out, 64);
    stages<false><<<1, 96>>>(in, out);
    digest("unified", out, 96);
    stages<true><<<1, 96>>>(in, out);
    digest("partitioned", out, 96);
    own_pipeline<<<1, 64>>>(in, out);
    digest("zero fill", out, 64);
    Meeting *meeting = new (managed<Meeting>(1)) Meeting;
    meeting->next = out;
    meet<<<1, 96>>>(meeting);
    digest("semaphore and latch", out, 96);
    complex_math<<<1, 1>>>(0.75f);
    return cudaDeviceSynchronize();
}
