#!/usr/bin/env bash
# Installs what is missing, builds with warnings as errors, lints, and runs the tests. It needs no
# GPU. --all adds clang-tidy and the tests that are labelled slow, and needs micromamba.
#
# Usage: tools/test.sh [--all] [CTEST_ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1:-} == --all ]]; then
  shift
  if ! command -v micromamba >/dev/null; then
    echo "--all needs micromamba on the PATH, to install conda-forge's toolchain and lavapipe." >&2
    exit 1
  fi
  tools/scripts/install-packages.sh --all
  lint=()
else
  tools/scripts/install-packages.sh --tests
  lint=(--no-tidy)
  set -- --label-exclude slow "$@"
fi

[[ -f build/CMakeCache.txt ]] || export CMAKE_GENERATOR=Ninja
cmake -B build -DHOTSORT_BUILD_TESTS=ON -DHOTSORT_WERROR=ON --log-level=WARNING
cmake --build build --parallel "$(nproc)"
echo "Built after $SECONDS s."
tools/scripts/lint.sh "${lint[@]}"
echo "Linted after $SECONDS s."
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --no-label-summary "$@"
