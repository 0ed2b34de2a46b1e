#!/usr/bin/env python3
"""Runs random kernels by default and on fibers, and checks both against a reference built by plain g++.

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
from dataclasses import dataclass, field
from pathlib import Path

from generate import program

# Each program pays for its headers. Optimizing one kernel costs ten times as much as all the rest.
BATCH, OPTIMIZED_BATCH = 40, 10
REFERENCE = ["g++", "-std=c++17", "-O0", "-fwrapv", "-include", str(Path(__file__).with_name("reference.h")), "-xc++"]
BUILD_SECONDS, RUN_SECONDS = 900, 60


@dataclass
class Outcome:
    agreed: int = 0
    in_lane_loops: int = 0
    faults: list[str] = field(default_factory=list)


def call(command: list[str], seconds: int) -> subprocess.CompletedProcess[str]:
    # A retry after the host compiler has rejected the loops counts as a failure.
    environment = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive", **os.environ, "UNWARP_STRICT": "1"}
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True, timeout=seconds)


def compare(compiler: list[str], seeds: list[int], optimize: bool, folder: Path) -> Outcome:
    source = folder / f"kernels{seeds[0]}.cu"
    source.write_text(program(seeds))
    commands = {
        "reference": REFERENCE,
        "default": [*compiler, "-Minfo=missed", *([] if optimize else ["-Ofc=max"])],
        "fibers": [*compiler, "--lowering=fibers", "-Ofc=max"],
    }
    lines, missed = {}, 0
    for way, command in commands.items():
        built = source.with_suffix(f".{way}")
        try:
            missed += call([*command, "-w", str(source), "-o", str(built)], BUILD_SECONDS).stderr.count("not optimized")
            lines[way] = call([str(built)], RUN_SECONDS).stdout.splitlines()
        except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
            if len(seeds) == 1:
                return Outcome(faults=[f"kernel{seeds[0]}, {way}: {error} {str(error.stderr)[:400]}"])
            half = len(seeds) // 2
            return total([compare(compiler, part, optimize, folder) for part in (seeds[:half], seeds[half:])])
        finally:
            built.unlink(missing_ok=True)
    faults = [
        ", ".join(f"{way}: {line}" for way, line in zip(lines, results))
        for results in zip(*lines.values(), strict=True)
        if len(set(results)) != 1
    ]
    return Outcome(len(seeds) - len(faults), len(seeds) - missed, faults)


def total(parts: list[Outcome]) -> Outcome:
    faults = [fault for part in parts for fault in part.faults]
    return Outcome(sum(part.agreed for part in parts), sum(part.in_lane_loops for part in parts), faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--optimize-every",
        type=int,
        default=20,
        metavar="N",
        help="the host compiler optimizes the kernels whose number is a multiple of N (default 20)",
    )
    parser.add_argument("--keep", type=Path, help="a folder for the sources")
    options = parser.parse_args()

    seeds = range(options.first, options.first + options.count)
    batches = []
    for optimize, size in (True, OPTIMIZED_BATCH), (False, BATCH):
        chosen = [seed for seed in seeds if (seed % options.optimize_every == 0) == optimize]
        batches += [(chosen[start : start + size], optimize) for start in range(0, len(chosen), size)]
    compiler, outcomes = shlex.split(options.compiler), []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for outcome in pool.map(lambda batch: compare(compiler, batch[0], batch[1], folder), batches):
            outcomes.append(outcome)
            for fault in outcome.faults:
                print(fault, flush=True)
    result = total(outcomes)
    print(f"{result.agreed} of {len(seeds)} kernels agree with the reference both ways")
    print(f"{result.in_lane_loops} have lane loops")
    return 1 if result.faults else 0


if __name__ == "__main__":
    sys.exit(main())
