# What `cmake --install` copies. No installed file names the prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/HotSort")

get_target_property(libraries HotSort::hotsort ALIASED_TARGET)
install(DIRECTORY runtime/include/ TYPE INCLUDE)
if(HOTSORT_BUILD_HS_VK)
  list(APPEND libraries hs_vk)
  install(DIRECTORY hs_vk/include/ "${PROJECT_BINARY_DIR}/hs_vk/include/" TYPE INCLUDE)
endif()
install(TARGETS ${libraries} EXPORT HotSortTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT HotSortTargets NAMESPACE HotSort:: DESTINATION "${package_folder}")

# Both programs keep the way to libraries that were found outside the system's folders.
if(HOTSORT_BUILD_GENERATOR)
  set_target_properties(hotsort-gen PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS hotsort-gen EXPORT HotSortGenerator)
  install(EXPORT HotSortGenerator NAMESPACE HotSort:: DESTINATION "${package_folder}")
  # For editors, and to copy from. The generator has its own inside it.
  install(DIRECTORY configs DESTINATION "${CMAKE_INSTALL_DATADIR}/hotsort")
endif()
if(HOTSORT_BUILD_TOOLS)
  set_target_properties(hotsort_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS hotsort_command)
endif()

# They take minutes, so they are installed only once `ready-bundles` is built. cpack builds it.
install(FILES ${ready_bundles} DESTINATION "${CMAKE_INSTALL_DATADIR}/hotsort/bundles" OPTIONAL)
file(RELATIVE_PATH package_to_bundles "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/HotSort"
  "${CMAKE_INSTALL_FULL_DATADIR}/hotsort/bundles")

configure_package_config_file(cmake/HotSortConfig.cmake.in package/HotSortConfig.cmake
  INSTALL_DESTINATION "${package_folder}" NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/HotSortConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/HotSortBundle.cmake cmake/HotSortBundleSource.cmake cmake/HotSortVulkan.cmake
  "${PROJECT_BINARY_DIR}/package/HotSortConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/HotSortConfigVersion.cmake"
  DESTINATION "${package_folder}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE pc_to_include)
configure_file(cmake/hotsort.pc.in package/hotsort.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/hotsort.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Not TYPE DOC, which is named after the top project.
set(manual_folder "${CMAKE_INSTALL_DATAROOTDIR}/doc/hotsort")
install(FILES CHANGELOG.md LICENSE README.md DESTINATION "${manual_folder}")
install(DIRECTORY docs examples DESTINATION "${manual_folder}" PATTERN build EXCLUDE)
