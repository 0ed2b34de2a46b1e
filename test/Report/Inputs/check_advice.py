"""Compiles both sides of each diff in the manual's page on remarks. Takes unwarp and that page."""

import json
import re
import subprocess
import sys
from pathlib import Path

unwarp, page = sys.argv[1], Path(sys.argv[2]).read_text()
sections = dict(re.findall(r"^### `(\S+)`\n(.*?)(?=^##|\Z)", page, re.M | re.S))
examples = {code: diff[1] for code, text in sections.items() if (diff := re.search(r"```diff\n(.*?)```", text, re.S))}


def scope(code):
    return "about_" + code.replace("-", "_")


def translate(side, left_out):
    """Returns each example's kernels. They share a file, since a start costs more than an example."""
    includes, text = "", ""
    for code, diff in examples.items():
        lines = [line[1:] + "\n" for line in diff.splitlines() if not line.startswith(left_out)]
        includes += "".join(line for line in lines if line.startswith("#"))
        body = "".join(line for line in lines if not line.startswith("#"))
        text += f"namespace {scope(code)} {{\n{body}}}\n"
    Path(f"{side}.cu").write_text(includes + text)
    reports = [f"--report={side}.json", f"--report={side}.sarif"]
    subprocess.run([unwarp, "-fsyntax-only", "-rdc=true", f"{side}.cu", *reports], check=True)
    kernels = json.loads(Path(f"{side}.json").read_text())["kernels"]
    return {code: [k for k in kernels if k["name"].startswith(scope(code) + "::")] for code in examples}


def codes(kernels):
    return {remark["code"] for kernel in kernels for remark in kernel["reasons"] + kernel["details"]}


before, after = translate("before", "+"), translate("after", "-")
faults = [f"{code}: the example earns {codes(before[code])}" for code in examples if code not in codes(before[code])]
for code, kernels in after.items():
    if code in codes(kernels) or {kernel["way"] for kernel in kernels} != {"lane-loops"}:
        faults.append(f"{code}: the change leaves {codes(kernels)}")

# SARIF lists every code that has advice. Other tests cover the two whose cause is not in the source.
rules = {rule["id"] for rule in json.loads(Path("after.sarif").read_text())["runs"][0]["tool"]["driver"]["rules"]}
if undocumented := rules ^ {"verdict", *sections}:
    faults.append(f"the manual and the catalog differ in {undocumented}")
if missing := sections.keys() - examples.keys() - {"requested", "rejected-by-compiler"}:
    faults.append(f"no example for {missing}")
sys.exit("\n".join(faults) or None)
