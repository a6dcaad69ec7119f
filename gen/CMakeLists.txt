# glslang's package names Threads and SPIRV-Tools-opt without looking for them.
find_package(Threads REQUIRED)
set(without "To build only the runtime, set HOTSORT_GENERATOR to the path of a hotsort-gen, or \
HOTSORT_BUILD_GENERATOR to OFF.")
foreach(package IN ITEMS LLVM SPIRV-Tools-opt glslang SPIRV-Headers jsoncpp)
  find_package(${package} CONFIG)
  # Not by find_package, since glslang's package takes any other major version for a mismatch.
  if(package STREQUAL "glslang" AND NOT glslang_VERSION VERSION_GREATER_EQUAL 11.13)
    if(NOT glslang_VERSION)
      set(glslang_VERSION none)
    endif()
    message(FATAL_ERROR
      "hotsort-gen needs glslang 11.13 or later, but found ${glslang_VERSION}. ${without}")
  elseif(NOT ${package}_FOUND)
    message(FATAL_ERROR "hotsort-gen needs ${package}; tools/scripts/install-packages.sh lists the "
      "packages. ${without}")
  endif()
endforeach()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(hotsort_generator STATIC $<TARGET_OBJECTS:hotsort_format> ${sources}
  generate.cpp pack.cpp target.cpp)
hotsort_embed(hotsort_generator shipped_templates "${PROJECT_SOURCE_DIR}/templates/*.glsl"
  "${PROJECT_SOURCE_DIR}/templates/*.comp" "${PROJECT_SOURCE_DIR}/runtime/include/*.glsl")
hotsort_embed(hotsort_generator shipped_configs "${PROJECT_SOURCE_DIR}/configs/*.json")
target_include_directories(hotsort_generator PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(hotsort_generator SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_compile_definitions(hotsort_generator PUBLIC
  HOTSORT_VERSION="${PROJECT_VERSION}"
  "HOTSORT_VERSION_WORD=(${PROJECT_VERSION_MAJOR}<<16|${PROJECT_VERSION_MINOR}<<8|${PROJECT_VERSION_PATCH})")
target_compile_definitions(hotsort_generator PRIVATE SPV_ENABLE_UTILITY_CODE)
target_link_libraries(hotsort_generator
  PUBLIC LLVMSupport JsonCpp::JsonCpp SPIRV-Headers::SPIRV-Headers Threads::Threads
  PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt
          Vulkan::Headers)
if(NOT PROJECT_IS_TOP_LEVEL)
  # The app may have turned them off.
  target_compile_options(hotsort_generator PUBLIC
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fexceptions>")
endif()
target_precompile_headers(hotsort_generator PRIVATE <algorithm> <deque> <functional> <map> <memory>
  <sstream> <vector>)
set_source_files_properties(support/utf8.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-std=c++17>")

add_executable(hotsort-gen main.cpp)
add_executable(HotSort::hotsort-gen ALIAS hotsort-gen)
target_link_libraries(hotsort-gen PRIVATE hotsort_generator)
