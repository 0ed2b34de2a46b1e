#!/usr/bin/env python3
"""Measures unwarp on very large generated inputs.

growth    time and memory to translate one file, as its number of kernels grows
project   builds a CMake project of many files, runs it, and checks every kernel's result
"""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from cost import measure
from run import Failure, execute

KERNELS_PER_FILE = 20

COMMON = """\
#pragma once
#include <cstdio>
constexpr int Threads = 64;
__host__ __device__ inline unsigned mix(unsigned x, unsigned seed) { return (x ^ seed) * 2654435761u >> 7; }
"""

# Three shapes of kernel. Each leaves the sum of mix(t, SEED) over its threads in *out.
SHAPES = [
    """\
  __shared__ unsigned part[Threads];
  part[threadIdx.x] = mix(threadIdx.x, SEED);
  for (unsigned half = Threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    *out = part[0];
""",
    """\
  unsigned sum = mix(threadIdx.x, SEED);
  for (int offset = 16; offset > 0; offset /= 2)
    sum += __shfl_down_sync(~0u, sum, offset);
  if (threadIdx.x % 32 == 0)
    atomicAdd(out, sum);
""",
    """\
  for (unsigned t = threadIdx.x; t < Threads; t += blockDim.x)
    atomicAdd(out, mix(t, SEED));
""",
]


def kernel(number: int) -> str:
    """A kernel, and a host function that returns whether it gave the right result."""
    return f"""\
__global__ void kernel{number}(unsigned *out) {{
{SHAPES[number % len(SHAPES)].replace("SEED", f"{number}u")}}}
bool check{number}(unsigned *out) {{
  *out = 0;
  kernel{number}<<<1, Threads>>>(out);
  unsigned expected = 0;
  for (unsigned t = 0; t < Threads; ++t)
    expected += mix(t, {number}u);
  return cudaDeviceSynchronize() == cudaSuccess && *out == expected;
}}
"""


def host_code(name: str, lines: int) -> str:
    """Most of an application is not kernels."""
    statements = 45
    text = ""
    for function in range(-(-lines // (statements + 3))):
        text += f"unsigned {name}_{function}(unsigned a, unsigned b) {{\n"
        for step in range(statements):
            text += f"  a = mix(a, b + {function}u);\n" if step % 2 else f"  b += a >> {step % 13};\n"
        text += "  return a ^ b;\n}\n"
    return text


def write_project(folder: Path, kernels: int, lines: int) -> int:
    """Returns the number of lines written."""
    files = {"common.h": COMMON}
    starts = range(0, kernels, KERNELS_PER_FILE)
    for start in starts:
        text = '#include "common.h"\n' + "".join(map(kernel, range(start, min(start + KERNELS_PER_FILE, kernels))))
        files[f"part{start}.cu"] = text + host_code(f"host{start}", lines // len(starts) - text.count("\n"))
    declarations = "".join(f"bool check{number}(unsigned *);\n" for number in range(kernels))
    calls = "".join(f"  right += check{number}(out);\n" for number in range(kernels))
    files["main.cu"] = f"""\
#include "common.h"
{declarations}int main() {{
  unsigned *out, right = 0;
  cudaMallocManaged(&out, sizeof *out);
{calls}  printf("%u of {kernels} kernels are right\\n", right);
  return right != {kernels};
}}
"""
    for name, text in files.items():
        (folder / name).write_text(text)
    sources = " ".join(name for name in files if name.endswith(".cu"))
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.25)\nproject(large CUDA)\nadd_executable(large {sources})\n"
    )
    return sum(text.count("\n") for text in files.values())


def growth(compiler: list[str], counts: list[int], folder: Path) -> None:
    print(f"{'kernels':>8}{'CPU s':>10}{'MiB':>8}{'ms each':>10}")
    for count in counts:
        source = folder / "growth.cu"
        source.write_text(COMMON.replace("#pragma once\n", "") + "".join(map(kernel, range(count))))
        _, seconds, memory = measure([*compiler, "--translate", str(source), "-o", os.devnull])
        print(f"{count:>8}{seconds:>10.1f}{memory:>8.0f}{1000 * seconds / count:>10.2f}", flush=True)


def project(compiler: list[str], kernels: int, lines: int, folder: Path) -> None:
    written = write_project(folder, kernels, lines)
    build = str(folder / "build")
    settings = [f"-DCMAKE_CUDA_COMPILER={compiler[0]}", f"-DCMAKE_CUDA_FLAGS={shlex.join(compiler[1:])}"]
    execute(["cmake", "-S", str(folder), "-B", build, "-G", "Ninja", *settings])
    _, seconds, memory = measure(["ninja", "-C", build, "-j", str(len(os.sched_getaffinity(0)))])
    print(f"{written} lines built in {seconds:.0f} CPU seconds, with at most {memory:.0f} MiB a process")
    print(execute([f"{build}/large"]), end="")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("only", nargs="?", choices=["growth", "project"], help="default: both")
    add("--compiler", required=True, metavar="CMD", help="unwarp, by its absolute path, with flags")
    add("--counts", type=int, nargs="+", default=[1000, 3000, 10000], metavar="N", help="kernels, for growth")
    add("--kernels", type=int, default=2000, metavar="N", help="in the project (default: 2000)")
    add("--lines", type=int, default=1_000_000, metavar="N", help="in the project (default: a million)")
    args = parser.parse_args()

    compiler = shlex.split(args.compiler)
    with tempfile.TemporaryDirectory() as folder:
        if args.only != "project":
            growth(compiler, args.counts, Path(folder))
        if args.only != "growth":
            project(compiler, args.kernels, args.lines, Path(folder))
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
