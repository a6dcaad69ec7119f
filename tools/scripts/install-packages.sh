#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing. With --tests, also those that
# tools/test.sh needs, and with --all those of its slow tests too.
set -euo pipefail

packages=(cmake g++ ninja-build llvm-dev glslang-dev glslang-tools spirv-tools spirv-headers
  libjsoncpp-dev libvulkan-dev mesa-vulkan-drivers libzstd-dev zlib1g-dev)
if [[ ${1:-} == --tests || ${1:-} == --all ]]; then
  packages+=(clang-format-19 clang-tidy-19 libclang-rt-19-dev jq shellcheck)
  packages+=(libdrm-dev libgmock-dev libgtest-dev python3-numpy vulkan-validationlayers)
  # For examples/splats and its test.
  packages+=(glmark2-data libpng-dev libvulkan-volk-dev netpbm)
  packages+=(clang libclang-rt-dev) # For the fuzzers and the sanitizers.
  packages+=(dpkg-dev file git make pkgconf) # For the tests of the package.
elif (($# > 0)); then
  echo "Usage: $0 [--tests|--all]" >&2
  exit 1
fi
if [[ ${1:-} == --all ]]; then
  packages+=(chromium-common) # It holds SwiftShader.
  packages+=(g++-aarch64-linux-gnu mmdebstrap qemu-user)
  packages+=(g++-mingw-w64-x86-64-posix wine wine64 xauth xvfb)
  packages+=(chromium lld libc++-dev-wasm32 libclang-rt-dev-wasm32 wasi-libc) # For the npm package.
fi

if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here; make sure that you have the equivalents of: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) || true
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
