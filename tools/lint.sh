#!/usr/bin/env bash
# Runs clang-format, clang-tidy and shellcheck on everything. It needs a build with the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

sources() { find . \( -name '.git*' -o -path './build*' \) -prune -o -type f \( "$@" \) -print0; }

sources -name '*.c' -o -name '*.cpp' -o -name '*.cu' -o -name '*.h' -o -name '*.hpp' |
  xargs -0 clang-format --dry-run --Werror
sources -name '*.sh' -o -path ./.ci/run | xargs -0 shellcheck

# clang-tidy cannot read the headers that another compiler has precompiled.
mkdir -p build/lint
sed -E 's/ -include [^ ]*cmake_pch[^ ]*//' build/compile_commands.json >build/lint/compile_commands.json
sources -name '*.c' -o -name '*.cpp' |
  xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet --extra-arg=-fno-caret-diagnostics
