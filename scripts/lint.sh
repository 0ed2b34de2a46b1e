#!/usr/bin/env bash
# Runs every linter, and fails if any of them has a finding. Arguments are patterns for the
# folders that clang-tidy checks, as in `lint.sh lib/Driver`.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages build lint
configure
cd "$root"

status=0
# check COMMAND... -- PATTERN...: runs a linter on the project's files that match.
check() {
  local command=()
  while [[ $1 != -- ]]; do
    command+=("$1")
    shift
  done
  echo "== ${command[0]}" >&2
  git ls-files -z --cached --others --exclude-standard "$@" | xargs -0 "${command[@]}" || status=1
}

# The layout of the tests' inputs is their own: line numbers and odd spelling are what they test.
check clang-format-22 --dry-run --Werror -- {lib,tool,runtime,test/unit}/'*'.{h,cpp,cuh} 'docs/*.cu'
check shellcheck --external-sources -- '*.sh' .ci/run
check flake8 -- '*.py'
check mypy --cache-dir "$build/mypy" -- 'scripts/*.py' 'test/bench/*.py'

echo "== clang-tidy" >&2
run-clang-tidy-22 -p "$build" -config-file .clang-tidy -quiet -hide-progress -extra-arg=-w "$@" || status=1
exit "$status"
