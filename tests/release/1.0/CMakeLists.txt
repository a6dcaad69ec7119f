# An app written against release 1.0. SHA256SUMS holds every file here to its bytes.
hotsort_add_bundle(release_1_0_sorts CONFIGS config.json TYPES u32+u32 OPS sort segmented runs top-k jobs
  EMBED GLSL_HEADER sort.glsl HEADER_ROWS 2 HEADER_SUBGROUPS 4)
hotsort_add_bundle(release-1.0-portable CONFIGS extending.json ALGORITHMS bitonic OUTPUT out/portable.hsb)

get_target_property(header release_1_0_sorts HOTSORT_GLSL_HEADER)
add_custom_command(OUTPUT client.comp.h
  COMMAND glslangValidator --quiet --target-env vulkan1.1 "-I${HOTSORT_INCLUDE_DIR}" -I. -x
          -o client.comp.h "${CMAKE_CURRENT_SOURCE_DIR}/client.comp"
  DEPENDS client.comp release_1_0_sorts "${header}" "${HOTSORT_INCLUDE_DIR}/hotsort/jobs.glsl"
  VERBATIM)

add_executable(release-1.0-client client.c client.comp.h)
set_target_properties(release-1.0-client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_include_directories(release-1.0-client PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(release-1.0-client PRIVATE release_1_0_sorts HotSort::hotsort Vulkan::Vulkan)
