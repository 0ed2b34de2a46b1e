// RUN: %unwarp -Ofc=mid %s -o %t
// RUN: %t 2>&1 | count 0
// RUN: env OMP_NUM_THREADS=4 UNWARP_PROFILE=%t.json UNWARP_TRACE=%t.trace %t 2>&1 | FileCheck %s
// RUN: %python -m json.tool --compact %t.json | FileCheck %s --check-prefix=JSON
// RUN: %python -m json.tool --compact %t.trace | FileCheck %s --check-prefix=TRACE
// RUN: env UNWARP_TRACE=%t.missing/trace %t 2>&1 | FileCheck %s --check-prefix=UNWRITABLE
// RUN: env UNWARP_PROFILE=1 UNWARP_LOWERING=fibers %t 2>&1 | FileCheck %s --check-prefix=FIBERS
// RUN: env UNWARP_LOWERING=threads %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: rm -f %t.pipe && mkfifo %t.pipe && exec 3<> %t.pipe
// RUN: env UNWARP_TRACE=%t.pipe %t && test -p %t.pipe && head -n 1 <&3 | grep traceEvents

// CHECK: time (ms) share launches each (us) verdict kernel
// CHECK-DAG: % 1 {{[0-9.]+}} not optimized slow ({{.*}}profile.cu:[[#SLOW:]])
// CHECK-DAG: % 4 {{[0-9.]+}} optimized fill<float> ({{.*}}profile.cu:
// CHECK-DAG: % 1 {{[0-9.]+}} [{{.*}}, 4096 bytes]
// CHECK: profile.cu:[[#SLOW]]: note: kernel 'slow' had too few blocks in 1 of 1 launches (1 for 4 cores)

// JSON: {"version":1,"kernels":[
// JSON-SAME: {"name":"fill<float>","file":"{{[^"]*}}profile.cu","line":{{[0-9]+}},"optimized":true,"launches":4,"seconds":

// TRACE-DAG: "args":{"name":"default stream"}
// TRACE-DAG: "args":{"name":"stream {{[0-9]+}}"}
// TRACE-DAG: {"ph":"B","cat":"nvtx","name":"say \"caf\u00e9\" or caf\u00e9\n"
// TRACE-DAG: {"ph":"E","cat":"nvtx"
// TRACE-DAG: {"ph":"e","cat":"nvtx","name":"whole"
// TRACE-DAG: "cat":"kernel","name":"slow"{{[^}]*}}"size":"grid (1,1,1), block (2,1,1)"
// TRACE-DAG: "cat":"transfer"

// FIBERS: 'fill<float>' ran without its lane loops in 4 of 4 launches, as UNWARP_LOWERING asks
// UNKNOWN: unwarp: UNWARP_LOWERING must be loops or fibers, not 'threads'

// UNWRITABLE: unwarp: cannot write '{{.*}}.missing/trace': No such file or directory
#include <unwarp/profile.h>

template <class T> __global__ void fill(T *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void slow(volatile float *flag) {
  for (long long start = clock64(); *flag != 0 && clock64() - start < 2000000;) {
  }
  // Lanes that meet at different statements need fibers.
  if (threadIdx.x == 0)
    flag[1] = __shfl_sync(3, flag[2], 1);
  else
    flag[3] = __shfl_sync(3, flag[4], 0);
}

float *data, host[1024];

// Launches from static destructors count too.
struct Last {
  ~Last() { fill<<<8, 128>>>(data); }
} last;

int main() {
  uint64_t whole = unwarpStartRange("whole");
  cudaMalloc(&data, sizeof host);
  unwarpPushRange("say \"caf\xc3\xa9\" or caf\xe9\n");
  for (int i = 0; i < 3; ++i)
    fill<<<8, 128>>>(data);
  unwarpPopRange();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  slow<<<1, 2, 0, stream>>>(data);
  cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
  unwarpEndRange(whole);
}
