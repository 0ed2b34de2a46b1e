"""Counts the `omp simd` loops of the general versions, and those that the host compiler vectorizes.

Those versions have run-time bounds, so no loop is unrolled away before the vectorizer sees it.
"""

import re
import subprocess
import sys
import tempfile

unwarp, compiler, source = sys.argv[1:]
options = [unwarp, "-ccbin", compiler, "-march=x86-64-v3"]
with tempfile.TemporaryDirectory() as folder:
    path = f"{folder}/loops.cpp"
    subprocess.run([unwarp, "-ccbin", compiler, "--translate", source, "-o", path], check=True)
    with open(path) as translated:
        lines = [line for line in translated if not re.match(r"#\s*(line )?\d", line)]
    with open(path, "w") as plain:
        plain.writelines(lines)
    flags = subprocess.run([*options, "--cflags"], check=True, capture_output=True, text=True).stdout.split()
    gcc = ["-fopt-info-vec-optimized", "-fno-tree-loop-distribute-patterns"]
    flags += gcc if compiler == "g++" else ["-Rpass=loop-(vectorize|idiom)"]
    remarks = subprocess.run([compiler, *flags, "-c", path], cwd=folder, check=True, capture_output=True, text=True)

# Clang makes a call to memcpy or memset of a loop that only copies or fills.
done = {int(line) for line in re.findall(r"loops\.cpp:(\d+):.*(?:vectorized|loop-idiom)", remarks.stderr)}
claimed = vectorized = 0
general = False
for number, line in enumerate(lines, 1):
    if line.startswith("UNWARP_BLOCK"):
        general = "general(" in line
    if general and line.startswith("#pragma omp simd"):
        closing = re.match(" *", lines[number])[0] + "}\n"
        claimed += 1
        if done & set(range(number, lines.index(closing, number) + 2)):
            vectorized += 1
        else:
            print("scalar:", *lines[number : number + 4], file=sys.stderr)
print(f"{claimed} claimed, {vectorized} vectorized" if claimed else "no loops")
