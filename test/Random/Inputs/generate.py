"""Writes a CUDA program of random race-free kernels, which prints one checksum for each.

The same text is a C++ program once reference.h is included ahead of it.
"""

from __future__ import annotations

from layouts import Layouts
from statements import Context

SHAPES = [
    (1, 1, 1), (7, 1, 1), (32, 1, 1), (33, 1, 1), (64, 1, 1), (96, 1, 1), (100, 1, 1), (128, 1, 1), (256, 1, 1),
    (8, 8, 1), (16, 16, 1), (16, 3, 1), (32, 4, 1), (5, 7, 1), (64, 2, 1), (1, 64, 1), (4, 4, 4), (3, 5, 2),
]  # fmt: skip

PRELUDE = """#include <cstdio>

// The reference has its own meaning for these.
#ifdef __CUDACC__
#define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)
#define QUOTIENT(a, b) ((a) / (b))
#define REMAINDER(a, b) ((a) % (b))
#define SHIFTED(a, b) ((a) >> (b))
#define UNSIGNED(real) (real)
#define POLL(value) (value)
#include <cooperative_groups.h>
#define GRID_SYNC() cooperative_groups::this_grid().sync()
template <class... Parameters, class... Values>
void LAUNCH_TOGETHER(void (*kernel)(Parameters...), dim3 grid, dim3 block, Values... values) {
  void *arguments[] = {&values...};
  cudaLaunchCooperativeKernel(kernel, grid, block, arguments);
}
#endif

struct Pair {
  unsigned low, high;
  __device__ unsigned &pick(bool first) { return first ? low : high; }
};

#define STATE                                                                           \\
  const int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);    \\
  const int size = blockDim.x * blockDim.y * blockDim.z;                                \\
  const int g = (blockIdx.y * gridDim.x + blockIdx.x) * size + t;                       \\
  const int x = blockIdx.x * blockDim.x + threadIdx.x, lane = t % 32, warp = t / 32;    \\
  unsigned a = in[g % 997], b = g, c = seed, few[4] = {1, a, 3, 4};                     \\
  Pair pair = {b, 5};                                                                   \\
  (void)x, (void)lane, (void)warp
#define RESULT (a + 3 * b + 5 * c + 7 * pair.low + 11 * pair.high + few[0] + few[1] * few[2] + few[3])
#define ARGUMENTS const unsigned *in, unsigned *out, const unsigned *alias, int far, int n, int k, unsigned seed
#define PARAMETERS ARGUMENTS, unsigned *shared, unsigned (*tile)[16]

__device__ unsigned sums[16], words[4096];
#define shaky ((volatile unsigned *)words)

// A size that the translator cannot guess.
static dim3 hidden(dim3 size) {
  volatile unsigned x = size.x, y = size.y, z = size.z;
  const unsigned sizes[] = {x, y, z};
  return dim3(sizes[0], sizes[1], sizes[2]);
}

constexpr int Slots = 6 * 256 * 21 + 32;
// `alias + far` is `out`, though `alias` points into another allocation.
static unsigned *in, *out, *alias;
static int far;

static void finish(int kernel) {
  static unsigned result[Slots + 16 + 4096];
  const int error = cudaMemcpy(result, out, Slots * 4, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&result[Slots], sums, sizeof sums);
  cudaMemcpyFromSymbol(&result[Slots + 16], words, sizeof words);
  unsigned long long sum = 0;
  for (unsigned value : result)
    sum = sum * 1000003 + value;
  std::printf("kernel%d %d %llx\\n", kernel, error, sum);
  std::fflush(stdout);
  cudaMemset(out, 0, Slots * 4);
  cudaMemcpyToSymbol(sums, out, sizeof sums);
  cudaMemcpyToSymbol(words, out, sizeof words);
}
"""

MAIN = """
int main() {{
  cudaMallocManaged(&in, 2000 * 4);
  cudaMalloc(&out, Slots * 4);
  cudaMalloc(&alias, Slots * 4);
  far = int(((long)out - (long)alias) / 4);
  alias = (unsigned *)((long)out - 4L * far);
  cudaMemset(out, 0, Slots * 4);
  for (unsigned i = 0; i < 2000; ++i)
    in[i] = (i * 2654435761u) >> 9;
{launches}
}}
"""


class Generator(Layouts):
    def kernel(self, number: int) -> tuple[str, str]:
        """The definition and the launch."""
        self.warps = self.number(0, 2) == 0 or "lanes cross" in self.features
        self.barriers = self.number(0, 1) == 0 or bool(self.features & {"barriers cross", "departures", "waits"})
        self.large = self.number(0, 9) == 0
        bit = self.pick("1", "4", "16", "(1 << k)")
        self.partner = self.pick(f"((t ^ {bit}) < size ? t ^ {bit} : t)", "((t + k) % size)", "((t + 20) % size)")
        top = Context(leave="out[16 + g] = RESULT; return;")
        cooperative = "grid barriers" in self.features and self.number(0, 1) == 0
        parts = [
            "STATE;\n__shared__ unsigned tile[16][16];\nunsigned *shared = &tile[0][0];",
            "unsigned many[300] = {};" if self.large else "",
            "for (int i = t; i < 256; i += size) shared[i] = i;\n__syncthreads();" if self.barriers else "",
            self.tree(top) if "layouts" in self.features else "",
            self.wait(top) if "waits" in self.features else "",
            self.chain(top) if "chains" in self.features else "",
            self.grid_barrier(top, cooperative) if "grid barriers" in self.features else "",
            self.block(top),
            self.departure(top) if "departures" in self.features else "",
            top.leave,
        ]
        body = "\n".join(part for part in parts if part)
        definition = f"{''.join(self.helpers)}__global__ void kernel{number}(ARGUMENTS) {{\n{body}\n}}\n"
        shape = "dim3{}".format(self.random.choice(SHAPES))
        size = self.pick(shape, shape, f"hidden({shape})")
        numbers = f"{self.number(0, 1000)}, {self.number(0, 5)}, {self.number(1, 1 << 30)}u"
        how = "LAUNCH_TOGETHER" if cooperative else "LAUNCH"
        launch = f"{how}(kernel{number}, dim3(3, 2), {size}, in, out, alias, far, {numbers});"
        return definition, f"  {launch}\n  finish({number});"


def program(seeds: list[int]) -> str:
    """Each kernel depends on its own seed alone, which is also its number."""
    definitions, launches = zip(*(Generator(seed).kernel(seed) for seed in seeds))
    return PRELUDE + "\n".join(definitions) + MAIN.format(launches="\n".join(launches))
