# hotsort-cub: CUB's sorts and scans, timed on the inputs of `hotsort bench`. It needs nvcc.

# The host's half is defined even without that, so that it can be linted.
add_library(hotsort_cub_host OBJECT main.cpp)
target_link_libraries(hotsort_cub_host PUBLIC hotsort_tools)

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Other GPUs from Ampere on compile the PTX when the program starts.
  set(CMAKE_CUDA_ARCHITECTURES 80-virtual 90)
endif()
enable_language(CUDA)

add_executable(hotsort-cub cub_scans.cu cub_sorts.cu cuda_timer.cu)
set_target_properties(hotsort-cub PROPERTIES CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON)
target_link_libraries(hotsort-cub PRIVATE hotsort_cub_host hotsort_tools)
