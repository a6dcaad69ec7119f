# Code that the manual quotes, and that no example has.
if(TARGET hs_vk)
  add_library(manual_snippets OBJECT recipes.c snippets.c)
  target_link_libraries(manual_snippets PRIVATE HotSort::hotsort HotSort::hs_vk)
endif()

hotsort_add_bundle(sorts CONFIGS nvidia/hopper TYPES f32+u32 ALGORITHMS bitonic
                   GLSL_HEADER sort.glsl HEADER_ROWS 4 HEADER_SUBGROUPS 4)
foreach(shader IN ITEMS sort_depths walk_slabs)
  add_test(NAME Manual.${shader} COMMAND glslangValidator --target-env vulkan1.1 -I. -o ${shader}.spv
    "${CMAKE_CURRENT_SOURCE_DIR}/${shader}.comp")
endforeach()

# The README's ten lines, with a small bundle in the place of the ready one.
hotsort_add_bundle(hotsort_pairs32 CONFIGS ../package/tiny.json generic/portable TYPES u32+u32
  ALGORITHMS radix EMBED)
add_executable(ten-lines-c ../../examples/drop-in/example.c)
target_include_directories(ten-lines-c PRIVATE "${HOTSORT_INCLUDE_DIR}/hotsort")
add_executable(ten-lines-cpp ten_lines.cpp ../../examples/minimal/vulkan_setup.c)
target_include_directories(ten-lines-cpp PRIVATE "${PROJECT_SOURCE_DIR}")
foreach(program IN ITEMS ten-lines-c ten-lines-cpp)
  target_link_libraries(${program} PRIVATE hotsort hotsort_pairs32 Vulkan::Vulkan ${CMAKE_DL_LIBS})
  add_test(NAME Manual.${program} COMMAND ${program})
  set_tests_properties(Manual.${program} PROPERTIES TIMEOUT 600 ENVIRONMENT "${on_lavapipe}")
endforeach()
