// With -rdc, Thrust brings in the device's own launch calls, and libcu++ names the cooperative groups.
// flags: -rdc=true
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <cstdio>
#include <cstring>

using namespace cooperative_groups;

__global__ void child(char factor, int *out) {
    thread_block block = this_thread_block();
    out[block.thread_rank()] = factor * block.thread_rank();
}

__global__ void parent(int *out) {
    char *buffer = static_cast<char *>(cudaGetParameterBuffer(8, 16));
    buffer[0] = 3;
    memcpy(buffer + 8, &out, sizeof out);
    out[8] = 1000 + cudaLaunchDevice((void *)child, buffer, dim3(1), dim3(8), 0, 0);
}

int main() {
    thrust::device_vector<int> values(9);
    parent<<<1, 1>>>(thrust::raw_pointer_cast(values.data()));
    printf("%d\n", cudaDeviceSynchronize());
    printf("%d\n", thrust::reduce(values.begin(), values.end()));
}
