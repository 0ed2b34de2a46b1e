#!/usr/bin/env python3
"""Checks which lines of a file a compiler refuses: judge.py FILE COMPILER [OPTIONS].

A line that starts with "- " must get an error, and one with "+ " must not. Each goes into a
namespace of its own. One error can hide another, so refused lines are dropped until the rest
compiles. The marks are nvcc 13.0's answers; `judge.py FILE nvcc -c -o /dev/null ...` confirms them.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def compile_cases(lines, kept, command, folder):
    """The errors by line, and whether there were none at all."""
    source = Path(folder, "cases.cu")
    text = ""
    for number, line in enumerate(lines, 1):
        if line[:2] in ("+ ", "- "):
            line = f"namespace line{number} {{ {line[2:]} }}" if number in kept else ""
        text += line + "\n"
    source.write_text(text)
    done = subprocess.run([*command, source], capture_output=True, text=True)
    errors = {}
    for number, message in re.findall(r"cases\.cu[:(](\d+)[\d:)]*: [eE]rror:? (.*)", done.stderr):
        if int(number) in kept:
            errors.setdefault(int(number), message)
    return errors, done


def refusals(lines, kept, command, folder):
    errors, done = compile_cases(lines, kept, command, folder)
    if done.returncode == 0:
        return {}
    if errors:
        return errors | refusals(lines, [n for n in kept if n not in errors], command, folder)
    # nvcc's assembler names no line.
    if len(kept) <= 1:
        return {number: "no line: " + done.stderr.strip()[-300:] for number in kept}
    half = len(kept) // 2
    return refusals(lines, kept[:half], command, folder) | refusals(lines, kept[half:], command, folder)


def main():
    path, *command = sys.argv[1:]
    lines = Path(path).read_text().splitlines()
    cases = [number for number, line in enumerate(lines, 1) if line[:2] in ("+ ", "- ")]
    with tempfile.TemporaryDirectory() as folder:
        refused = refusals(lines, cases, command, folder)
    names_lines = Path(command[0]).name != "nvcc"
    wrong = [
        number
        for number in cases
        if (number in refused) != lines[number - 1].startswith("-")
        or (names_lines and refused.get(number, "").startswith("no line"))
    ]
    for number in wrong:
        print(f"{path}:{number}: {refused.get(number, 'accepted')}\n    {lines[number - 1]}")
    return bool(wrong) or not cases


if __name__ == "__main__":
    sys.exit(main())
