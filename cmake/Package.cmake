# What `cpack` makes of the install rules: a .tar.gz, and on Linux a .deb.

set(CPACK_GENERATOR TGZ)
# dpkg would give a cross build this machine's architecture and dependencies.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME hotsort)
set(CPACK_PACKAGE_VENDOR HotSort)
set(CPACK_PACKAGE_CONTACT HotSort)
set(CPACK_PACKAGE_DESCRIPTION
  "A generator that makes bundles of sorting kernels for each GPU, and a small
C runtime that records them into an app's command buffer.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

if(TARGET ready-bundles)
  set(CPACK_INSTALL_SCRIPTS "${PROJECT_BINARY_DIR}/package/build-ready-bundles.cmake")
  file(CONFIGURE OUTPUT "${CPACK_INSTALL_SCRIPTS}" CONTENT [[
execute_process(COMMAND "@CMAKE_COMMAND@" --build "@PROJECT_BINARY_DIR@" --target ready-bundles
  COMMAND_ERROR_IS_FATAL ANY)
]] @ONLY)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# The programs' libraries are read from the programs. The headers need Vulkan's.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22), glslang-tools, pkgconf")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

include(CPack)
