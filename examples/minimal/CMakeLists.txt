cmake_minimum_required(VERSION 3.22)
project(HotSortMinimalExample LANGUAGES C)

find_package(Vulkan REQUIRED)
if(NOT TARGET HotSort::hotsort)
  set(HOTSORT_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "A HotSort checkout")
  add_subdirectory("${HOTSORT_SOURCE}" hotsort EXCLUDE_FROM_ALL)
endif()

# List the GPUs that you want to be fast on. The portable config serves all others.
hotsort_add_bundle(minimal-bundle CONFIGS nvidia/hopper generic/portable TYPES f32)

add_executable(example-minimal main.c vulkan_setup.c)
target_link_libraries(example-minimal PRIVATE HotSort::hotsort Vulkan::Vulkan)
target_compile_definitions(example-minimal PRIVATE
  "BUNDLE_PATH=\"$<TARGET_PROPERTY:minimal-bundle,HOTSORT_FILE>\"")
add_dependencies(example-minimal minimal-bundle)
