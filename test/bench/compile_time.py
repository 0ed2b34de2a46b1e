#!/usr/bin/env python3
"""Times compiling and linking each workload's cuda.cu, beside nvcc."""

import argparse
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from run import HERE, Failure, execute


def seconds(compiler: str, source: Path, folder: str) -> float:
    start = time.perf_counter()
    execute([*shlex.split(compiler), f"-I{HERE}", str(source), "-o", f"{folder}/program"])
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="workloads (default: all)")
    parser.add_argument("--compiler", required=True, metavar="CMD", help="unwarp, with flags")
    parser.add_argument("--nvcc", default="nvcc -O3", metavar="CMD", help="the peer (default: nvcc -O3)")
    parser.add_argument("--rounds", type=int, default=2, metavar="N", help="the fastest counts (default: 2)")
    args = parser.parse_args()
    if not shutil.which(shlex.split(args.nvcc)[0]):
        parser.error("this comparison needs NVIDIA's nvcc, though no GPU")

    ratios = []
    print(f"{'workload':<16}{'unwarp s':>10}{'nvcc s':>10}{'ratio':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for source in [HERE / name / "cuda.cu" for name in args.names] or sorted(HERE.glob("*/cuda.cu")):
            # The two take turns, so that drift affects them alike.
            turns = [[seconds(c, source, folder) for c in (args.compiler, args.nvcc)] for _ in range(args.rounds)]
            ours, theirs = min(turn[0] for turn in turns), min(turn[1] for turn in turns)
            ratios.append(ours / theirs)
            print(f"{source.parent.name:<16}{ours:>10.2f}{theirs:>10.2f}{ratios[-1]:>10.2f}", flush=True)
    print(f"{'geomean':<36}{statistics.geometric_mean(ratios):>10.2f}")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
