# The target `web`, which is not part of the default build: the npm package, as the folder `package`
# and as hotsort-<version>.tgz. Nothing is written to the source tree, not even node_modules.

# Only so that the linter has a compile command, with or without a compiler for WebAssembly.
add_library(hotsort_web_exports OBJECT core/exports.cpp)
target_link_libraries(hotsort_web_exports PRIVATE hotsort_core)

set(HOTSORT_WASM_COMPILER clang++ CACHE STRING "A clang++ that has wasi-libc and libc++ for wasm32")
set(package "${CMAKE_CURRENT_BINARY_DIR}/package")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/core.wasm")

# The core, as one translation unit. Its include path has Vulkan's headers without their neighbours,
# which are this machine's.
file(GLOB_RECURSE core_files CONFIGURE_DEPENDS core/* ../runtime/core/* ../runtime/format/*)
set(includes ${core_files})
list(FILTER includes INCLUDE REGEX "\\.cpp$")
list(TRANSFORM includes REPLACE ".+" "#include \"\\0\"\n")
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT core.cpp CONTENT "${includes}" @ONLY)
add_custom_command(
  OUTPUT core.wasm
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${Vulkan_INCLUDE_DIR}/vulkan" headers/vulkan
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${Vulkan_INCLUDE_DIR}/vk_video" headers/vk_video
  COMMAND "${HOTSORT_WASM_COMPILER}" --target=wasm32-wasi -mexec-model=reactor -std=c++20 -Os -flto
          -fno-exceptions -fno-rtti -fvisibility=hidden -DVK_NO_PROTOTYPES -DNDEBUG
          -Iheaders "-I${PROJECT_SOURCE_DIR}" "-I${HOTSORT_INCLUDE_DIR}" core.cpp -o core.wasm
          # A plan's values are on the stack. Put first, it traps if it overflows.
          -Wl,--strip-all,--export-dynamic,--import-undefined,--stack-first,-z,stack-size=262144
  DEPENDS ${core_files} "${HOTSORT_INCLUDE_DIR}/hotsort/hotsort.h"
  COMMENT "Compiling the core to WebAssembly"
  VERBATIM)

# add_web_bundles(<configs> <operations> <types>): src/ready.ts knows these names.
macro(add_web_bundles configs operations types)
  foreach(config IN ITEMS ${configs})
    foreach(operation IN ITEMS ${operations})
      foreach(type IN ITEMS ${types})
        string(REPLACE + _ name "${config}-${type}-${operation}")
        set(bundle "${CMAKE_CURRENT_BINARY_DIR}/bundles/${name}.hsb")
        _hotsort_generate("${bundle}" "${bundle}.d" webgpu/${config}
          --types=${type} --ops=${operation})
        list(APPEND embedded "${bundle}")
      endforeach()
    endforeach()
  endforeach()
endmacro()
set(generic "portable;subgroup32")
add_web_bundles("${generic};nvidia" sort "f16;f16+u32;u32;u32+u32;u64;u64+u32")
add_web_bundles("${generic}" "segmented;select" "u32;u32+u32;u64;u64+u32")
add_web_bundles("${generic}" "unique;runs" "u32;u64")
add_web_bundles("${generic}" top-k "f16;u32;u64")
add_web_bundles("${generic}" "scan;gather" u32)

set(manifests "${CMAKE_CURRENT_SOURCE_DIR}/package.json" "${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json")
add_custom_command(
  OUTPUT installed.stamp
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${package}"
  COMMAND "${CMAKE_COMMAND}" -E copy ${manifests} "${package}"
  COMMAND npm ci --prefix "${package}" --ignore-scripts --no-audit --no-fund --prefer-offline
  COMMAND "${CMAKE_COMMAND}" -E touch installed.stamp
  DEPENDS ${manifests}
  COMMENT "Installing the package's development tools"
  VERBATIM)

set(tarball "hotsort-${PROJECT_VERSION}.tgz")
set(from "${CMAKE_CURRENT_SOURCE_DIR}")
set(loose_files "${from}/README.md" "${from}/tsconfig.json" "${from}/eslint.config.js"
  "${PROJECT_SOURCE_DIR}/LICENSE")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* examples/* scripts/*)
add_custom_command(
  OUTPUT "${tarball}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf src examples scripts dist
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${from}/src" src
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${from}/examples" examples
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${from}/scripts" scripts
  COMMAND "${CMAKE_COMMAND}" -E copy ${loose_files} .
  COMMAND node node_modules/typescript/bin/tsc
  COMMAND node scripts/embed.mjs dist/generated ${embedded}
  COMMAND npm pkg set "version=${PROJECT_VERSION}"
  COMMAND npm pack --silent --pack-destination ..
  DEPENDS installed.stamp ${embedded} ${sources} ${loose_files}
  WORKING_DIRECTORY "${package}"
  COMMENT "Packing ${tarball}"
  VERBATIM)
add_custom_target(web DEPENDS "${tarball}")
