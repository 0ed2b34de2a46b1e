#!/usr/bin/env python3
"""Time cuBLAS, cuSOLVER, cuFFT, cuSPARSE, Thrust and CUB beside the same jobs done without them.

A speed above 1 means that the CUDA library is the faster one.
"""

import argparse
import shlex
import subprocess
import tempfile
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "libraries"
LIBRARIES = "-lcusparse -lcublas -lcusolver -lcufft -lopenblas -lgomp".split()
PEERS = ["-llapacke", "-lfftw3f_omp", "-lfftw3f"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True, help="unwarp and its options")
    compiler = shlex.split(parser.parse_args().compiler)
    with tempfile.TemporaryDirectory() as folder:
        direct, program = f"{folder}/direct.o", f"{folder}/compare"
        for command in (
            ["g++", "-O3", "-march=native", "-fopenmp", "-c", f"{SOURCES}/direct.cpp", "-o", direct],
            [*compiler, f"{SOURCES}/compare.cu", direct, *LIBRARIES, *PEERS, "-o", program],
            [program],
        ):
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
