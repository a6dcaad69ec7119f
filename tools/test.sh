#!/usr/bin/env bash
# Installs what is missing, builds with warnings as errors, lints, and runs the tests. It needs no
# GPU. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/scripts/install-packages.sh --tests
[[ -f build/CMakeCache.txt ]] || export CMAKE_GENERATOR=Ninja
cmake -B build -DHOTSORT_BUILD_TESTS=ON -DHOTSORT_WERROR=ON --log-level=WARNING
cmake --build build --parallel "$(nproc)"
echo "Built after $SECONDS s."
tools/scripts/lint.sh
echo "Linted after $SECONDS s."
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
