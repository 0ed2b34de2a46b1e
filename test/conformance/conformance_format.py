"""A lit format that runs each conformance case twice: optimized, and on fibers."""

import argparse
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

import lit.formats
import lit.Test
import run

# The second way checks the runtime and not the code generation, so it compiles quickly.
WAYS = {"optimized": [], "fibers": ["--lowering=fibers", "-Ofc=mid"]}


class ConformanceFormat(lit.formats.TestFormat):
    """Names a test AREA/NAME.cu:WAY."""

    def getTestsForPath(self, suite, path, lit_config, config) -> Iterator[lit.Test.Test]:
        for way in WAYS:
            yield lit.Test.Test(suite, (*path[:-1], f"{path[-1]}:{way}"), config)

    def getTestsInDirectory(self, suite, path, lit_config, config) -> Iterator[lit.Test.Test]:
        for case in sorted(Path(suite.getSourcePath(path)).glob("*.cu")):
            yield from self.getTestsForPath(suite, (*path, case.name), lit_config, config)

    def execute(self, test, lit_config) -> lit.Test.Result:
        case, way = test.getSourcePath().rsplit(":", 1)
        for name in "UNWARP_STRICT", "CUDA_CACHE_DISABLE":
            os.environ[name] = test.config.environment[name]
        compiler = shlex.join([test.config.unwarp, *WAYS[way]])
        options = argparse.Namespace(compiler=compiler, emulator="", record=False, repeat=1, seconds=60)
        why = run.check(Path(case), options)
        return lit.Test.Result(lit.Test.FAIL if why else lit.Test.PASS, why or "")
