#!/usr/bin/env bash
# A glslang or Vulkan headers that are too old are refused by name, before anything is compiled.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

with_glslang() {
  mkdir -p glslang
  echo "set(PACKAGE_VERSION $1)" >glslang/glslang-config-version.cmake
  cat >glslang/glslang-config.cmake <<'EOF'
foreach(library IN ITEMS glslang SPIRV glslang-default-resource-limits)
  add_library(glslang::${library} INTERFACE IMPORTED)
endforeach()
EOF
  cmake -S "$SOURCE_FOLDER" -B build -Dglslang_DIR="$work/glslang" -DHOTSORT_BUILD_TOOLS=OFF "${@:2}"
}
refused 'needs glslang 11.13 or later, but found 11.12.0.' with_glslang 11.12.0
with_glslang 11.13.0
refused 'needs glslang 11.13 or later, but found none.' \
  with_glslang 11.13.0 -DCMAKE_DISABLE_FIND_PACKAGE_glslang=ON

copy_vulkan_headers
sed -i '/^#define VK_VERSION_1_[3-9] /d' vulkan-headers/vulkan/vulkan_core.h
too_old="needs Vulkan headers of version 1.3 or later, but those in $work/vulkan-headers are older."
refused "$too_old" cmake build -DVulkan_INCLUDE_DIR="$work/vulkan-headers"

# The installed package, with headers that CMake finds and with the app's own.
cmake --install "$BUILD_FOLDER" --prefix "$work/prefix" >/dev/null
mkdir app
cat >app/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.22)
project(App LANGUAGES C)
if(OWN)
  add_library(headers INTERFACE)
  target_include_directories(headers INTERFACE "$<BUILD_INTERFACE:${OWN}>")
  add_library(Vulkan::Headers ALIAS headers)
endif()
find_package(HotSort 1 REQUIRED)
EOF
export CMAKE_PREFIX_PATH=$work/prefix
refused "$too_old" cmake -S app -B app-build -DVulkan_INCLUDE_DIR="$work/vulkan-headers"
cmake app-build -DOWN="$VULKAN_INCLUDE_FOLDER"
refused "$too_old" cmake app-build -UVulkan_INCLUDE_DIR -DOWN="$work/vulkan-headers"
