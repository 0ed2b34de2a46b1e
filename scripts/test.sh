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

lit=$(sed -n 's/^UNWARP_LIT:FILEPATH=//p' "$build/CMakeCache.txt")
results=$build/test/results.json
rm -f "$results"
"$lit" --succinct --verbose -D build="$build" -o "$results" "$@" "$root/test" || true
python3 "$root/scripts/tally.py" "$results"
