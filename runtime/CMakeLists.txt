# The format: standard library only. The generator reads its own output back with it.
add_library(hotsort_format OBJECT format/bundle.cpp format/inputs.cpp format/plan.cpp)
target_include_directories(hotsort_format PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")

# What an app links. It needs the Vulkan headers, but neither the loader nor the C++ library.
file(GLOB operation_sources CONFIGURE_DEPENDS vulkan/operations/*.cpp)
add_library(hotsort STATIC
  $<TARGET_OBJECTS:hotsort_format>
  vulkan/abilities.cpp
  vulkan/arrays.cpp
  vulkan/call.cpp
  vulkan/features.cpp
  vulkan/functions.cpp
  vulkan/program.cpp
  vulkan/report.cpp
  vulkan/selection.cpp
  vulkan/sorter.cpp
  ${operation_sources})
add_library(HotSort::hotsort ALIAS hotsort)
target_include_directories(hotsort
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(hotsort PUBLIC Vulkan::Headers)
target_compile_definitions(hotsort PRIVATE VK_NO_PROTOTYPES)

foreach(library IN ITEMS hotsort_format hotsort)
  # Hidden, so that two shared libraries in one process can each hold a runtime of their own.
  set_target_properties(${library} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${library} PRIVATE
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")
endforeach()
