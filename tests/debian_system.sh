# shellcheck shell=bash disable=SC2016 # much here is for the shells in the system, or for apt
# Sourced by the tests that need another Debian than this machine's. They run as root. Every mount
# is in a private namespace, so a system's folder can be removed whenever nothing runs.
# shellcheck source=pipeline/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../pipeline/setup.sh"

system= # the folder that `inside` enters

debian_source() {
  apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' \
    'Created-By: Packages' | sed -n 1p
}

# bootstrap SUITE FOLDER: a bare Debian from this machine's apt source, unless it is there. A suite
# whose Release file has expired is refused, whatever this machine's apt allows.
bootstrap() {
  [ ! -d "$2" ] || return 0
  install_packages debootstrap
  local source new=$2.partial
  local dates=$new/etc/apt/apt.conf.d/check-dates probe=$new/probe
  source=$(debian_source)
  rm -rf --one-file-system "$new"
  mkdir -p "${dates%/*}" "$probe"
  printf 'Acquire::%s "true";\n' Check-Date Check-Valid-Until >"$dates"
  # Debian 12's debootstrap does not look at the dates, so apt does that first.
  echo "deb [target=Packages] ${source:?apt has no lists from Debian; run apt-get update} $1 main" \
    >"$probe/suite.list"
  apt-get update -qq --error-on=any -c "$dates" -o Dir::Etc::SourceList="$probe/suite.list" \
    -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$probe" -o Dir::Cache="$probe"
  rm -r "$probe"
  unshare --mount debootstrap --variant=minbase "$1" "$new" "$source"
  mv "$new" "$2"
}

# inside COMMAND...: as root in the system. Whatever it starts or mounts ends with it.
inside() {
  env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive \
    unshare --mount --pid --fork --kill-child \
    sh -ec 'mount --bind "$0" "$0"
            mount -t proc proc "$0/proc"
            mount -t devpts -o newinstance,ptmxmode=666 devpts "$0/dev/pts"
            mount -t tmpfs tmpfs "$0/dev/shm"
            exec chroot "$0" "$@"' "$system" "$@"
}

apt_install() {
  cp /etc/hosts /etc/resolv.conf "$system/etc"
  inside apt-get update -qq
  inside apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "$@"
}
