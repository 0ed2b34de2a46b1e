#!/usr/bin/env bash
# usage: bench.sh [compile | scale | libraries] [arguments]
#   (none)    kernel speed beside hand-written OpenMP and PoCL; see test/bench/README.md
#   compile   compile time beside nvcc
#   scale     a generated project of a million lines, and growth with the number of kernels
#   libraries cuBLAS, Thrust and CUB beside the same jobs done without them
# Each takes --help.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages build bench
configure
compile all

case ${1-} in
compile) runner=compile_time.py && shift ;;
scale) runner=scale.py && shift ;;
libraries) runner=libraries.py && shift ;;
*) runner=run.py ;;
esac
python3 "$root/test/bench/$runner" --compiler "$(printf %q "$build/bin/unwarp") -O3" "$@"
