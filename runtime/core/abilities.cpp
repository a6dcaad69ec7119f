#include "runtime/core/abilities.h"

namespace hotsort::runtime {
namespace {

static_assert(uint32_t{format::kBufferDeviceAddress} == HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS);
static_assert(uint32_t{format::kShaderInt64} == HOTSORT_FEATURE_SHADER_INT64);

const char* feature_name(uint32_t feature) {
  switch (feature) {
    case HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS: return "bufferDeviceAddress";
    case HOTSORT_FEATURE_SHADER_INT64: return "shaderInt64";
    case HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL: return "subgroupSizeControl";
    case HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS: return "computeFullSubgroups";
    default: return "a feature of a newer runtime";
  }
}

const char* subgroup_operation_name(uint32_t operation) {
  switch (operation) {
    case VK_SUBGROUP_FEATURE_VOTE_BIT: return "votes";
    case VK_SUBGROUP_FEATURE_ARITHMETIC_BIT: return "arithmetic";
    case VK_SUBGROUP_FEATURE_BALLOT_BIT: return "ballots";
    case VK_SUBGROUP_FEATURE_SHUFFLE_BIT: return "shuffles";
    case VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT: return "relative shuffles";
    default: return "operations";
  }
}

uint32_t lowest_bit(uint32_t bits) { return bits & (0 - bits); }

}  // namespace

void Abilities::offer_multiprocessors(uint64_t count, const char* source) {
  if (multiprocessors > 0 || count == 0) return;
  multiprocessors = count < format::kMaxMultiprocessors ? static_cast<uint32_t>(count)
                                                        : format::kMaxMultiprocessors;
  multiprocessors_source = source;
}

bool Abilities::can_require(uint32_t wanted_lanes) const {
  return wanted_lanes != 0 && wanted_lanes >= min_lanes && wanted_lanes <= max_lanes;
}

uint32_t Abilities::features_for(const format::Requirements& needs) const {
  return (needs.features & ~format::kKinds) |
         (needs.lanes != 0 ? HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS : 0) |
         (can_require(needs.lanes) ? HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL : 0);
}

bool Abilities::meets(const format::Requirements& needs, Sentence& why, bool named) const {
  const uint32_t missing = features_for(needs) & ~features;
  if (((needs.features & format::kWgsl) != 0) != takes_wgsl) {
    why.add("is for %s", takes_wgsl ? "Vulkan" : "WebGPU");
  } else if (needs.lanes != 0 && needs.lanes != lanes && !can_require(needs.lanes)) {
    why.add("needs subgroups of %u lanes, but the device has ", needs.lanes);
    min_lanes < max_lanes ? why.add("%u to %u", min_lanes, max_lanes) : why.add("%u", lanes);
  } else if (missing != 0) {
    const uint32_t first = lowest_bit(missing);
    why.add("needs %s, which %s", feature_name(first),
            supported_features & first ? "was not enabled" : "the device lacks");
  } else if (needs.lanes > trust.most_lanes && !(named && trust.testable)) {
    why.add("needs subgroups of %u lanes, but %s", needs.lanes, trust.doubt);
  } else if (cuts_loops && (needs.features & format::kLongLoops)) {
    why.add("has a device.loop_iterations above the 65535 after which lavapipe leaves loops");
  } else if (needs.subgroup_operations & ~subgroup_operations) {
    why.add("needs subgroup %s, which the device's compute stage lacks",
            subgroup_operation_name(lowest_bit(needs.subgroup_operations & ~subgroup_operations)));
  } else if (needs.invocations > invocations) {
    why.add("needs %u invocations a workgroup, but maxComputeWorkGroupInvocations is %u",
            needs.invocations, invocations);
  } else if (needs.shared_bytes > shared_bytes) {
    why.add("needs %u bytes of shared memory, but maxComputeSharedMemorySize is %u",
            needs.shared_bytes, shared_bytes);
  } else if (needs.slots > slots) {
    why.add("needs %u storage buffers in a stage, but the device has %u", needs.slots, slots);
  } else if (can_require(needs.lanes) && needs.invocations / needs.lanes > max_subgroups) {
    why.add("needs %u subgroups a workgroup, but maxComputeWorkgroupSubgroups is %u",
            needs.invocations / needs.lanes, max_subgroups);
  } else {
    return true;
  }
  return false;
}

}  // namespace hotsort::runtime
