#!/usr/bin/env bash
# Builds the runtime for AArch64 into the build tree, for `unwarp -ccbin aarch64-linux-gnu-g++`.
# Any arguments are passed to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages build cross
target=$build/lib/unwarp/targets/aarch64
build=$build/aarch64
libraries=$build/libraries

# Installing another architecture's packages would upgrade this one's to match, so they are only
# unpacked.
if [[ ! -d $libraries ]]; then
  mkdir -p "$build/apt/partial"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
    -o "Dir::State::Lists=$build/apt" -o "Dir::Cache=$build/apt" -o Dir::State::Status=/dev/null)
  mapfile -t packages < <(sed -n 's/^aarch64 //p' "$root/scripts/packages.txt")
  "${apt[@]}" update >&2
  (cd "$build/apt" && "${apt[@]}" download "${packages[@]}" >&2)
  for package in "$build"/apt/*.deb; do
    dpkg-deb --extract "$package" "$build/apt/unpacked"
  done
  mv "$build/apt/unpacked" "$libraries"
  rm -r "$build/apt"
fi

# A run path serves only the library that has it, so ours name OpenBLAS's Fortran runtime too.
openblas=$libraries/usr/lib/aarch64-linux-gnu/openblas-openmp/libopenblas.so.0
fortran=$libraries/usr/lib/aarch64-linux-gnu/libgfortran.so.5
configure -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  "-DCMAKE_PREFIX_PATH=$libraries/usr" "-DUNWARP_RUNTIME_ONLY=$target" \
  "-DUNWARP_OPENBLAS_LIBRARY=$openblas;-Wl,--push-state,--no-as-needed;$fortran;-Wl,--pop-state" \
  -DUNWARP_MATH_LIBRARIES=ON "$@"
compile all

# Neither the linker nor the emulator would find these two anywhere else.
if [[ -f $target/lib64/libunwarp_cublas.so ]]; then
  for library in "$openblas" "$fortran"; do
    install -C -m 644 "$library" "$target/lib64"
    ln -sf "../${library##*/}" "$target/lib64/by-name"
  done
fi
