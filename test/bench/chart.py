#!/usr/bin/env python3
"""Draws the results that `run.py --json FILE` saved, as SVG on standard output."""

from __future__ import annotations

import json
import sys
from html import escape
from pathlib import Path

SERIES = {"cuda": ("unwarp", "#1f6fb5"), "pocl": ("PoCL", "#b0b0b0")}
LEFT, UNIT, TOP, BAR, ROW = 130, 220, 46, 9, 26


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{BAR}" fill="{colour}"/>'


def chart(speeds: dict[str, dict[str, float]]) -> str:
    """`speeds` gives, for each workload and series, the speed as a fraction of OpenMP's."""
    width = LEFT + UNIT * max(1.5, *(speed for row in speeds.values() for speed in row.values())) + 50
    bottom = TOP + ROW * len(speeds)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + 8}" '
        'font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<path d="M{LEFT + UNIT} {TOP - 6}V{bottom}" stroke="#555" stroke-dasharray="3"/>',
        text(LEFT + UNIT, TOP - 10, "the speed of hand-written OpenMP", "middle"),
    ]
    shown = [style for kind, style in SERIES.items() if any(kind in row for row in speeds.values())]
    for index, (label, colour) in enumerate(shown):
        parts += [bar(LEFT + 80 * index, 8, BAR, colour), text(LEFT + 80 * index + 14, 17, label)]
    for row, (name, series) in enumerate(speeds.items()):
        parts.append(text(LEFT - 8, TOP + ROW * row + 14, name, "end"))
        for index, (kind, speed) in enumerate(series.items()):
            y = TOP + ROW * row + (BAR + 2) * index
            parts += [bar(LEFT, y, UNIT * speed, SERIES[kind][1]), text(LEFT + UNIT * speed + 4, y + 9, f"{speed:.2f}")]
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(f"usage: {sys.argv[0]} RESULTS.json")
    speeds = {}
    for name, workload in json.loads(Path(sys.argv[1]).read_text())["workloads"].items():
        seconds = workload["seconds"]
        if workload["passed"] and name != "launch_latency":
            speeds[name] = {kind: seconds["openmp"] / seconds[kind] for kind in SERIES if kind in seconds}
    print(chart(speeds))


if __name__ == "__main__":
    main()
