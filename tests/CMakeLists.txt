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
string(JOIN : slow Slow/* Shipped/Emulated.* Shipped/Mesa.* ShippedBundle.* Operations/RandomConfigs.*
  Shipped/Strict.*/amd_* Shipped/Strict.*/nvidia_* Shipped/Strict.*/intel_*
  Shipped/Strict.*/generic_subgroup*4 Shipped/Strict.*/generic_subgroup16
  Shapes/RankSort.*/Emulated Shapes/RankSort.*/SlicesOfOne Shapes/RankSort.*/Nvidia
  Configs/PartitionSort.*/Emulated64Lanes Configs/PartitionSort.*/SurePath
  Prefix.HasNoRaceAtAnySubgroupSize Prefix.SortsRunsOfEveryLengthAtEveryEdgeOfAWindow Prefix.Skips*
  Radix.SortsWithDigitsOfAnyWidth All/RadixVariants.*/emulated_* All/RadixVariants.*/chunks_*
  All/RadixSchedule.*/count_scan_scatter_* All/RadixSchedule.*/*_i64
  Spread/SegmentedSorts.*/Lanes* Spread/SegmentedSorts.*/Emulated32 Multiprocessors.OfAnyNumberSort*
  Configs/TopKSuite.*/PortableWide Configs/TopKSuite.*/Lanes4 Configs/TopKSuite.*/Lanes8Halves
  Configs/TopKSuite.*/*Images TopKHardCases.* LoopLimit.GivesLevels*
  JobQueueOfPairs.SortsAMillionInOneRound Seeded/JobGraphs.*/generic_subgroup16 Seeded/JobGraphs.*/generic_subgroup4
  Command.SortsNarrowTypesInTheirOwnOrder Command.WorksAlongAnyAxisAsNumPyDoes BenchCommand.*
  Generator.GivesTheSameBytesWhateverTheThreads Generator.KeepsABitonicTargetUnder500KB Tuner.* TunerSearch.ComesCloseToTheOptimum)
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
