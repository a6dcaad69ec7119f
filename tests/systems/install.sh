#!/usr/bin/env bash
# Installs what apt cannot, outside the checkout. Delete that folder to get newer versions.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

# install_once <name> <command>...: runs the command, unless it has run to its end before.
install_once() {
  local stamp=$systems/$1.command
  [[ -d $systems/$1 && -f $stamp && $(<"$stamp") == "${*:2}" ]] && return
  mkdir -p "$systems"
  rm -rf "${systems:?}/$1" "$stamp"
  "${@:2}"
  echo "${*:2}" >"$stamp"
}

from_conda_forge() {
  install_once "$1" micromamba create --yes --prefix "$systems/$1" --channel conda-forge "${@:2}"
}

# Two environments, since Mesa would hold LLVM back. The bounds keep the solver from older versions.
from_conda_forge toolchain 'gxx>=16' 'llvmdev>=22' 'glslang>=16' spirv-tools spirv-headers jsoncpp \
  libvulkan-headers libvulkan-loader cmake ninja zlib zstd
from_conda_forge lavapipe 'mesa-lavapipe>=26.2'
# For tests/web. Debian 12's Node is too old.
from_conda_forge javascript 'nodejs>=22' 'deno>=2.8'

# This system's own release, which its cross compiler is made for.
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
install_once arm64 mmdebstrap --arch=arm64 --variant=extract --include=mesa-vulkan-drivers \
  "$release" "$systems/arm64"
