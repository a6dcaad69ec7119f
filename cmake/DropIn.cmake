# The targets `ready-bundles`, a bundle for every GPU for each common job, and `drop-in`, an archive
# of those and the runtime. Neither is part of the default build. Sets `ready_bundles` to the files.

set(drop_in "${PROJECT_BINARY_DIR}/hotsort-drop-in")
set(ready_bundles "")
set(drop_in_files "")

# add_ready_bundle(<name> <type> <operations>)
macro(add_ready_bundle name type operations)
  _hotsort_generate("${drop_in}/${name}.hsb" "${PROJECT_BINARY_DIR}/${name}.d" all
    --types=${type} --ops=${operations} --algorithms=auto)
  _hotsort_bundle_source("${drop_in}/${name}.hsb" "${drop_in}" ${name})
  list(APPEND ready_bundles "${drop_in}/${name}.hsb")
  list(APPEND drop_in_files "${drop_in}/${name}.c")
endmacro()
add_ready_bundle(hotsort_keys32 u32 sort)
add_ready_bundle(hotsort_pairs32 u32+u32 sort)
add_ready_bundle(hotsort_keys64 u64 sort)
add_ready_bundle(hotsort_pairs64 u64+u32 sort)
add_ready_bundle(hotsort_top_k f32 top-k)
add_custom_target(ready-bundles DEPENDS ${ready_bundles})

file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS runtime/*.h runtime/*.hpp runtime/*.cpp)
add_custom_command(
  OUTPUT "${drop_in}/hotsort.h" "${drop_in}/hotsort.cpp"
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFOLDER=${drop_in}"
          "-DVERSION=${PROJECT_VERSION}" -P "${CMAKE_CURRENT_LIST_DIR}/Amalgamate.cmake"
  DEPENDS ${runtime_files} "${CMAKE_CURRENT_LIST_DIR}/Amalgamate.cmake"
  COMMENT "Joining the runtime into two files"
  VERBATIM)
configure_file(examples/drop-in/CMakeLists.txt.in "${drop_in}/CMakeLists.txt" COPYONLY)
configure_file(examples/drop-in/example.c "${drop_in}/example.c" COPYONLY)
configure_file(LICENSE "${drop_in}/LICENSE" COPYONLY)

add_custom_target(drop-in
  COMMAND "${CMAKE_COMMAND}" -E tar czf hotsort-drop-in.tar.gz hotsort-drop-in
  DEPENDS ${drop_in_files} "${drop_in}/hotsort.h" "${drop_in}/hotsort.cpp"
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
  COMMENT "Packing hotsort-drop-in.tar.gz"
  VERBATIM)
# Otherwise make could generate a bundle for both at once.
add_dependencies(drop-in ready-bundles)
