# The guards of the release promises. Each release has a folder, whose files never change; what a
# later release adds gets a folder of its own.
foreach(release IN ITEMS 1.0 1.1)
  add_subdirectory(${release})
  add_executable(release-${release}-abi ${release}/abi.cpp)
  target_link_libraries(release-${release}-abi PRIVATE hotsort_shared)
endforeach()

# It runs in the folder of `release`.
function(add_release_test name)
  add_test(NAME Release.${release}.${name} COMMAND ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${release}")
  set_tests_properties(Release.${release}.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "VK_ICD_FILENAMES=${HOTSORT_LAVAPIPE};LP_NATIVE_VECTOR_WIDTH=256;GALLIVM_PERF=nopt;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()

set(release 1.0)
set(check hotsort_command check --cases=2 --max-count=2000)
add_release_test(files_are_unchanged sha256sum --check --strict SHA256SUMS)
add_release_test(abi release-1.0-abi)
add_release_test(client_with_old_config release-1.0-client)
add_release_test(client_with_old_bundle release-1.0-client bundle.hsb)
add_release_test(old_bundle ${check} --target=bundle.hsb)
add_release_test(old_extending_config ${check} "--target=$<TARGET_PROPERTY:release-1.0-portable,HOTSORT_FILE>")
# They share most kernels, which the driver then compiles once.
set_tests_properties(Release.1.0.client_with_old_config Release.1.0.client_with_old_bundle
  Release.1.0.old_bundle PROPERTIES RESOURCE_LOCK release_1_0_cache)

set(release 1.1)
add_release_test(files_are_unchanged sha256sum --check --strict SHA256SUMS)
add_release_test(abi release-1.1-abi)
add_release_test(client_with_old_config release-1.1-client)
add_release_test(client_with_old_bundle release-1.1-client bundle.hsb)
add_release_test(old_segmented_sort ${check} --target=bundle.hsb --addressing=bindings --ops=segmented)
set_tests_properties(Release.1.1.client_with_old_config Release.1.1.client_with_old_bundle
  PROPERTIES RESOURCE_LOCK release_1_1_cache)
