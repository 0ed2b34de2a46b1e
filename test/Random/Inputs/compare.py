#!/usr/bin/env python3
"""Runs random kernels as lane loops and on fibers, and compares what they compute.

A kernel's number is its seed: `--first N --count 1 --keep DIR` repeats it alone.
"""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generate import program

BATCH = 20
WAYS = {"loops": ["-Minfo=missed"], "fibers": ["--lowering=fibers", "-Ofc=max"]}


def call(command: list[str]) -> subprocess.CompletedProcess[str]:
    # A retry after the host compiler has rejected the loops counts as a failure.
    environment = {**os.environ, "UNWARP_STRICT": "1"}
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True, timeout=900)


def compare(compiler: list[str], seeds: range, folder: Path) -> tuple[int, list[str]]:
    """How many kernels agree, and what went wrong. One that has no lane loops does not count."""
    source = folder / f"kernels{seeds.start}.cu"
    source.write_text(program(seeds.start, len(seeds)))
    results, missed = [], 0
    for way, flags in WAYS.items():
        built = source.with_suffix(f".{way}")
        try:
            missed += call([*compiler, "-w", *flags, str(source), "-o", str(built)]).stderr.count("not optimized")
            results.append(call([str(built)]).stdout.splitlines())
        except subprocess.SubprocessError as error:
            return 0, [f"kernels from {seeds.start}: {error} {str(getattr(error, 'stderr', ''))[:400]}"]
    faults = [f"{one} as loops, {other} on fibers" for one, other in zip(*results, strict=True) if one != other]
    return len(seeds) - missed - len(faults), faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--keep", type=Path, help="a folder for the sources and programs")
    options = parser.parse_args()

    seeds = range(options.first, options.first + options.count)
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    agreed = failed = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for count, lines in pool.map(lambda batch: compare(shlex.split(options.compiler), batch, folder), batches):
            agreed += count
            failed += len(lines)
            print(*lines, sep="\n", end="\n" if lines else "", flush=True)
    print(f"{agreed} of {len(seeds)} kernels agree")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
