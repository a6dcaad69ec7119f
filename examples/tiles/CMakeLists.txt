cmake_minimum_required(VERSION 3.22)
project(HotSortTilesExample LANGUAGES C)

find_package(Vulkan REQUIRED)
if(NOT TARGET HotSort::hotsort)
  find_package(HotSort 1 REQUIRED)
endif()

hotsort_add_bundle(tiles_bundle TYPES u32+u32
  OPS select scan sort runs gather EMBED)

add_executable(example-tiles main.c scene.c ../common/start.c ../minimal/vulkan_setup.c)
include(../shaders.cmake)
example_add_shaders(example-tiles cull.comp expand.comp blend.comp)
target_link_libraries(example-tiles PRIVATE tiles_bundle HotSort::hotsort Vulkan::Vulkan)
