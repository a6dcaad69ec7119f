# HotSort as other projects get it. Each script builds some in a temporary folder.

foreach(script IN ITEMS moved_install old_versions deb drop_in fetch_content shared_runtime sources aarch64 mingw)
  add_script_test(Package.${script} ${script}.sh)
endforeach()
# The ready bundles take minutes.
add_test(NAME Package.build_drop_in
  COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target drop-in)
set_tests_properties(Package.build_drop_in PROPERTIES LABELS slow TIMEOUT 1200 RUN_SERIAL ON COST 300
  FIXTURES_SETUP drop_in)
set_tests_properties(Package.deb Package.drop_in PROPERTIES FIXTURES_REQUIRED drop_in)
set_tests_properties(Package.deb Package.drop_in Package.fetch_content Package.shared_runtime Package.aarch64
  Package.mingw PROPERTIES LABELS slow)

# Both bundles get the symbol plugin_sorts, so a plug-in that saw the other's would report its name.
function(add_plugin name bundle)
  file(CONFIGURE OUTPUT ${name}.json CONTENT
    "{\"extends\": \"${CMAKE_CURRENT_SOURCE_DIR}/tiny.json\", \"name\": \"${name}\"}")
  hotsort_add_bundle(${bundle} CONFIGS "${CMAKE_CURRENT_BINARY_DIR}/${name}.json"
    ALGORITHMS bitonic EMBED)
  add_library(${name}-plugin MODULE plugin.c ../../examples/minimal/vulkan_setup.c)
  target_include_directories(${name}-plugin PRIVATE ../../examples/minimal)
  target_link_libraries(${name}-plugin PRIVATE hotsort ${bundle} Vulkan::Vulkan)
endfunction()
add_plugin(first plugin_sorts)
add_plugin(second plugin-sorts)
set_target_properties(second-plugin PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(plugin-host plugin_host.c)
target_link_libraries(plugin-host PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(plugin-host first-plugin second-plugin)
add_test(NAME Package.two_copies
  COMMAND plugin-host $<TARGET_FILE:first-plugin> first $<TARGET_FILE:second-plugin> second)
set_tests_properties(Package.two_copies PROPERTIES TIMEOUT 600 ENVIRONMENT "${on_lavapipe}")

# The scripts build it; this is for the linter.
add_library(no_loader_app OBJECT EXCLUDE_FROM_ALL no_loader.c)
target_link_libraries(no_loader_app PRIVATE hotsort)
_hotsort_bundle_source(absent.hsb "${CMAKE_CURRENT_BINARY_DIR}/lint" sorts)
target_include_directories(no_loader_app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/lint")
