# Each folder is also a project of its own, whose bundle is then for every GPU. Here that would add
# minutes to HotSort's build. The tests run them on a CPU.
if(NOT HOTSORT_DEFAULT_CONFIGS)
  set(HOTSORT_DEFAULT_CONFIGS generic/portable)
  if(NOT HOTSORT_BUILD_TESTS)
    list(PREPEND HOTSORT_DEFAULT_CONFIGS nvidia/hopper)
  endif()
endif()

file(GLOB examples CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(example IN LISTS examples)
  cmake_path(GET example PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
