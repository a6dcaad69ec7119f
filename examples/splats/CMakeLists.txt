cmake_minimum_required(VERSION 3.22)
project(HotSortSplatsExample LANGUAGES C CXX)

find_package(Vulkan REQUIRED)
find_package(PNG)
find_path(VOLK_FOLDER volk.c HINTS ${Vulkan_INCLUDE_DIRS} PATH_SUFFIXES volk Volk)
if(NOT PNG_FOUND OR NOT VOLK_FOLDER)
  set(lack "example-splats needs libpng and volk (libpng-dev and libvulkan-volk-dev)")
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "${lack}.")
  endif()
  message(STATUS "${lack}, so it is left out.")
  return()
endif()

if(NOT TARGET HotSort::hotsort)
  find_package(HotSort 1 REQUIRED)
endif()

# The radix sort alone, which is quick to generate. For speed at small counts, leave ALGORITHMS out.
hotsort_add_bundle(splats_bundle TYPES f32+u32 ALGORITHMS radix EMBED)

add_executable(example-splats
  cloud.cpp depth_sort.cpp gpu.cpp main.cpp renderer.cpp scene.cpp "${VOLK_FOLDER}/volk.c")
include(../shaders.cmake)
example_add_shaders(example-splats cull.comp splat.vert splat.frag)
target_compile_features(example-splats PRIVATE cxx_std_20)
# volk opens the loader at run time, so nothing links it.
target_compile_definitions(example-splats PRIVATE VK_NO_PROTOTYPES)
target_include_directories(example-splats SYSTEM PRIVATE "${VOLK_FOLDER}")
target_link_libraries(example-splats PRIVATE
  splats_bundle HotSort::hotsort PNG::PNG ${CMAKE_DL_LIBS})
