# The runtime needs the Vulkan headers, but neither the loader nor the C++ library.

set(HOTSORT_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include" CACHE INTERNAL "")

# Hidden, so that two shared libraries in one process can each hold a runtime of their own.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")

# -O3 unrolls the readers and the checks, which only makes apps larger.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# The format: standard library only. The generator reads its own output back with it.
file(GLOB format_sources CONFIGURE_DEPENDS format/*.cpp)
add_library(hotsort_format OBJECT ${format_sources})
target_include_directories(hotsort_format PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")

# The core turns requests into steps. It takes the API's structs, but calls no graphics API.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp)
add_library(hotsort_core OBJECT ${core_sources})
target_include_directories(hotsort_core PUBLIC "${HOTSORT_INCLUDE_DIR}" "${PROJECT_SOURCE_DIR}")
target_link_libraries(hotsort_core PUBLIC Vulkan::Headers)
target_compile_definitions(hotsort_core PUBLIC VK_NO_PROTOTYPES)

file(GLOB_RECURSE vulkan_sources CONFIGURE_DEPENDS vulkan/*.cpp)
function(_hotsort_add_runtime library kind)
  add_library(${library} ${kind}
    $<TARGET_OBJECTS:hotsort_format> $<TARGET_OBJECTS:hotsort_core> ${vulkan_sources})
  target_include_directories(${library}
    PUBLIC "$<BUILD_INTERFACE:${HOTSORT_INCLUDE_DIR}>"
    PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${library} PUBLIC Vulkan::Headers)
  target_compile_definitions(${library} PRIVATE VK_NO_PROTOTYPES)
endfunction()

# The tools and hs_vk reach past the API, so they take this one in any build.
_hotsort_add_runtime(hotsort STATIC)

if(BUILD_SHARED_LIBS OR HOTSORT_BUILD_TESTS)
  _hotsort_add_runtime(hotsort_shared SHARED)
  # With no compile commands, so that the same files are not linted twice.
  set_target_properties(hotsort_shared PROPERTIES OUTPUT_NAME hotsort EXPORT_NAME hotsort
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} EXPORT_COMPILE_COMMANDS OFF)
  if(WIN32)
    target_compile_definitions(hotsort_shared
      PRIVATE "HOTSORT_API=__declspec(dllexport)" INTERFACE "HOTSORT_API=__declspec(dllimport)")
  else()
    target_compile_definitions(hotsort_shared PRIVATE
      "HOTSORT_API=__attribute__((visibility(\"default\")))")
  endif()
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    target_link_options(hotsort_shared PRIVATE "LINKER:--as-needed,--version-script=${exports}")
    set_target_properties(hotsort_shared PROPERTIES LINK_DEPENDS "${exports}")
  endif()
endif()

# What an app links.
if(BUILD_SHARED_LIBS)
  add_library(HotSort::hotsort ALIAS hotsort_shared)
  # A DLL's import library may have the name of a static one.
  set_target_properties(hotsort PROPERTIES OUTPUT_NAME hotsort_static EXCLUDE_FROM_ALL ON)
else()
  add_library(HotSort::hotsort ALIAS hotsort)
endif()
