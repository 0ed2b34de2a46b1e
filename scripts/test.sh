#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Any arguments are passed to lit, as in
# `test.sh --filter conformance/warp`.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages build test
configure
compile all UnitTests
if [[ $(uname -m) == x86_64 ]]; then
  "$root/scripts/cross.sh" -DUNWARP_MATH_LIBRARIES=OFF
fi

# Debian's main archive lacks PyCUDA. It comes without the libraries of NVIDIA's that it asks for.
if command -v micromamba >/dev/null && [[ ! -d $build/pycuda ]]; then
  conda=(--quiet --yes --prefix "$build/pycuda" --channel conda-forge)
  micromamba create "${conda[@]}" python=3.11 libboost=1.86 libboost-python=1.86 appdirs mako \
    numpy platformdirs pytools >&2
  micromamba install "${conda[@]}" --no-deps pycuda=2025.1.1 >&2
fi

lit=$(sed -n 's/^UNWARP_LIT:FILEPATH=//p' "$build/CMakeCache.txt")
results=$build/test/results.json
rm -f "$results"
"$lit" --succinct --verbose -D build="$build" -o "$results" "$@" "$root/test" || true
python3 "$root/scripts/tally.py" "$results"
