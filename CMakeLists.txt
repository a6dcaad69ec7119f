cmake_minimum_required(VERSION 3.22)
project(HotSort VERSION 1.0.0 DESCRIPTION "Generated sorting kernels for Vulkan" LANGUAGES C CXX)

include(cmake/HotSortBundle.cmake)

# An app that adds this folder gets the runtime and the generator, and the rest only if it asks.
include(CMakeDependentOption)
cmake_dependent_option(HOTSORT_BUILD_GENERATOR "Build hotsort-gen" ON
  "NOT HOTSORT_GENERATOR;NOT CMAKE_CROSSCOMPILING" OFF)
cmake_dependent_option(HOTSORT_BUILD_TOOLS "Build the hotsort command"
  ${PROJECT_IS_TOP_LEVEL} HOTSORT_BUILD_GENERATOR OFF)
# Its targets come from a generator of its own, which is made of hotsort-gen's parts.
cmake_dependent_option(HOTSORT_BUILD_HS_VK "Build hs_vk, the first HotSort's interface"
  ${PROJECT_IS_TOP_LEVEL} HOTSORT_BUILD_GENERATOR OFF)
option(HOTSORT_INSTALL "Add HotSort's install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build the runtime as a shared library" OFF)
  option(HOTSORT_BUILD_TESTS "Build the tests" OFF)
  option(HOTSORT_WERROR "Treat warnings as errors" OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Vulkan's structs are meant to be zeroed past their sType.
    add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
    if(HOTSORT_WERROR)
      add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>")
    endif()
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Files reuse the names in their unnamed namespaces, so an app's choice cannot apply here.
set(CMAKE_UNITY_BUILD OFF)

include(cmake/HotSortVulkan.cmake)
if(HotSort_NOT_FOUND_MESSAGE)
  message(FATAL_ERROR "${HotSort_NOT_FOUND_MESSAGE}")
endif()
if((HOTSORT_BUILD_TOOLS OR HOTSORT_BUILD_HS_VK) AND NOT TARGET Vulkan::Vulkan)
  find_package(Vulkan REQUIRED)
endif()

add_subdirectory(runtime)
# All that follows spends its time in libraries and drivers, so a quick build is worth more.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
if(HOTSORT_BUILD_GENERATOR)
  include(cmake/Embed.cmake)
  if(PROJECT_IS_TOP_LEVEL OR HOTSORT_INSTALL)
    add_subdirectory(gen)
  else()
    add_subdirectory(gen EXCLUDE_FROM_ALL)
  endif()
endif()
if(HOTSORT_BUILD_HS_VK)
  add_subdirectory(hs_vk)
endif()
if(HOTSORT_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(HOTSORT_INSTALL)
  include(cmake/Install.cmake)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(HOTSORT_INSTALL)
  include(cmake/Package.cmake)
endif()
if(HOTSORT_BUILD_TOOLS)
  add_subdirectory(examples)
  # It compiles slowly, so only on request: --target hotsort-cub.
  add_subdirectory(tools/comparison EXCLUDE_FROM_ALL)
endif()
if(HOTSORT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
