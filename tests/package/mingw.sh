#!/usr/bin/env bash
# Cross builds for Windows: a DLL that an app finds, and the static runtime inside an app's build.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

triple=x86_64-w64-mingw32
write_toolchain Windows AMD64 $triple
cross_configure "$SOURCE_FOLDER" runtime -DBUILD_SHARED_LIBS=ON -DHOTSORT_WERROR=ON
cmake --build runtime
cmake --install runtime --prefix "$work/sysroot"
diff <(api_functions) <($triple-objdump -p sysroot/bin/libhotsort.dll |
  sed -nE '/Name Pointer\] Table/,/^$/s/^\s+\[.*\] //p' | sort)
expect_none 'libstdc|vulkan-1' $triple-objdump -p sysroot/bin/libhotsort.dll

write_manual_app app
cross_configure app build -DCMAKE_PREFIX_PATH="$work/sysroot"
cmake --build build
expect 'format pei-x86-64.*DLL Name: libhotsort\.dll' $triple-objdump -p build/app.exe
expect 'U __imp_hotsort_create_sorter' $triple-nm build/CMakeFiles/app.dir/main.c.obj

# This one has only C++, an older standard, a unity build, and Vulkan headers of its own.
mkdir engine
cat app/main.c - >engine/main.cpp <<<'#include <hotsort/hotsort.hpp>'
cat >engine/CMakeLists.txt <<EOF
cmake_minimum_required(VERSION 3.22)
project(Engine LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_UNITY_BUILD ON)
add_library(headers INTERFACE)
target_include_directories(headers INTERFACE "$work/vulkan-headers")
add_library(Vulkan::Headers ALIAS headers)
add_subdirectory("$SOURCE_FOLDER" hotsort)
$(sed -n '/^hotsort_add_bundle/,$s/main\.c/main.cpp/; /^hotsort_add_bundle/,$p' app/CMakeLists.txt)
EOF
cross_configure engine engine-build -UVulkan_INCLUDE_DIR
cmake --build engine-build
expect 'format pei-x86-64' $triple-objdump -f engine-build/app.exe
expect 'T hotsort_create_sorter' $triple-nm engine-build/app.exe
expect_none 'libhotsort|Export Address Table' $triple-objdump -p engine-build/app.exe

# MinGW's headers also serve 32 bits, where size_t is narrower and Vulkan's calls are __stdcall.
find "$SOURCE_FOLDER/runtime" -name '*.cpp' -exec $triple-g++ -m32 -fsyntax-only -std=c++20 \
  -Wall -Wextra -Wno-missing-field-initializers -Werror -isystem vulkan-headers \
  -I"$SOURCE_FOLDER" -I"$SOURCE_FOLDER/runtime/include" {} +
