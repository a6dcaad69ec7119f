find_path(HOTSORT_DRM_HEADERS i915_drm.h PATH_SUFFIXES libdrm REQUIRED)
add_library(intel_drm MODULE intel_drm.c)
target_include_directories(intel_drm SYSTEM PRIVATE "${HOTSORT_DRM_HEADERS}")
add_dependencies(hotsort-tests intel_drm)
set_source_files_properties(../spill_test.cpp TARGET_DIRECTORY hotsort-tests PROPERTIES
  COMPILE_DEFINITIONS INTEL_DRM_LIBRARY="$<TARGET_FILE:intel_drm>")
