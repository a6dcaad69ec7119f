# Defines Vulkan::Headers, unless the app has. It is all that the runtime needs. If the headers are
# missing or too old, HotSort_NOT_FOUND_MESSAGE says so.

set(HotSort_NOT_FOUND_MESSAGE "")
if(NOT TARGET Vulkan::Headers)
  find_package(Vulkan QUIET)
endif()
# With no loader, FindVulkan defines no target, though it has looked for the headers.
if(NOT TARGET Vulkan::Headers AND EXISTS "${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h")
  add_library(Vulkan::Headers INTERFACE IMPORTED)
  target_include_directories(Vulkan::Headers INTERFACE "${Vulkan_INCLUDE_DIR}")
endif()
if(NOT TARGET Vulkan::Headers)
  string(CONCAT HotSort_NOT_FOUND_MESSAGE
    "HotSort needs the Vulkan headers. Set Vulkan_INCLUDE_DIR to the folder that holds "
    "vulkan/vulkan_core.h, or define the target Vulkan::Headers first.")
  return()
endif()

# It reads the header, since an app's own target has no version.
function(_hotsort_check_vulkan_headers)
  get_target_property(folders Vulkan::Headers INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}/vulkan/vulkan_core.h")
      file(STRINGS "${folder}/vulkan/vulkan_core.h" recent REGEX "^#define VK_VERSION_1_3 ")
      if(NOT recent)
        set(HotSort_NOT_FOUND_MESSAGE
          "HotSort needs Vulkan headers of version 1.3 or later, but those in ${folder} are older."
          PARENT_SCOPE)
      endif()
      return()
    endif()
  endforeach()
endfunction()
_hotsort_check_vulkan_headers()
