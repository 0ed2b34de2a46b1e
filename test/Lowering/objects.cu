// Objects become registers or arrays, and generated code names none of the user's types.
// RUN: %unwarp -Minfo=all -Werror=unoptimized --translate %s -o %t.cpp 2> %t.remarks
// RUN: FileCheck %s < %t.cpp
// RUN: FileCheck %s --check-prefix=NOTE < %t.remarks
// RUN: g++ -O2 -Wall -Wextra -Werror $(%unwarp --cflags) %t.cpp $(%unwarp --libs) -o %t && %t
#include "Inputs/expect.h"

class Body {
  float mass;

public:
  float3 at;
  __host__ __device__ explicit Body(int seed) : mass(seed), at{1, 2, 3} {}
  __device__ float moment() const { return mass * at.y; }
};

// NOTE: kernel 'fields' optimized
// NOTE: kept per thread between loops: mine_mass, mine_at_y
// CHECK-LABEL: namespace unwarp_fields
// CHECK: struct Body {
// CHECK-NEXT: float mass;
__global__ void fields(int *out, const Body *bodies) {
  Body mine = bodies[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = mine.moment();
}

// NOTE: kernel 'indexed' optimized
// NOTE: 'counts' is kept as one array per element
// CHECK-LABEL: namespace unwarp_indexed
// CHECK: int counts[50][32];
__global__ void indexed(int *out, int n) {
  int counts[50] = {};
  for (int k = 0; k < n; ++k)
    counts[k % 50] += threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = counts[n % 7];
}

// NOTE: kernel 'punned' optimized
// NOTE-NOT: stays in memory
__global__ void punned(int *out) {
  union {
    double real;
    unsigned halves[2];
    unsigned char bytes[8];
  } both = {double(threadIdx.x + 1)};
  both.bytes[0] = 5;
  const int offset = 2;
  auto pick = [&](bool low) { return low ? both.halves[0] : offset; };
  out[threadIdx.x] = int(both.real) + pick(true) + pick(false);
}

// NOTE: kernel 'escapes' optimized
// NOTE: 'mine' stays in memory
__global__ void escapes(int *out, int **slots) {
  int mine = threadIdx.x;
  slots[threadIdx.x] = &mine;
  __syncthreads();
  *slots[threadIdx.x] += 5;
  out[threadIdx.x] = mine;
}

// Without a target, a loop with a stride is left to the host compiler's own judgement.
// CHECK-LABEL: namespace unwarp_column
// CHECK: void block_32x1x1(
// CHECK-NOT: omp simd
// CHECK: in[(long)lane * 20L]
__global__ void column(int *out, const int *in) { out[threadIdx.x] = in[threadIdx.x * 20] + 1; }

__device__ int larger(int a, int b) { return a > b ? a : b; }
template <class Op> __device__ int withNeighbour(int value, Op op) {
  return op(value, __shfl_xor_sync(~0u, value, 1));
}
template <class Op> __device__ int byReference(int value, Op &&op) {
  return withNeighbour(value, op);
}

// A function that is passed as a constant is inlined like any other.
// NOTE: kernel 'passed' optimized
// NOTE-NEXT: specialized for
__global__ void passed(int *out) {
  const int low = threadIdx.x, fixed = 3;
  auto pick = [&](bool own) { return own ? low : fixed; };
  out[threadIdx.x] = byReference(pick(true), larger) + pick(false);
}

struct Fragment {
  enum { size = 2 };
  int part[size];
};
__global__ void enumeratorOfElement(int *out, int which) {
  Fragment fragments[3] = {};
  const long start = clock();
  __syncthreads();
  out[threadIdx.x] = fragments[which++].size + which + (clock() >= start);
}

struct Walk {
  int steps, strides[4];
};
struct Cursor {
  const Walk &before;
  int low[2], high[2];
  const Walk &after;
};
// The references become registers, so the argument is not copied and the threads agree on its loop.
// NOTE: kernel 'besideAnArray' optimized
__global__ void besideAnArray(int *out, Walk walk, int which) {
  Cursor cursor{walk, {1, 2}, {3, 4}, walk};
  for (int step = 0; step < cursor.before.steps; ++step) {
    __syncthreads();
    cursor.low[which + step] += cursor.after.strides[step] * threadIdx.x;
  }
  out[threadIdx.x] = cursor.low[1] + 10 * cursor.high[0];
}

struct Counted {
  int *alive;
  __device__ explicit Counted(int *alive) : alive(alive) { ++*alive; }
  __device__ Counted(const Counted &other) : Counted(other.alive) {}
  __device__ ~Counted() { --*alive; }
};
// A closure destroys its captures, and a temporary is destroyed only if it was made.
// NOTE: kernel 'lifetimes' optimized
__global__ void lifetimes(int *out) {
  int alive = 0, seen = 0;
  const Counted first(&alive);
  seen += [first] { return *first.alive; }();
  for (int round = 0; round < out[threadIdx.x] % 2 + 2; ++round)
    seen += (threadIdx.x + round) % 2 && *Counted(&alive).alive == 2 ? 10 : 0;
  out[threadIdx.x] = seen + 100 * alive;
}

struct Ending {
  int *ended, value;
  __device__ Ending(int *ended, int value) : ended(ended), value(value) {}
  __device__ Ending(const Ending &other) : ended(other.ended), value(other.value) {}
  __device__ ~Ending() { ++*ended; }
};
__device__ Ending firstAbove(int *ended, int limit) {
  for (int i = 0;; ++i) {
    Ending tried(ended, i);
    if (i > limit)
      return tried;
  }
}
struct Holder {
  int extra;
  __device__ int capture(const Ending &counted) {
    return [this, counted] { return counted.value + extra; }();
  }
};
__global__ void namedResults(int *out) {
  int ended = 0;
  {
    const Ending found = firstAbove(&ended, threadIdx.x);
    out[threadIdx.x] = [found] { return found.value; }() + Holder{1}.capture(found);
  }
  out[threadIdx.x] += 100 * ended;
}

__global__ void lambdaAsPointer(int *out) {
  int (*plain)(int) = [](int x) { return x + 40; };
  int (*generic)(int) = [](auto x) { return 2 * x; };
  out[threadIdx.x] = generic(plain(threadIdx.x));
}

struct Table {
  int (*entry)(int);
  static __device__ int same(int x) { return x; }
};
__device__ decltype(nullptr) none(int &calls) { return ++calls, nullptr; }
__device__ void ignore(...) {}
__global__ void effectsOfOperands(int *out) {
  using Scalar = int;
  int calls = 0, *top = out + 2;
  const Table table{Table::same};
  (--top)->~Scalar();
  __builtin_prefetch(--top);
  const int *null = none(calls);
  ignore(++calls);
  (++calls, table).entry(0);
  top[threadIdx.x] = calls + (null != nullptr);
}

__global__ void overaligned(int *out) {
  alignas(16) char bytes[20];
  out[threadIdx.x] = reinterpret_cast<size_t>(bytes) % 16;
}

__device__ constexpr int whenEvaluated() { return __builtin_is_constant_evaluated() ? 1 : 2; }
__device__ int byReference(const int &x) { return x; }
template <int Size> __device__ int sumOfText(int first) {
  char text[Size] = "ab";
  text[first % Size] += 1;
  return text[0] + text[1] + text[Size - 1];
}
__global__ void constants(int *out) {
  constexpr int early = whenEvaluated();
  int late = whenEvaluated();
  out[threadIdx.x] = 10 * byReference(early) + late + sumOfText<4>(4 * threadIdx.x);
  out[threadIdx.x] -= sumOfText<8>(8 * threadIdx.x);
}

int main() {
  int *counts = array(32, 1);
  lifetimes<<<1, 32>>>(counts);
  expect("lifetimes", counts, 32, [](int i) { return i % 2 ? 122 : 112; });
  int *sizes = array(8);
  enumeratorOfElement<<<1, 8>>>(sizes, 1);
  expect("enumeratorOfElement", sizes, 8, [](int) { return 5; });
  int *out = array(32);
  besideAnArray<<<1, 32>>>(out, {2, {5, 7}}, 1);
  expect("besideAnArray", out, 32, [](int i) { return 32 + 75 * i; });
  fields<<<1, 32>>>(out, array<Body>(32, 1));
  expect("fields", out, 32, [](int i) { return 2 * i; });
  indexed<<<1, 32>>>(out, 103);
  expect("indexed", out, 32, [](int i) { return 2 * i; });
  punned<<<1, 32>>>(out);
  expect("punned", out, 32, [](int i) { return i + 8; });
  escapes<<<1, 32>>>(out, (int **)array<long>(32));
  expect("escapes", out, 32, [](int i) { return i + 5; });
  column<<<1, 32>>>(out, array(640, 1));
  expect("column", out, 32, [](int i) { return 20 * i + 1; });
  passed<<<1, 32>>>(out);
  expect("passed", out, 32, [](int i) { return (i | 1) + 3; });
  namedResults<<<1, 32>>>(out);
  expect("namedResults", out, 32, [](int i) { return 2 * i + 3 + 100 * (i + 4); });
  lambdaAsPointer<<<1, 32>>>(out);
  expect("lambdaAsPointer", out, 32, [](int i) { return 2 * i + 80; });
  effectsOfOperands<<<1, 32>>>(out);
  expect("effectsOfOperands", out, 32, [](int) { return 3; });
  constants<<<1, 32>>>(out);
  expect("constants", out, 32, [](int) { return 12; });
  overaligned<<<1, 32>>>(out);
  expect("overaligned", out, 32, [](int) { return 0; });
}
