#!/usr/bin/env bash
# examples/minimal and the drop-in for Windows, under Wine, which hands their calls to lavapipe.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

write_toolchain Windows AMD64 x86_64-w64-mingw32
cross_build_minimal "$(dpkg --listfiles libwine | grep 'x86_64-windows/vulkan-1\.dll$')"

# Without the overrides, a new prefix offers to download .NET and a browser.
export WINEPREFIX=$work/wine WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' WINEDEBUG=-all
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$work"' EXIT
expect 'Sorted 100000 keys correctly with tiny\.' xvfb-run --auto-servernum wine build/example-minimal.exe

build_drop_in --toolchain "$work/toolchain.cmake"
expect 'Sorted 1000 pairs correctly with generic/' xvfb-run --auto-servernum wine drop-in-build/example.exe
