# shellcheck shell=bash
# Sourced by the demo, the tests and CI: installs what is missing on Debian 12, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(build-essential cmake ninja-build pkg-config libassimp-dev libtet1.5-dev
  libpng-dev zlib1g-dev libjansson-dev libstb-dev libsdl2-dev libdraco-dev libmeshoptimizer-dev
  libzip-dev libexpat1-dev libdeflate-dev)

as_root() {
  if [ "$(id -u)" -eq 0 ]; then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "This needs root, and there is no sudo. Run it as root, then try again: $*" >&2
    return 1
  fi
}

# install_packages [PACKAGE]...: these, and those that the build needs.
install_packages() {
  local package missing=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Needed: ${build_packages[*]} $*"
    return
  fi
  for package in "${build_packages[@]}" "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing Debian packages: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE OPTION]...: a folder that exists keeps its generator.
configure() {
  local folder=$root/$1 generator=()
  shift
  if [ ! -f "$folder/CMakeCache.txt" ] && command -v ninja >/dev/null; then
    generator=(-G Ninja)
  fi
  cmake -S "$root" -B "$folder" --log-level=WARNING "${generator[@]}" "$@"
}

# build FOLDER [TARGET]
build() {
  cmake --build "$root/$1" --parallel "$(nproc)" ${2:+--target "$2"}
}
