// PTX without a translation is an error at its line, but only where a kernel reaches it.
// RUN: not %unwarp --translate %s -o %t.cpp 2>&1 | FileCheck %s --implicit-check-not=error:

__device__ void neverCalled() { asm("tcgen05.fence::before_thread_sync;"); }
__device__ void calledByThat() { neverCalled(); }

template <int Generation> __device__ void wait() {
  if constexpr (Generation > 9)
    asm("tcgen05.wait::ld.sync.aligned;");
  else
    asm volatile("wgmma.fence.sync.aligned;");
  // CHECK-DAG: errors.cu:[[@LINE-1]]:5: error: unsupported PTX instruction 'wgmma.fence.sync.aligned'
}

__global__ void kernel(int X) {
  wait<8>();
  wait<9>();
  // CHECK-DAG: errors.cu:[[@LINE+1]]:3: error: unsupported PTX instruction 'add.quickly.s32'
  asm("add.quickly.s32 %0, %0, 1;" : "+r"(X));
  // CHECK-DAG: errors.cu:[[@LINE+1]]:3: error: unknown register 'pm9' in the PTX instruction 'mov.u32'
  asm("mov.u32 %0, %%pm9;" : "=r"(X));
  // CHECK-DAG: errors.cu:[[@LINE+1]]:3: error: there is no operand %2 in the PTX instruction 'neg.s32'
  asm("neg.s32 %0, %2;" : "=r"(X));
  // CHECK-DAG: errors.cu:[[@LINE+1]]:3: error: too many operands
  asm("not.b32 %0, %0, %0;" : "+r"(X));
  // CHECK-DAG: errors.cu:[[@LINE+1]]:3: error: expected ';' after 'not.b32' in PTX, not '%0;'
  asm("not.b32 %0 %0;" : "+r"(X));
  // CHECK-DAG: errors.cu:[[@LINE+1]]:3: error: unsupported constraint "+m" in PTX
  asm("not.b32 %0, %0;" : "+m"(X));
  static constexpr char Odd[] = ".odd";
  // CHECK-DAG: errors.cu:[[@LINE+1]]:{{.*}} error: a "C" operand makes no supported PTX
  asm("not%1.b32 %0, %0;" : "+r"(X) : "C"(Odd));
}

// CHECK-DAG: errors.cu:[[@LINE+1]]:{{.*}} error: the PTX label 'nowhere' is not in this function
__global__ void lost() { asm volatile("bra.uni nowhere;"); }
