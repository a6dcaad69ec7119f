# The runtime's core with nothing of runtime/vulkan, and no Vulkan loader.
add_executable(core-alone core_alone.cpp)
target_link_libraries(core-alone PRIVATE hotsort_core hotsort_format GTest::gtest_main)
target_compile_definitions(core-alone PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(core-alone PRIVATE -O0)
add_test(NAME Core.StandsAlone COMMAND core-alone)
