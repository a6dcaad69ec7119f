#!/usr/bin/env bash
# Builds the fuzzers, and runs each for SECONDS (default: 600). What they learn, and any input that
# fails, stays in build/fuzz/. To repeat a failure: build/bin/fuzz-NAME FILE.
#
# Usage: tools/scripts/fuzz.sh [SECONDS [NAME...]]
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-600}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "\"$seconds\" is not a number of seconds. Usage: $0 [SECONDS [NAME...]]" >&2
  exit 1
fi
names=("${@:2}")
if ((${#names[@]} == 0)); then
  mapfile -t names < <(basename -s _fuzzer.cpp tests/fuzz/*_fuzzer.cpp)
fi

tools/scripts/install-packages.sh --tests
[[ -f build/CMakeCache.txt ]] || export CMAKE_GENERATOR=Ninja
cmake -B build -DHOTSORT_BUILD_TESTS=ON --log-level=WARNING
cmake --build build --parallel "$(nproc)" --target fuzz-make-seeds "${names[@]/#/fuzz-}"

for name in "${names[@]}"; do
  mkdir -p "build/fuzz/$name"
  "build/bin/fuzz-$name" -max_total_time="$seconds" -timeout=60 -print_final_stats=1 \
    -artifact_prefix="build/fuzz/$name-" "build/fuzz/$name" "build/tests/fuzz/seeds/$name"
done
