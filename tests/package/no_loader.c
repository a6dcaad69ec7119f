/* An app with an embedded bundle and no Vulkan loader, in what C and C++ have in common. It
 * succeeds if the runtime accepts the bundle, and then misses a Vulkan function. */
#define VK_NO_PROTOTYPES
#include <hotsort/hotsort.h>

#include "sorts.h"

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_nothing(VkInstance instance,
                                                             const char* name) {
  (void)instance, (void)name;
  return NULL;
}

int main(void) {
  static HotSortTargetInfo info;
  info.size = sizeof info;
  info.bundle = sorts;
  info.bundle_bytes = sorts_bytes;
  info.get_instance_proc_addr = find_nothing;
  info.instance = (VkInstance)&info;
  info.physical_device = (VkPhysicalDevice)&info;

  static HotSortSorterInfo sorter_info;
  sorter_info.size = sizeof sorter_info;
  sorter_info.target_info = &info;
  sorter_info.device = (VkDevice)&info;
  HotSortSorter* sorter = NULL;
  return hotsort_create_sorter(&sorter_info, &sorter) == HOTSORT_ERROR_VULKAN ? 0 : 1;
}
