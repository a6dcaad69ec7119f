cmake_minimum_required(VERSION 3.22)
project(HotSortTilesExample LANGUAGES C CXX)

find_package(Vulkan REQUIRED)
if(NOT TARGET HotSort::hotsort)
  set(HOTSORT_SOURCE "${CMAKE_CURRENT_SOURCE_DIR}/../.." CACHE PATH "A HotSort checkout")
  add_subdirectory("${HOTSORT_SOURCE}" hotsort EXCLUDE_FROM_ALL)
endif()

hotsort_add_bundle(tiles_bundle CONFIGS nvidia/hopper generic/portable TYPES u64 OPS sort runs EMBED)

add_executable(tiles-embed-shader embed_shader.cpp)
target_compile_features(tiles-embed-shader PRIVATE cxx_std_20)
target_link_libraries(tiles-embed-shader PRIVATE hotsort_generator)
set_target_properties(tiles-embed-shader PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_command(
  OUTPUT make_keys.h
  COMMAND tiles-embed-shader "${CMAKE_CURRENT_SOURCE_DIR}/make_keys.comp" make_keys.h
  DEPENDS tiles-embed-shader make_keys.comp
  VERBATIM)

add_executable(example-tiles main.c make_keys.h ../minimal/vulkan_setup.c)
target_include_directories(example-tiles PRIVATE "${CMAKE_CURRENT_BINARY_DIR}" ../minimal)
target_link_libraries(example-tiles PRIVATE tiles_bundle HotSort::hotsort Vulkan::Vulkan)
