#!/usr/bin/env python3
"""Prints 'N passed, N failed' for lit's results, and exits with 1 unless all is well."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the file that lit -o wrote")
    parser.add_argument("statuses", nargs="*", type=int, help="exit statuses of further checks to count")
    args = parser.parse_args()

    codes = Counter("FAIL" if status else "PASS" for status in args.statuses)
    if args.results.exists():
        codes.update(test["code"] for test in json.loads(args.results.read_text())["tests"])
    else:
        print("The tests did not run.")
        codes["FAIL"] += 1

    passed = codes.pop("PASS", 0)
    codes.pop("EXCLUDED", 0)
    if skipped := codes.pop("UNSUPPORTED", 0):
        print(f"{skipped} skipped for want of a tool or a permission")
    failed = sum(codes.values())
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
