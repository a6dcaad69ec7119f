# example_add_shaders(<target> <shader>...)
#
# Compiles each shader into <its name>.h, which holds the SPIR-V as numbers for a C array. Shaders
# may include "hotsort/...". Any GLSL compiler does as well, such as `glslc -mfmt=num`.
function(example_add_shaders target)
  find_program(GLSL_COMPILER NAMES glslang glslangValidator HINTS ENV VULKAN_SDK PATH_SUFFIXES bin
    REQUIRED)
  foreach(shader IN LISTS ARGN)
    cmake_path(GET shader FILENAME name)
    cmake_path(ABSOLUTE_PATH shader)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.h")
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${GLSL_COMPILER}" --quiet --target-env vulkan1.1 "-I${HOTSORT_INCLUDE_DIR}" -x
              --depfile "${output}.d" -o "${output}" "${shader}"
      DEPENDS "${shader}"
      DEPFILE "${output}.d"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
