# The fuzzers, and the runtime's tests under ASan and UBSan.
#
# libFuzzer needs Clang, so it compiles this folder, whatever compiles the rest. Only the code under
# test is compiled again. Its objects then take the place of the plain ones in the archives.
find_program(HOTSORT_CLANG clang++ REQUIRED)
set(CMAKE_CXX_COMPILER "${HOTSORT_CLANG}")
set(CMAKE_CXX_FLAGS_RELEASE -gline-tables-only)

# Only slow tests need these programs, so the first of those builds them.
set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
add_custom_target(sanitized-programs)
add_test(NAME Sanitized.Build
  COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target sanitized-programs --parallel 2)
set_tests_properties(Sanitized.Build PROPERTIES LABELS slow TIMEOUT 1200 RUN_SERIAL ON COST 300
  FIXTURES_SETUP sanitized)
set(sanitized_test LABELS slow FIXTURES_REQUIRED sanitized)

add_library(sanitized INTERFACE)
# The runtime has no RTTI, which the two that are left out need.
target_compile_options(sanitized INTERFACE
  -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=function,vptr -fno-sanitize-recover=all)
target_compile_definitions(sanitized INTERFACE _GLIBCXX_ASSERTIONS)
# Newer kernels may load a position-independent program where Clang 14's ASan wants its heap.
target_link_options(sanitized INTERFACE -fsanitize=address,undefined -no-pie)
target_link_libraries(sanitized INTERFACE hotsort hotsort_generator)

# The leak checker needs ptrace, which containers may forbid; the mock counts the runtime's blocks.
# LLVM gives the first thread that writes a file a signal stack, which ASan would free as its own.
set(environment "ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0:quarantine_size_mb=16:malloc_context_size=2")

function(add_sanitized_objects name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC sanitized)
  # With no compile commands, so that the same files are not linted twice.
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

add_sanitized_objects(sanitized_runtime runtime/*.cpp)
target_compile_options(sanitized_runtime PRIVATE -O1 -fno-exceptions -fno-rtti)

set(runtime_tests "/(support/[a-z_]+|(addresses|bindings_recording|format|independence|loader|opening|recording|selection)_test)\\.cpp")
add_executable(hotsort-sanitized-tests $<TARGET_OBJECTS:sanitized_runtime>
  "$<FILTER:$<TARGET_OBJECTS:hotsort-tests>,INCLUDE,${runtime_tests}>")
target_link_libraries(hotsort-sanitized-tests PRIVATE
  sanitized hotsort_tools GTest::gmock GTest::gtest_main)
add_dependencies(hotsort-sanitized-tests hotsort-tests)
# The first spends minutes in the shader compiler, on the sanitizer's heap. The second runs programs.
add_test(NAME Sanitized.Runtime COMMAND hotsort-sanitized-tests --gtest_filter=-ShippedBundle.*:PortabilityDriver.*)
# It starts last, when the plain tests have left their kernels in the cache.
set_tests_properties(Sanitized.Runtime PROPERTIES TIMEOUT 1200 COST -1 ENVIRONMENT "${environment}"
  ${sanitized_test})

add_executable(fuzz-make-seeds make_seeds.cpp)
target_link_libraries(fuzz-make-seeds PRIVATE hotsort_generator)
add_custom_command(TARGET fuzz-make-seeds POST_BUILD COMMAND fuzz-make-seeds seeds)
add_dependencies(sanitized-programs hotsort-sanitized-tests fuzz-make-seeds)

# add_fuzzer(<name> <runs in the test> <glob of the sources under test>...)
function(add_fuzzer name runs)
  add_sanitized_objects(sanitized_${name} ${ARGN})
  add_executable(fuzz-${name} ${name}_fuzzer.cpp)
  target_link_libraries(fuzz-${name} PRIVATE sanitized_${name})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(sanitized-programs fuzz-${name})
  # Traced comparisons hold addresses, which would make each run differ.
  add_test(NAME Fuzz.${name} COMMAND fuzz-${name} -seed=1 -runs=${runs} -use_cmp=0 -verbosity=0
    -seed_inputs=@seeds/${name}.list)
  set_tests_properties(Fuzz.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}"
    ${sanitized_test})
endfunction()

add_fuzzer(bundle 5000 tests/support/mock_vulkan.cpp)
target_link_libraries(fuzz-bundle PRIVATE sanitized_runtime)
add_fuzzer(npy 10000 tools/harness/npy.cpp)
add_fuzzer(config 300 gen/config/*.cpp gen/*_settings.cpp gen/sort/block_shape.cpp)
add_fuzzer(text 5000 tools/harness/measurement.cpp tools/harness/plot.cpp tools/harness/table.cpp
  tools/harness/flag_values.cpp gen/target.cpp gen/compile/source.cpp gen/header/isolate.cpp)
add_fuzzer(cloud 20000 examples/splats/cloud.cpp)
