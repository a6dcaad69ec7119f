# hotsort-cub: CUB's sorts, timed on the inputs of `hotsort bench`. It needs nvcc.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Other GPUs from Ampere on compile the PTX when the program starts.
  set(CMAKE_CUDA_ARCHITECTURES 80-virtual 90)
endif()
enable_language(CUDA)

add_executable(hotsort-cub main.cpp cub_sorts.cu)
set_target_properties(hotsort-cub PROPERTIES CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON)
target_link_libraries(hotsort-cub PRIVATE hotsort_tools)
