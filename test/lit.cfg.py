"""Configures lit. `lit test/Driver` runs a folder; `-D build=DIR` names another build tree.

In a RUN line, which bash runs:

    %opt        unwarp-opt, which runs passes on printed IR
    %unwarp     the compiler under test
    %build      its build tree
    %src        the top of the source tree
    %python     the Python that runs lit
    %sanitized  runs a program that was built with a sanitizer

REQUIRES may name any of the optional programs and features listed below.
"""

import os
import shlex
import shutil
import subprocess
import sys

import lit.formats

here = os.path.dirname(os.path.abspath(__file__))
source = os.path.dirname(here)
build = os.path.abspath(lit_config.params.get("build", os.path.join(source, "build")))

config.name = "unwarp"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".cu", ".cpp", ".c", ".test", ".uir"]
config.excludes = ["Inputs", "bench"]
config.test_source_root = here
config.test_exec_root = os.path.join(build, "test")
config.unwarp = os.path.join(build, "bin/unwarp")
if not os.path.exists(config.unwarp):
    lit_config.fatal(f"{config.unwarp} is missing; run scripts/build.sh")

# FileCheck, not, count and split-file are installed beside lit.
llvm_tools = os.path.dirname(os.path.realpath(sys.argv[0]))
config.environment["PATH"] += os.pathsep + llvm_tools
# Generated code that the host compiler rejects must fail a test, not fall back.
config.environment["UNWARP_STRICT"] = "1"
config.environment["CUDA_CACHE_DISABLE"] = "1"
for name in os.environ:
    if name == "HOME" or name.startswith("OPENBLAS_"):
        config.environment[name] = os.environ[name]

paths = {"%unwarp": config.unwarp, "%build": build, "%src": source, "%python": sys.executable}
paths["%opt"] = os.path.join(build, "bin/unwarp-opt")
config.substitutions += [(name, shlex.quote(path)) for name, path in paths.items()]


def succeeds(command):
    return subprocess.run(command, shell=True, capture_output=True).returncode == 0


programs = """ccache chromium clang++-14 clang++-22 clangd curl-config dpkg-deb g++-11 gcov gdb meson mpirun pkg-config
    qemu-x86_64 sccache xvfb-run"""
for program in programs.split():
    if shutil.which(program):
        config.available_features.add(program)
if shutil.which("qemu-aarch64") and os.path.exists(f"{build}/lib/unwarp/targets/aarch64/lib64/libunwarp.so"):
    config.available_features.add("cross-aarch64")
if os.path.isdir(os.path.join(build, "pycuda/lib/python3.11/site-packages/pycuda")):
    config.available_features.add("pycuda")
with open("/proc/cpuinfo") as cpuinfo:
    if "fma" in cpuinfo.read().split():
        config.available_features.add("cpu-fma")

# What containers may forbid. g++ 12's sanitizers crash at random with over 28 random address bits.
few_random_bits = succeeds("grep -qx 28 /proc/sys/vm/mmap_rnd_bits")
config.substitutions.append(("%sanitized", "env" if few_random_bits else "setarch -R"))
if few_random_bits or succeeds("setarch -R true"):
    config.available_features.add("sanitizers")
if succeeds(shlex.join([sys.executable, "-c", "import ctypes; exit(ctypes.CDLL(None).ptrace(0, 0, 0, 0))"])):
    config.available_features.add("ptrace")
else:
    config.environment["LSAN_OPTIONS"] = "detect_leaks=0"
# Chromium's sandbox, which only root goes without.
if os.geteuid() != 0 and not succeeds("unshare --user --pid --fork true"):
    config.available_features.discard("chromium")

if lit_config.maxIndividualTestTimeIsSupported[0] and not lit_config.maxIndividualTestTime:
    lit_config.maxIndividualTestTime = 600
