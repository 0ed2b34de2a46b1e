#!/usr/bin/env bash
# Installs what is missing and builds build/bin/unwarp. Any arguments are passed to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages build
configure "$@"
compile all
