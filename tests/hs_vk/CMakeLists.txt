if(NOT TARGET hs_vk)
  return()
endif()

add_executable(hs-vk-client client.c device.c)
set_target_properties(hs-vk-client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE C)
target_link_libraries(hs-vk-client PRIVATE HotSort::hs_vk)
# Lavapipe cannot run NVIDIA's 32 lanes, so this stands in for a target with native subgroups.
hs_vk_add_target(hs-vk-client native8.json u32 hs_test_native8_u32 test/native8/u32)

foreach(target IN ITEMS amd_u32 amd_u64 intel_u32 intel_u64 native8_u32)
  add_test(NAME HsVk.${target} COMMAND hs-vk-client ${target})
  set_tests_properties(HsVk.${target} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "VK_ICD_FILENAMES=${HOTSORT_LAVAPIPE};LP_NATIVE_VECTOR_WIDTH=256;MESA_SHADER_CACHE_DISABLE=true")
endforeach()
