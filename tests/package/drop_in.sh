#!/usr/bin/env bash
# The drop-in archive, with GCC and with Clang.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

copy_vulkan_headers
for compilers in gcc,g++ clang,clang++; do
  CC=${compilers%,*} CXX=${compilers#*,} build_drop_in -DCMAKE_BUILD_TYPE=Release
  expect '^Sorted 1000 pairs correctly with generic/subgroup8\. $' drop-in-build/example
done

(($(stat --format=%s hotsort-drop-in/hotsort_pairs32.hsb) < 4000000)) || fail "hotsort_pairs32 is too large."
# All of the runtime, with no C++ library.
clang -shared -s -Wl,--no-undefined,--whole-archive drop-in-build/libhotsort.a -Wl,--no-whole-archive -o runtime.so
(($(stat --format=%s runtime.so) < 120000)) || fail "The runtime is too large."

for bundle in hotsort-drop-in/*.hsb; do
  expect 'amd/gcn.*generic/portable.*intel/arc.*nvidia/turing' "$BUILD_FOLDER/bin/hotsort" inspect "$bundle"
done

# In an app's own project, from C++.
mkdir app
cat >app/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.22)
project(App LANGUAGES CXX)
add_subdirectory(../hotsort-drop-in hotsort)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE hotsort hotsort_top_k)
EOF
cat >app/main.cpp <<'EOF'
#include <cstdio>
#include "hotsort.h"
#include "hotsort_top_k.h"
int main() { return hotsort::Sorter().get() || !std::fwrite(hotsort_top_k, hotsort_top_k_bytes, 1, stdout); }
EOF
cmake -S app -B app-build
cmake --build app-build
app-build/app | cmp - hotsort-drop-in/hotsort_top_k.hsb
