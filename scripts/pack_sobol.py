#!/usr/bin/env python3
"""Pack Joe and Kuo's Sobol parameters into runtime/src/curand/joe_kuo_6.bin.

The input is SciPy's copy of their file new-joe-kuo-6.21201, which Debian's python3-scipy installs as
scipy/stats/_sobol_direction_numbers.npz. The output is a stream of bits, lowest first. Each dimension
after the first has its polynomial in 19 bits, then each initial number m[i] < 2^(i+1) in i bits, without
its lowest, which is set.
"""

import argparse
import array
import zipfile
from pathlib import Path

DIMENSIONS = 20_000
POLYNOMIAL_BITS = 19
OUTPUT = Path(__file__).resolve().parent.parent / "runtime/src/curand/joe_kuo_6.bin"


def integers(archive: zipfile.ZipFile, name: str) -> list[int]:
    """The items of a NumPy array of 64-bit integers, in the order in which they are stored."""
    return list(array.array("q", archive.read(name).split(b"\n", 1)[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("npz")
    with zipfile.ZipFile(parser.parse_args().npz) as archive:
        polynomials, by_column = integers(archive, "poly.npy"), integers(archive, "vinit.npy")
    fields = []
    for dimension in range(1, DIMENSIONS):
        polynomial = polynomials[dimension]
        initial = by_column[dimension::len(polynomials)]
        fields.append(f"{polynomial:0{POLYNOMIAL_BITS}b}")
        fields += [f"{initial[i] >> 1:0{i}b}" for i in range(1, polynomial.bit_length() - 1)]
    bits = "".join(reversed(fields))
    OUTPUT.write_bytes(int(bits, 2).to_bytes((len(bits) + 7) // 8, "little"))


if __name__ == "__main__":
    main()
