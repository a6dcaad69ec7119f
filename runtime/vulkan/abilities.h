// What a physical device can do, and whether that meets a target's requirements.
#pragma once

#include "runtime/format/bundle.h"
#include "runtime/vulkan/functions.h"

namespace hotsort::runtime {

struct Abilities {
  uint32_t api_version = 0;  // The lower of the app's and the device's.
  uint32_t vendor_id = 0;
  uint32_t device_id = 0;
  uint32_t supported_features = 0;  // HOTSORT_FEATURE_*
  uint32_t features = 0;            // Those of them that the app has on, or will.
  uint32_t invocations = 0;
  uint32_t shared_bytes = 0;
  uint32_t grid[3] = {};
  uint32_t image_texels = 0;  // On either axis.
  uint32_t lanes = 0;
  uint32_t subgroup_operations = 0;
  // The sizes that a compute pipeline may require; both 0 if it may not.
  uint32_t min_lanes = 0;
  uint32_t max_lanes = 0;
  uint32_t max_subgroups = 0;

  HotSortResult query(const Reporter& reporter, const InstanceFunctions& vulkan,
                      const HotSortTargetInfo& info, const VkAllocationCallbacks* allocator);

  // Whether a pipeline of that many lanes will say so. If not, they must be the device's default.
  bool can_require(uint32_t wanted_lanes) const;
  // The HOTSORT_FEATURE_* bits that a target with these requirements uses here.
  uint32_t features_for(const format::Requirements& needs) const;
  // If not, `why` gets a clause such as "needs 8 lanes, but the device has 4".
  bool meets(const format::Requirements& needs, Sentence& why) const;
};

}  // namespace hotsort::runtime
