# shellcheck shell=bash
# What the scripts here share. Sourcing it moves into a temporary folder. CMakeLists.txt sets the
# variables in capitals.
set -euo pipefail
shopt -s inherit_errexit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$SOURCE_FOLDER/tests/package/tiny.json" .
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_TYPE=None CMAKE_BUILD_PARALLEL_LEVEL=2
export XDG_CACHE_HOME=$work/cache

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect <regex> <command>...: it succeeds, and prints a match.
expect() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2}: $output"
  [[ $output =~ $1 ]] || fail "${*:2}: no match of '$1' in: $output"
}

# expect_none <regex> <command>...: it succeeds, and prints something, but no match.
expect_none() {
  local output
  output=$("${@:2}" 2>&1) || fail "${*:2}: $output"
  [[ -n $output && ! $output =~ $1 ]] || fail "${*:2}: nothing, or a match of '$1', in: $output"
}

# refused <sentence> <command>...: it fails, and says so, however it wraps its lines.
refused() {
  local output
  if output=$("${@:2}" 2>&1); then fail "${*:2}: it succeeded"; fi
  [[ $(tr -s '\n ' ' ' <<<"$output") == *"$1"* ]] || fail "${*:2}: no '$1' in: $output"
}

expect_sorts() { expect '^Sorted 100000 keys correctly with tiny\.$' "$1"; }

# Swaps the shipped configs, which take half a minute to generate, for tiny.json.
with_tiny_config() {
  sed -E -e "s|^(hotsort_add_bundle\([^ ]+) TYPES|\1 CONFIGS \"$work/tiny.json\" ALGORITHMS bitonic TYPES|" \
    -e "s|hotsort-gen all|hotsort-gen '$work/tiny.json' --algorithms=bitonic|"
}

# manual_code <heading> <language>: the code in that section of docs/building.md.
manual_code() {
  awk -v heading="## $1" -v fence='```'"$2" '
    /^```$/ { inside = 0 }
    inside { print; found = 1 }
    /^## / { section = $0 }
    section == heading && $0 == fence { inside = 1 }
    END { exit !found }' "$SOURCE_FOLDER/docs/building.md" | with_tiny_config
}

# copy_minimal <examples folder> <folder>
copy_minimal() {
  cp -r "$1/minimal" "$2"
  with_tiny_config <"$1/minimal/CMakeLists.txt" >"$2/CMakeLists.txt"
}

# write_manual_app <folder>: the manual's project, around a program that needs no loader.
write_manual_app() {
  mkdir "$1"
  manual_code find_package cmake >"$1/CMakeLists.txt"
  cat "$SOURCE_FOLDER/tests/package/no_loader.c" <(manual_code find_package c) >"$1/main.c"
}

# build_drop_in <CMake argument>...: drop-in-build/example, from the archive and the Vulkan headers.
build_drop_in() {
  [[ -d hotsort-drop-in ]] || tar -xzf "$BUILD_FOLDER/hotsort-drop-in.tar.gz"
  rm -rf drop-in-build
  local warnings='-Wall -Wextra -Werror'
  CFLAGS=$warnings CXXFLAGS=$warnings cmake -S hotsort-drop-in -B drop-in-build \
    -DVulkan_INCLUDE_DIR="$work/vulkan-headers" "$@"
  cmake --build drop-in-build
}

# The functions that hotsort.h declares, sorted.
api_functions() {
  sed -nE 's/^HOTSORT_API .*\b(hotsort_\w+)\(.*/\1/p' \
    "$SOURCE_FOLDER/runtime/include/hotsort/hotsort.h" | sort
}

# Fills ./vulkan-headers with Vulkan's alone.
copy_vulkan_headers() {
  mkdir vulkan-headers
  cp -r "$VULKAN_INCLUDE_FOLDER"/{vulkan,vk_video} vulkan-headers
}

# write_toolchain <system> <processor> <triple>: for cross_configure, with nothing of this machine.
write_toolchain() {
  copy_vulkan_headers
  cat >toolchain.cmake <<EOF
set(CMAKE_SYSTEM_NAME $1)
set(CMAKE_SYSTEM_PROCESSOR $2)
set(CMAKE_C_COMPILER $3-gcc)
set(CMAKE_CXX_COMPILER $3-g++)
set(CMAKE_FIND_ROOT_PATH /usr/$3 "$work/sysroot")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
EOF
}

# cross_configure <source> <build> <argument>...: by the manual's command.
cross_configure() {
  local command
  command=$(manual_code 'Cross builds' sh)
  SOURCE=$1 BUILD=$2 TOOLCHAIN=$work/toolchain.cmake VULKAN_HEADERS=$work/vulkan-headers \
    PATH=$BUILD_FOLDER/bin:$PATH bash -ec "$command \"\$@\"" - "${@:3}"
}
