# Code that the manual quotes, and that no example has.
if(TARGET hs_vk)
  add_library(manual_snippets OBJECT snippets.c)
  target_link_libraries(manual_snippets PRIVATE HotSort::hotsort HotSort::hs_vk)
endif()

hotsort_add_bundle(sorts CONFIGS nvidia/hopper TYPES f32+u32 ALGORITHMS bitonic
                   GLSL_HEADER sort.glsl HEADER_ROWS 4 HEADER_SUBGROUPS 4)
foreach(shader IN ITEMS sort_depths walk_slabs)
  add_test(NAME Manual.${shader} COMMAND glslangValidator --target-env vulkan1.1 -I. -o ${shader}.spv
    "${CMAKE_CURRENT_SOURCE_DIR}/${shader}.comp")
endforeach()
