#!/usr/bin/env bash
# Runs clang-format, clang-tidy and shellcheck on everything. It needs a build with the tests.
# Versions disagree on layout and findings, so it takes 19, which Debian 12 and 13 both have.
#
# Usage: lint.sh [--no-tidy]
set -euo pipefail
cd "$(dirname "$0")/../.."

sources() { find . \( -name '.git*' -o -path './build*' \) -prune -o -type f \( "$@" \) -print0; }

sources -name '*.c' -o -name '*.cpp' -o -name '*.cu' -o -name '*.h' -o -name '*.hpp' |
  xargs -0 clang-format-19 --dry-run --Werror || {
  echo "Run clang-format-19 -i on the files above." >&2
  exit 1
}
sources -name '*.sh' -o -path ./.ci/run | xargs -0 shellcheck
[[ ${1:-} != --no-tidy ]] || exit 0

rm -rf build/lint
mkdir -p build/lint
# clang-tidy cannot read the headers that another compiler has precompiled.
sed -E 's/ -include [^ ]*cmake_pch[^ ]*//' build/compile_commands.json >build/lint/compile_commands.json

# Prints a line for each group of files that share their flags and a precompiled header, the largest
# group first.
groups() {
  local root
  root=$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' build/CMakeCache.txt)
  jq --raw-output --arg root "$root/" '
    map(.file |= ltrimstr($root) |
        select((.command | contains("cmake_pch")) and (.file | startswith("build/") | not))) |
    group_by(.command | sub(" -o .*"; "")) | sort_by(-length)[] | map(.file) | join(" ")' \
    build/compile_commands.json
}

# clang-tidy spends most of its time on system headers, so it reads each group in one go. Private
# names must therefore differ between files, unless a file has nothing but private names, as a test
# has: that one is read from a copy, in which they get a namespace of their own.
#
# Prints the arguments that lint the given files.
together() {
  local file
  printf '%s --checks=-bugprone-suspicious-include' "$1"
  for file in "${@:2}"; do
    if grep -Pzq '\n}  // namespace\n}  // namespace hotsort' "$file"; then
      mkdir -p "build/lint/${file%/*}"
      sed "s/^namespace {/namespace ${file//[^a-z0-9]/_} {/" "$file" >"build/lint/$file"
      file=build/lint/$file
    fi
    printf ' --extra-arg=-include%s' "$file"
  done
  echo
}

groups >build/lint/groups
{
  while read -ra files; do together "${files[@]}"; done <build/lint/groups
  sources -name '*.c' -o -name '*.cpp' | tr '\0' '\n' | cut -c3- |
    grep -Fxvf <(tr ' ' '\n' <build/lint/groups)
} | xargs -L 1 -P "$(nproc)" clang-tidy-19 -p build/lint --quiet --extra-arg=-fno-caret-diagnostics \
  --extra-arg=-Wno-deprecated-declarations # The std::stable_sort of libstdc++ 12 would fail.
