#!/usr/bin/env bash
# Builds HotSort, generates a bundle, and sorts a million keys: on the GPU, or else on lavapipe.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/scripts/install-packages.sh
[[ -f build/CMakeCache.txt ]] || cmake -B build -G Ninja --log-level=WARNING
cmake --build build --parallel "$(nproc)"

devices=$(build/bin/hotsort devices)
config=$(awk '/the default$/ { found = 1 } found && $2 == "chosen" { print $1; exit }' <<<"$devices")
mapfile -t configs < <(printf '%s\n' ${config:+"$config"} generic/portable | uniq)
echo "Generating build/demo.hsb from ${configs[*]}"
build/bin/hotsort-gen "${configs[@]}" -o build/demo.hsb
build/bin/hotsort bench --target=build/demo.hsb --types=u32 --sizes=1000000
