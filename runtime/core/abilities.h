// What a device can do, and whether that meets a target's requirements.
#pragma once

#include "runtime/core/report.h"
#include "runtime/format/bundle.h"

namespace hotsort::runtime {

// How far the subgroup sizes that a driver reports can be believed.
struct Trust {
  uint32_t most_lanes = UINT32_MAX;
  const char* doubt = "";  // Why not more. It completes "needs subgroups of 32 lanes, but ".
  bool testable = true;    // Whether the self-test would show the truth.
};

struct Abilities {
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
  Trust trust;
  bool cuts_loops = false;
  uint32_t slots = 0;            // Storage buffers of one kernel.
  uint32_t binding_bytes = 0;    // Of one of those.
  bool takes_wgsl = false;       // It is a WebGPU device, where bindings must not overlap.
  uint32_t multiprocessors = 0;  // 0 if unknown.
  const char* multiprocessors_source = "";

  // The first source that gives more than 0 decides.
  void offer_multiprocessors(uint64_t count, const char* source);

  // Whether a pipeline of that many lanes will say so. If not, they must be the device's default.
  bool can_require(uint32_t wanted_lanes) const;
  // The HOTSORT_FEATURE_* bits that a target with these requirements uses here.
  uint32_t features_for(const format::Requirements& needs) const;
  // If not, `why` gets a clause such as "needs 8 lanes, but the device has 4". An app that
  // has `named` the target answers for a doubt that the self-test can settle.
  bool meets(const format::Requirements& needs, Sentence& why, bool named = false) const;
};

}  // namespace hotsort::runtime
