cmake_minimum_required(VERSION 3.22)
project(HotSortJobsExample LANGUAGES C)

find_package(Vulkan REQUIRED)
if(NOT TARGET HotSort::hotsort)
  find_package(HotSort 1 REQUIRED)
endif()

hotsort_add_bundle(jobs_bundle TYPES f32+u32 OPS jobs EMBED)

add_executable(example-jobs main.c ../common/start.c ../minimal/vulkan_setup.c)
include(../shaders.cmake)
example_add_shaders(example-jobs split.comp rank.comp)
target_link_libraries(example-jobs PRIVATE jobs_bundle HotSort::hotsort Vulkan::Vulkan)
