"""What it costs to run a command."""

import os
import shlex
import subprocess
import sys
import time
from typing import NamedTuple

from run import Failure


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float  # User and system time, of all its processes.
    mebibytes: float  # Of its largest process.


def measure(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise Failure(f"failed: {shlex.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
