# What the hotsort command and the tests share. Checks and benchmarks register themselves, so this
# is an object library: a linker would drop them from an archive.
file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp operations/*/*.cpp tune/*.cpp)
list(FILTER sources EXCLUDE REGEX "/command\\.cpp$")
add_library(hotsort_tools OBJECT ${sources})
target_link_libraries(hotsort_tools PUBLIC hotsort hotsort_generator Vulkan::Vulkan)
hotsort_embed(hotsort_tools tool_shaders
  "${CMAKE_CURRENT_SOURCE_DIR}/harness/*.comp" "${CMAKE_CURRENT_SOURCE_DIR}/operations/*.comp")
target_precompile_headers(hotsort_tools PRIVATE harness/sorter_source.h ../gen/support/error.h)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp operations/*/command.cpp)
add_executable(hotsort_command ${commands})
set_target_properties(hotsort_command PROPERTIES OUTPUT_NAME hotsort)
target_link_libraries(hotsort_command PRIVATE hotsort_tools)
target_precompile_headers(hotsort_command PRIVATE cli/command.h)
