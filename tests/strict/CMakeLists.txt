# The strict device: a Vulkan driver that interprets kernels, and stops at what Vulkan leaves undefined.
find_package(LLVM CONFIG REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(strict_device MODULE ${sources})
target_include_directories(strict_device PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(strict_device SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(strict_device PRIVATE LLVMSupport SPIRV-Headers::SPIRV-Headers Vulkan::Headers)
set_target_properties(strict_device PROPERTIES CXX_VISIBILITY_PRESET hidden)
set_source_files_properties(arithmetic.cpp machine.cpp memory.cpp PROPERTIES COMPILE_OPTIONS -O3)
add_dependencies(hotsort-tests strict_device)

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/strict_device.json" CONTENT [[{
  "file_format_version": "1.0.0",
  "ICD": {"library_path": "$<TARGET_FILE:strict_device>", "api_version": "1.3.0"}
}
]])
