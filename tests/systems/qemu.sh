#!/usr/bin/env bash
# examples/minimal and the drop-in for aarch64, under qemu-user, on that architecture's own lavapipe.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

tree=$systems/arm64
write_toolchain Linux aarch64 aarch64-linux-gnu
cross_build_minimal "$tree/usr/lib/aarch64-linux-gnu/libvulkan.so.1"

use_driver "$tree"/usr/share/vulkan/icd.d/lvp_icd*.json
expect 'Sorted 100000 keys correctly with tiny\.' qemu-aarch64 -L "$tree" build/example-minimal

build_drop_in --toolchain "$work/toolchain.cmake"
expect 'Sorted 1000 pairs correctly with generic/subgroup' qemu-aarch64 -L "$tree" drop-in-build/example
