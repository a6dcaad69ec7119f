#!/usr/bin/env bash
# A cross build for aarch64 Linux: the static runtime is installed, and an app finds it.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

write_toolchain Linux aarch64 aarch64-linux-gnu
# The runtime alone needs no generator.
cmake -S "$SOURCE_FOLDER" -B runtime --toolchain "$work/toolchain.cmake" -DHOTSORT_WERROR=ON \
  -DVulkan_INCLUDE_DIR="$work/vulkan-headers"
cmake --build runtime
cmake --install runtime --prefix "$work/sysroot"

write_manual_app app
cross_configure app build -DCMAKE_PREFIX_PATH="$work/sysroot"
expect "$BUILD_FOLDER/bin/hotsort-gen" cmake --build build --verbose
expect 'Machine: +AArch64' readelf --file-header build/app
expect ' [Tt] hotsort_create_sorter' aarch64-linux-gnu-nm build/app
expect_none 'libstdc|libvulkan' readelf --dynamic build/app

# A package in the target's sysroot may have a generator, but that one must not run.
rm -r sysroot
cmake --install "$BUILD_FOLDER" --prefix "$work/sysroot" >/dev/null
refused "Set HOTSORT_GENERATOR to the path of the host's" cmake build -DHOTSORT_GENERATOR=
