#!/usr/bin/env python3
"""Checks the table of calls in docs/support.md against the headers, or rewrites it."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/support.md"
BEGIN = "<!-- scripts/list_calls.py --update writes this table. -->\n"
END = "<!-- End of the table. -->\n"

# Each header, and the title of its calls until a comment of one line gives another.
HEADERS = {
    "cuda_runtime_api.h": "",
    "unwarp/api/graph_calls.h": "",
    "unwarp/texture/calls.h": "Arrays, textures and surfaces",
    "unwarp/api/sharing_calls.h": "",
    "cuda_gl_interop.h": "",
    "cuda_profiler_api.h": "Profiler marks",
    "cudaProfiler.h": "Profiler marks",
    "cuda.h": "",
    "unwarp/api/driver_graph_calls.h": "",
    "unwarp/api/driver_newer_calls.h": "",
    "unwarp/api/driver_versions.h": "",
    "unwarp/texture/driver_calls.h": "Arrays, textures and surfaces",
    "unwarp/api/driver_sharing_calls.h": "",
    "cudaGL.h": "",
    "nvml.h": "",
    "nvrtc.h": "",
    "nvJitLink.h": "",
    "cutil.h": "",
}
NAME = r"(?:cuda|cu|cut|nvml|nvrtc|nvJitLink)[A-Z]\w+"
TITLE_OR_CALL = re.compile(
    rf"^/\* ([^.*\n]+) \*/$|^(?!static|inline|template|typedef)\w[\w ]*[\s*]+({NAME})\(", re.M
)


def declared_calls() -> dict[str, list[str]]:
    """The calls under each title."""
    groups: dict[str, list[str]] = {}
    for header, title in HEADERS.items():
        for match in TITLE_OR_CALL.finditer((ROOT / "runtime/include" / header).read_text()):
            title = match[1] or title
            if match[2]:
                driver = re.match("cu[A-Z]", match[2])
                groups.setdefault(f"Driver API: {title[0].lower()}{title[1:]}" if driver else title, []).append(
                    match[2]
                )
    return groups


def table(groups: dict[str, list[str]]) -> str:
    rows = [f"| {title} | `{'`, `'.join(calls)}` |\n" for title, calls in groups.items()]
    return "| Area | Calls |\n|---|---|\n" + "".join(rows)


def defined_symbols(library: str) -> set[str]:
    command = ["nm", "--dynamic", "--defined-only", "--format=just-symbols", library]
    symbols = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return {symbol.removeprefix("unwarp_") for symbol in symbols}


def wrongly_called_missing(page: str, calls: set[str]) -> set[str]:
    """The calls that the section on what is missing names, by name or by a pattern with `*`."""
    section = page.partition("## Not supported")[2].partition("\n## ")[0]
    cells = "".join(line.split("|")[2] for line in section.splitlines() if line.startswith("|"))
    patterns = [name.replace("*", ".*") for name in re.findall(r"`([\w*]+)`", cells)]
    return {call for call in calls if any(re.fullmatch(each, call) for each in patterns)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="rewrite the table")
    parser.add_argument("--library", help="also check that this library defines each call")
    options = parser.parse_args()

    groups = declared_calls()
    calls = {call for group in groups.values() for call in group}
    page = PAGE.read_text()
    before, after = page.partition(BEGIN)[0], page.partition(END)[2]
    current = before + BEGIN + table(groups) + END + after
    if options.update:
        PAGE.write_text(current)

    faults = [f"{call} is listed as missing" for call in wrongly_called_missing(page, calls)]
    if page != current and not options.update:
        faults.append("the table is out of date; run scripts/list_calls.py --update")
    if options.library:
        undefined = calls - defined_symbols(options.library)
        faults += [f"{call} is declared but not defined" for call in undefined]
    for fault in sorted(faults):
        print(f"{PAGE}: {fault}", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
