#!/usr/bin/env bash
# Builds craze for 64-bit Arm, and runs physics tests under qemu-user.
#
#   tests/arm.sh [TEST]...      such as test_fem; with none, all of tests/physics, which takes hours
#
# Debian's libraries for Arm are unpacked once into build-arm/, from this machine's apt source.
set -euo pipefail
# shellcheck source=tests/debian_system.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian_system.sh"

folder=$root/build-arm
system=$folder/system

unpack_libraries() {
  local package libraries=libc6-dev,libstdc++-12-dev,libcmocka-dev link
  for package in "${build_packages[@]}"; do
    [[ $package != *-dev || $package == libsdl2-dev ]] || libraries+=,$package
  done
  rm -rf "$system.partial"
  mkdir -p "$folder"
  mmdebstrap --quiet --variant=extract --architectures=arm64 --skip=check/qemu \
    --include="$libraries" bookworm "$system.partial" "$(debian_source)"
  # A link to /lib would lead out of the system.
  find "$system.partial" -type l -lname '/*' | while read -r link; do
    ln -sfn "$system$(readlink "$link")" "$link"
  done
  mv "$system.partial" "$system"
}

tests=("$@")
[ $# -gt 0 ] || mapfile -t tests < <(basename -s .c "$root"/tests/physics/test_*.c)
install_packages g++-aarch64-linux-gnu qemu-user mmdebstrap
[ -d "$system" ] || unpack_libraries

export PKG_CONFIG_SYSROOT_DIR=$system QEMU_LD_PREFIX=$system
export PKG_CONFIG_LIBDIR=$system/usr/lib/aarch64-linux-gnu/pkgconfig:$system/usr/share/pkgconfig
configure build-arm -DCRAZE_TESTS=ON -DCRAZE_WERROR=ON -DCMAKE_SYSTEM_NAME=Linux \
  -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_SYSROOT="$system" \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
  -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY
cmake --build "$folder" --parallel "$(nproc)" --target craze "${tests[@]}"

# Programs look for the worker beside them, and this machine can only start it through qemu.
mkdir -p "$folder/run"
printf '#!/bin/bash\nexec qemu-aarch64 %q "$@"\n' "$folder/craze-worker" >"$folder/run/craze-worker"
chmod +x "$folder/run/craze-worker"
failed=()
for test in "${tests[@]}"; do
  cp "$folder/$test" "$folder/run"
  qemu-aarch64 "$folder/run/$test" || failed+=("$test")
done
if [ ${#failed[@]} -gt 0 ]; then
  echo "Failed on Arm: ${failed[*]}" >&2
  exit 1
fi
echo "Passed on Arm: ${tests[*]}"
