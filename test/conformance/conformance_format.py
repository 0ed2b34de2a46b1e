"""A lit format that builds each conformance case once, and runs it optimized and on fibers."""

import os
import tempfile
from pathlib import Path

import lit.formats
import lit.Test
import run

SECONDS = 60


def attempt(case: Path, program: list[str], lowering: str) -> lit.Test.Result:
    try:
        run.judge(case, ["env", f"UNWARP_LOWERING={lowering}", *program], SECONDS)
    except (run.Failure, FileNotFoundError) as failure:
        return lit.Test.Result(lit.Test.FAIL, f"with {lowering}: {failure}\n")
    return lit.Test.Result(lit.Test.PASS, "")


class ConformanceFormat(lit.formats.FileBasedTest):
    """The run on fibers has a result of its own, AREA/NAME.cu:fibers, and fails the case too."""

    def execute(self, test, lit_config) -> lit.Test.Result:
        case = Path(test.getSourcePath())
        for name in "UNWARP_STRICT", "CUDA_CACHE_DISABLE":
            os.environ[name] = test.config.environment[name]
        with tempfile.TemporaryDirectory() as folder:
            try:
                program = run.build(case, [test.config.unwarp], folder)
            except run.Failure as failure:
                return lit.Test.Result(lit.Test.FAIL, str(failure))
            loops, fibers = attempt(case, program, "loops"), attempt(case, program, "fibers")
        result = lit.Test.Result(fibers.code if fibers.code.isFailure else loops.code, loops.output + fibers.output)
        result.addMicroResult("fibers", fibers)
        return result
