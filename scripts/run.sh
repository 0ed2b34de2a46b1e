#!/usr/bin/env bash
# usage: run.sh [file.cu] [arguments]
# Builds unwarp, then compiles the file with -Minfo and runs it. More options for the compiler can
# be given in NVCC_APPEND_FLAGS.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

source_file=$root/docs/examples/dot_product.cu
if [[ ${1-} == *.cu ]]; then
  source_file=$1
  shift
fi
if [[ ! -f $source_file ]]; then
  echo "run.sh: cannot find '$source_file'" >&2
  exit 1
fi

"$root/scripts/build.sh"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
program=$folder/$(basename "$source_file" .cu)
"$build/bin/unwarp" -Minfo "$source_file" -o "$program" \
  -Xlinker --as-needed -lcublas -lcufft -lcurand -lcusolver -lcusparse
"$program" "$@"
