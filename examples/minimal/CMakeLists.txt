cmake_minimum_required(VERSION 3.22)
project(HotSortMinimalExample LANGUAGES C)

find_package(Vulkan REQUIRED)
# An installed HotSort, unless -DHOTSORT_GIT_URL=... names a repository to fetch it from.
if(HOTSORT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(HotSort GIT_REPOSITORY "${HOTSORT_GIT_URL}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(HotSort)
elseif(NOT TARGET HotSort::hotsort)
  find_package(HotSort 1 REQUIRED)
endif()

# For every GPU. With CONFIGS nvidia/hopper generic/portable, say, it would be smaller.
hotsort_add_bundle(minimal-bundle TYPES f32)

add_executable(example-minimal main.c vulkan_setup.c)
target_link_libraries(example-minimal PRIVATE HotSort::hotsort Vulkan::Vulkan)
target_compile_definitions(example-minimal PRIVATE
  "BUNDLE_PATH=\"$<TARGET_PROPERTY:minimal-bundle,HOTSORT_FILE>\"")
add_dependencies(example-minimal minimal-bundle)
