# The first HotSort's interface. Unlike the main runtime, it links the Vulkan loader.

add_executable(hs-vk-gen generate_target.cpp)
target_link_libraries(hs-vk-gen PRIVATE hotsort_generator Vulkan::Headers)

# hs_vk_add_target(<library> <config> <u32|u64> <symbol> <folder>)
#
# Compiles the hs_vk_target <symbol> into <library>, and declares it in hs/vk/<folder>/hs_target.h.
function(hs_vk_add_target library config type symbol folder)
  cmake_path(ABSOLUTE_PATH config)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND hs-vk-gen "${config}" "--type=${type}" "--symbol=${symbol}" -o "${source}"
    DEPENDS hs-vk-gen "${config}"
    COMMENT "Generating ${symbol}"
    VERBATIM)
  target_sources(${library} PRIVATE "${source}")
  set(headers "${CMAKE_CURRENT_BINARY_DIR}/include")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/hs_target.h.in"
                 "${headers}/hs/vk/${folder}/hs_target.h" @ONLY)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${headers}>")
endfunction()

# It holds the runtime's objects, since a shared runtime does not export what it calls.
add_library(hs_vk STATIC hs_vk.cpp
  $<TARGET_OBJECTS:hotsort> $<TARGET_OBJECTS:hotsort_core> $<TARGET_OBJECTS:hotsort_format>)
add_library(HotSort::hs_vk ALIAS hs_vk)
set_target_properties(hs_vk PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(hs_vk PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")
target_include_directories(hs_vk
  PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  PRIVATE "${PROJECT_SOURCE_DIR}" "${HOTSORT_INCLUDE_DIR}")
target_link_libraries(hs_vk PUBLIC Vulkan::Vulkan)

foreach(type IN ITEMS u32 u64)
  hs_vk_add_target(hs_vk configs/nvidia.json ${type} hs_nvidia_sm35_${type} nvidia/sm_35/${type})
  hs_vk_add_target(hs_vk configs/amd.json ${type} hs_amd_gcn_${type} amd/gcn/${type})
  hs_vk_add_target(hs_vk configs/intel.json ${type} hs_intel_gen8_${type} intel/gen8/${type})
endforeach()

if(HOTSORT_BUILD_TOOLS AND PROJECT_IS_TOP_LEVEL)
  add_executable(hs-vk-bench bench.cpp)
  target_link_libraries(hs-vk-bench PRIVATE hs_vk hotsort_tools)
endif()
