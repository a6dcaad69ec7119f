cmake_minimum_required(VERSION 3.22)
project(HotSort VERSION 1.0.0 DESCRIPTION "Generated sorting kernels for Vulkan" LANGUAGES C CXX)

include(CMakeDependentOption)
cmake_dependent_option(HOTSORT_BUILD_GENERATOR "Build hotsort-gen" ON "NOT HOTSORT_GENERATOR" OFF)
cmake_dependent_option(HOTSORT_BUILD_TOOLS "Build the hotsort command and the examples"
  ${PROJECT_IS_TOP_LEVEL} HOTSORT_BUILD_GENERATOR OFF)
# Its targets come from a generator of its own, which must run on the build machine.
cmake_dependent_option(HOTSORT_BUILD_HS_VK "Build hs_vk, the first HotSort's interface"
  ${PROJECT_IS_TOP_LEVEL} "HOTSORT_BUILD_GENERATOR;NOT CMAKE_CROSSCOMPILING" OFF)
option(HOTSORT_BUILD_TESTS "Build the tests" OFF)
option(HOTSORT_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Vulkan's structs are meant to be zeroed past their sType.
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
  if(HOTSORT_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>")
  endif()
endif()

find_package(Vulkan REQUIRED)
include(cmake/HotSortBundle.cmake)

add_subdirectory(runtime)
# All that follows spends its time in libraries and drivers, so a quick build is worth more.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
if(HOTSORT_BUILD_GENERATOR)
  include(cmake/Embed.cmake)
  add_subdirectory(gen)
endif()
if(HOTSORT_BUILD_HS_VK)
  add_subdirectory(hs_vk)
endif()
if(HOTSORT_BUILD_TOOLS)
  add_subdirectory(tools)
  add_subdirectory(examples)
  # It compiles slowly, so only on request: --target hotsort-cub.
  add_subdirectory(comparison EXCLUDE_FROM_ALL)
endif()
if(HOTSORT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
