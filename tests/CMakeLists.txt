find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# A test that cannot find its driver fails; none skips.
find_file(HOTSORT_LAVAPIPE NAMES "lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json" lvp_icd.json
  PATHS /usr/share/vulkan/icd.d REQUIRED)
cmake_path(GET HOTSORT_LAVAPIPE PARENT_PATH icd_folder)
cmake_path(GET HOTSORT_LAVAPIPE EXTENSION icd_suffix)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(hotsort-tests ${sources})
target_link_libraries(hotsort-tests PRIVATE hotsort_tools GTest::gmock GTest::gtest_main)
target_compile_definitions(hotsort-tests PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}"
  ICD_FOLDER="${icd_folder}"
  ICD_SUFFIX="${icd_suffix}")
# The tests wait for the driver, not for their own code.
target_compile_options(hotsort-tests PRIVATE -O0)
target_precompile_headers(hotsort-tests PRIVATE <gmock/gmock.h> support/lavapipe.h)
add_dependencies(hotsort-tests hotsort-gen hotsort_command)

# Each test is a process of its own, since lavapipe takes its subgroup size from the environment.
set(discovery DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 1200)
# tools/test.sh runs those that are labelled slow only with --all. They start first, so that no core
# waits for them at the end.
string(JOIN : slow Shipped/Emulated.* Shipped/Mesa.* Slow/* Shipped/Strict.*/amd_* ShippedBundle.*
  Configs/PartitionSort.*/Emulated64Lanes Configs/TopKSuite.*/PortableWide Configs/TopKSuite.*/Lanes4
  Prefix.HasNoRaceAtAnySubgroupSize Radix.SortsWithDigitsOfAnyWidth TopKHardCases.*
  Tuner.WritesAConfigThatSortsEvenIfInterrupted Shipped/Strict.*/nvidia_* Shipped/Strict.*/intel_*
  Prefix.SortsRunsOfEveryLengthAtEveryEdgeOfAWindow Prefix.SkipsWhatTheKeysAllow
  Configs/TopKSuite.*/Lanes8Halves All/RadixVariants.*/emulated_* Spread/SegmentedSorts.*/Lanes*
  Spread/SegmentedSorts.*/Emulated32 Configs/PartitionSort.*/SurePath Operations/RandomConfigs.*/TopK
  Operations/RandomConfigs.*/Segmented JobQueueOfPairs.SortsAMillionInOneRound Shapes/RankSort.*/Emulated
  Seeded/JobGraphs.*/generic_subgroup16 Tuner.RunsASharedKnobInOtherWidths Multiprocessors.OfAnyNumberSortSegments)
gtest_discover_tests(hotsort-tests TEST_FILTER "${slow}" ${discovery} COST 100 LABELS slow)
gtest_discover_tests(hotsort-tests TEST_FILTER "-${slow}" ${discovery})

set(on_lavapipe "VK_ICD_FILENAMES=${HOTSORT_LAVAPIPE}" LP_NATIVE_VECTOR_WIDTH=256
  "MESA_SHADER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/mesa")
# add_script_test(<name> <script that sources package/common.sh> [<argument>...])
function(add_script_test name script)
  set(environment ${on_lavapipe}
    "SOURCE_FOLDER=${PROJECT_SOURCE_DIR}" "BUILD_FOLDER=${PROJECT_BINARY_DIR}"
    "VULKAN_INCLUDE_FOLDER=${Vulkan_INCLUDE_DIR}" "VERSION=${PROJECT_VERSION}")
  add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# Tests that need programs of their own.
file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(project IN LISTS projects)
  cmake_path(GET project PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
