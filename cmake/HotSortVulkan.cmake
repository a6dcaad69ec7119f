# Defines Vulkan::Headers, unless the app has. It is all that the runtime needs.

if(NOT TARGET Vulkan::Headers)
  find_package(Vulkan QUIET)
endif()
if(TARGET Vulkan::Headers)
  return()
endif()

# With no loader, FindVulkan defines no target, though it has looked for the headers.
if(EXISTS "${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h")
  add_library(Vulkan::Headers INTERFACE IMPORTED)
  target_include_directories(Vulkan::Headers INTERFACE "${Vulkan_INCLUDE_DIR}")
else()
  string(CONCAT HotSort_NOT_FOUND_MESSAGE
    "HotSort needs the Vulkan headers. Set Vulkan_INCLUDE_DIR to the folder that holds "
    "vulkan/vulkan_core.h, or define the target Vulkan::Headers first.")
endif()
