// cp.async, ldmatrix and mma; loops; registers and carries that outlive their statement or function.
// flags: -arch=sm_80
#include "../rows.h"
#include <cuda_fp16.h>

__device__ __align__(16) __half source[Samples * 8];

__global__ void fill() {
    for (int i = threadIdx.x; i < Samples * 8; i += blockDim.x) source[i] = __half(int(scramble(i) % 15) - 7);
}

#define MATRICES(X) X(a[0]) X(a[3]) X(b[1]) X(d[0]) X(d[1]) X(d[2]) X(d[3]) X(h[0]) X(h[1]) X(n[1]) X(n[2]) X(old)

__global__ void multiply(Word *rows) {
    __shared__ __align__(16) __half tile[128][8];
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0, n[4];
    unsigned own = __cvta_generic_to_shared(tile[threadIdx.x]), a[4], b[2], h[2], old;
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(own), "l"(source + 8 * i), "r"(i % 5 ? 16 : 6));
    asm volatile("cp.async.commit_group;");
    asm volatile("cp.async.wait_group %0;" ::"n"(0));
    __syncthreads();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(own));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(b[0]), "=r"(b[1]) : "r"(own));
    float d[4] = {1, 2, 3, float(i)};
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
    asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%2,%3};"
        : "=r"(h[0]), "=r"(h[1]) : "r"(a[0]), "r"(a[1]), "r"(b[1]));
    asm("mma.sync.aligned.m16n8k16.row.col.s32.s8.u8.s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%7,%7,%7,%7};"
        : "=r"(n[0]), "=r"(n[1]), "=r"(n[2]), "=r"(n[3]) : "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(i));
    __syncthreads();
    asm volatile("{ .reg .u64 p; cvta.to.shared.u64 p, %1; red.shared.add.u32 [p+4], 5; ld.volatile.shared.u32 %0, [p + 8 - 4]; }"
                 : "=r"(old) : "l"(tile[threadIdx.x]) : "memory");
    MATRICES(EVALUATE)
}

__device__ __forceinline__ unsigned add_out(unsigned a, unsigned b) {
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}
__device__ __forceinline__ unsigned add_in(unsigned a, unsigned b) {
    asm volatile("addc.u32 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b));
    return a;
}

#define CHAINS(X) X(low) X(high) X(cube) X(steps)

__global__ void chains(Word *rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, row = 0;
    Word x = scramble(i), y = scramble(x);
    unsigned low = add_out(x, y), high = add_in(x >> 32, y >> 32), cube, steps;
    asm volatile("{ .reg .u32 square;");
    asm volatile("mul.lo.u32 square, %0, %0;" ::"r"(i));
    asm volatile("mul.lo.u32 %0, square, %1; }" : "=r"(cube) : "r"(i));
    asm(R"({ .reg .u32 %%left; .reg .pred done;  // counts the halvings
             mov.u32 %%left, %1; mov.u32 %0, 0;
         again: setp.eq.u32 done, %%left, 0; @done bra out;
             shr.u32 %%left, %%left, 1; add.u32 %0, %0, 1; bra.uni again;
         out: })" : "=r"(steps) : "r"(i));
    CHAINS(EVALUATE)
}

int main(int, char **argv) {
    fill<<<1, 128>>>();
    RUN_ROWS(multiply, MATRICES)
    RUN_ROWS(chains, CHAINS)
}
