# shellcheck shell=bash
# What the other scripts share. Progress goes to stderr, so that stdout is only their results.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${UNWARP_BUILD:-$root/build}

# install_packages TASK...: installs what packages.txt lists for these tasks, if it is missing.
install_packages() {
  local task package missing=() as_root=()
  while read -r task package; do
    [[ " $* " == *" $task "* ]] || continue
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | sort -u) == installed ]] ||
      missing+=("$package")
  done < <(grep '^[a-z]' "$root/scripts/packages.txt")
  ((${#missing[@]})) || return 0

  if ! grep -qsx 'ID=debian' /etc/os-release; then
    echo "This is not Debian. If the next step fails, install the equivalents of: ${missing[*]}" >&2
    return 0
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Run this as root, then try again: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  "${apt[@]}" update >&2 || echo "Going on with the package lists as they are." >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# configure [CMAKE OPTION]...
# shellcheck disable=SC2120
configure() {
  if (($#)) || [[ ! -f $build/build.ninja ]]; then
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "$@" >&2
  fi
}

# compile TARGET...: a compiler that reads Clang's headers takes up to 2 GiB.
compile() {
  local cores gibibytes
  cores=$(nproc)
  gibibytes=$(awk '/^MemTotal/ { print int($2 / 1048576) }' /proc/meminfo)
  ninja -C "$build" -j "$((cores < gibibytes / 2 + 1 ? cores : gibibytes / 2 + 1))" "$@" >&2
}
