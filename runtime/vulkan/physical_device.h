// What the runtime asks of a physical device.
#pragma once

#include "runtime/core/abilities.h"
#include "runtime/vulkan/functions.h"

namespace hotsort::runtime {

struct PhysicalDevice {
  InstanceFunctions vulkan;
  uint32_t api_version = 0;  // The lower of the app's and the device's.
  bool is_portability_subset = false;
  Abilities abilities;

  // Reads the Vulkan members of `info`, and its `enabled_features`.
  HotSortResult query(const Reporter& reporter, const HotSortTargetInfo& info,
                      const VkAllocationCallbacks* allocator);
  // Writes the extensions to enable along with those HOTSORT_FEATURE_* bits. Returns how many.
  uint32_t list_extensions(uint32_t features, const char* names[HOTSORT_MAX_EXTENSIONS]) const;
};

}  // namespace hotsort::runtime
