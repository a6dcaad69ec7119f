cmake_minimum_required(VERSION 3.22)
project(HotSortSamplingExample LANGUAGES C)

find_package(Vulkan REQUIRED)
if(NOT TARGET HotSort::hotsort)
  find_package(HotSort 1 REQUIRED)
endif()

hotsort_add_bundle(sampling-bundle TYPES f32 OPS top-k)

add_executable(example-sampling main.c ../common/start.c ../minimal/vulkan_setup.c)
target_link_libraries(example-sampling PRIVATE
  HotSort::hotsort Vulkan::Vulkan $<$<BOOL:${UNIX}>:m>)
target_compile_definitions(example-sampling PRIVATE
  "BUNDLE_PATH=\"$<TARGET_PROPERTY:sampling-bundle,HOTSORT_FILE>\"")
add_dependencies(example-sampling sampling-bundle)
