#!/usr/bin/env bash
# examples/minimal as a Windows program, under Wine, which hands its calls to lavapipe.
# shellcheck source=tests/systems/common.sh
source "$(dirname "$0")/common.sh"

write_toolchain Windows AMD64 x86_64-w64-mingw32
cross_build_minimal "$(dpkg --listfiles libwine | grep 'x86_64-windows/vulkan-1\.dll$')"

# Without the overrides, a new prefix offers to download .NET and a browser.
export WINEPREFIX=$work/wine WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' WINEDEBUG=-all
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$work"' EXIT
expect 'Sorted 100000 keys correctly with tiny\.' xvfb-run --auto-servernum wine build/example-minimal.exe
