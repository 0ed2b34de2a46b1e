#!/usr/bin/env python3
"""Times compiling and linking each workload's cuda.cu, or other files, beside nvcc."""

import argparse
import shlex
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from cost import measure
from run import HERE, Failure


def compare(compilers: list[str], source: Path, rounds: int, folder: str) -> list[float]:
    """Returns the least wall seconds of each compiler, then the least CPU seconds of each."""
    commands = [[*shlex.split(c), f"-I{HERE}", str(source), "-o", f"{folder}/program"] for c in compilers]
    # They take turns, so that drift affects them alike.
    costs = list(zip(*([measure(command) for command in commands] for _ in range(rounds))))
    wall = [min(cost.wall_seconds for cost in turns) for turns in costs]
    return wall + [min(cost.cpu_seconds for cost in turns) for turns in costs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="workloads or .cu files (default: all workloads)")
    parser.add_argument("--compiler", required=True, metavar="CMD", help="unwarp, with flags")
    parser.add_argument("--nvcc", default="nvcc -O3", metavar="CMD", help="the peer (default: nvcc -O3)")
    parser.add_argument("--rounds", type=int, default=2, metavar="N", help="the fastest counts (default: 2)")
    args = parser.parse_args()
    if not shutil.which(shlex.split(args.nvcc)[0]):
        parser.error("this comparison needs NVIDIA's nvcc, though no GPU")

    sources = [Path(name) if name.endswith(".cu") else HERE / name / "cuda.cu" for name in args.names]
    wall_ratios, cpu_ratios = [], []
    print(f"{'':<16}{'wall seconds':>24}{'CPU seconds':>24}")
    print(f"{'workload':<16}" + f"{'unwarp':>8}{'nvcc':>8}{'ratio':>8}" * 2)
    with tempfile.TemporaryDirectory() as folder:
        for source in sources or sorted(HERE.glob("*/cuda.cu")):
            wall, nvcc_wall, cpu, nvcc_cpu = compare([args.compiler, args.nvcc], source, args.rounds, folder)
            wall_ratios.append(wall / nvcc_wall)
            cpu_ratios.append(cpu / nvcc_cpu)
            row = (wall, nvcc_wall, wall_ratios[-1], cpu, nvcc_cpu, cpu_ratios[-1])
            label = source.parent.name if source.stem == "cuda" else source.stem
            print(f"{label[:16]:<16}" + "".join(f"{figure:>8.2f}" for figure in row), flush=True)
    wall, cpu = map(statistics.geometric_mean, (wall_ratios, cpu_ratios))
    print(f"{'geomean':<16}{wall:>24.2f}{cpu:>24.2f}")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
