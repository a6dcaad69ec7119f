#include "runtime/vulkan/abilities.h"

namespace hotsort::runtime {
namespace {

static_assert(uint32_t{format::kBufferDeviceAddress} == HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS);
static_assert(uint32_t{format::kShaderInt64} == HOTSORT_FEATURE_SHADER_INT64);

constexpr uint32_t kIntel = 0x8086;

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

// Which feature structs the device knows.
struct Known {
  bool addresses = false;
  bool size_control = false;
};

HotSortResult find_known(const Reporter& reporter, const InstanceFunctions& vulkan,
                         VkPhysicalDevice device, uint32_t api_version,
                         const VkAllocationCallbacks* allocator, Known& known) {
  known = {api_version >= VK_API_VERSION_1_2, api_version >= VK_API_VERSION_1_3};
  if (known.size_control) return HOTSORT_SUCCESS;

  constexpr const char* kEnumerate = "vkEnumerateDeviceExtensionProperties";
  uint32_t count = 0;
  HOTSORT_TRY(reporter.check(
      vulkan.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), kEnumerate));
  HostBlock block(allocator);
  HOTSORT_TRY(block.allocate(reporter, count * sizeof(VkExtensionProperties),
                             VK_SYSTEM_ALLOCATION_SCOPE_COMMAND));
  auto* extensions = block.as<VkExtensionProperties>();
  HOTSORT_TRY(reporter.check(
      vulkan.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions),
      kEnumerate));
  for (uint32_t i = 0; i < count; ++i) {
    const char* name = extensions[i].extensionName;
    known.addresses |= std::strcmp(name, VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) == 0;
    known.size_control |= std::strcmp(name, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME) == 0;
  }
  return HOTSORT_SUCCESS;
}

uint32_t query_features(const InstanceFunctions& vulkan, VkPhysicalDevice device, Known known) {
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  if (known.addresses) all.pNext = &addresses;
  if (known.size_control) {
    sizes.pNext = all.pNext;
    all.pNext = &sizes;
  }
  vulkan.vkGetPhysicalDeviceFeatures2(device, &all);
  return (addresses.bufferDeviceAddress ? HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS : 0) |
         (all.features.shaderInt64 ? HOTSORT_FEATURE_SHADER_INT64 : 0) |
         (sizes.subgroupSizeControl ? HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL : 0) |
         (sizes.computeFullSubgroups ? HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS : 0);
}

uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

}  // namespace

HotSortResult Abilities::query(const Reporter& reporter, const InstanceFunctions& vulkan,
                               const HotSortTargetInfo& info,
                               const VkAllocationCallbacks* allocator) {
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  vulkan.vkGetPhysicalDeviceProperties2(info.physical_device, &all);
  api_version = smaller(info.api_version != 0 ? info.api_version : VK_API_VERSION_1_1,
                        all.properties.apiVersion);
  if (api_version < VK_API_VERSION_1_1) {
    return reporter.fail(HOTSORT_ERROR_DEVICE_UNFIT,
                         "HotSort needs Vulkan 1.1, but the device or the instance has 1.0.");
  }
  Known known;
  HOTSORT_TRY(find_known(reporter, vulkan, info.physical_device, api_version, allocator, known));
  supported_features = query_features(vulkan, info.physical_device, known);
  features = supported_features & (info.enabled_features != 0 ? info.enabled_features : ~0U);

  VkPhysicalDeviceSubgroupSizeControlProperties sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  if (known.size_control) subgroups.pNext = &sizes;
  all.pNext = &subgroups;
  vulkan.vkGetPhysicalDeviceProperties2(info.physical_device, &all);

  const VkPhysicalDeviceLimits& limits = all.properties.limits;
  vendor_id = all.properties.vendorID;
  device_id = all.properties.deviceID;
  invocations = smaller(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
  shared_bytes = limits.maxComputeSharedMemorySize;
  std::memcpy(grid, limits.maxComputeWorkGroupCount, sizeof grid);
  image_texels = limits.maxImageDimension2D;
  lanes = subgroups.subgroupSize;
  if (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) {
    subgroup_operations = subgroups.supportedOperations;
  }
  if ((features & HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL) &&
      (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) {
    min_lanes = sizes.minSubgroupSize;
    max_lanes = sizes.maxSubgroupSize;
    max_subgroups = sizes.maxComputeWorkgroupSubgroups;
  }
  return HOTSORT_SUCCESS;
}

bool Abilities::can_require(uint32_t wanted_lanes) const {
  return wanted_lanes != 0 && wanted_lanes >= min_lanes && wanted_lanes <= max_lanes;
}

uint32_t Abilities::features_for(const format::Requirements& needs) const {
  return needs.features | (needs.lanes != 0 ? HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS : 0) |
         (can_require(needs.lanes) ? HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL : 0);
}

bool Abilities::meets(const format::Requirements& needs, Sentence& why) const {
  const uint32_t missing = features_for(needs) & ~features;
  if (needs.lanes != 0 && needs.lanes != lanes && !can_require(needs.lanes)) {
    why.add("needs subgroups of %u lanes, but the device has ", needs.lanes);
    min_lanes < max_lanes ? why.add("%u to %u", min_lanes, max_lanes) : why.add("%u", lanes);
  } else if (missing != 0) {
    const uint32_t first = lowest_bit(missing);
    why.add("needs %s, which %s", feature_name(first),
            supported_features & first ? "was not enabled" : "the device lacks");
  } else if (needs.lanes != 0 && vendor_id == kIntel && !can_require(needs.lanes)) {
    // The size follows a kernel's registers there, so the small self-test could not vouch for it.
    why.add("needs subgroups of %u lanes, but the driver picks a size for each kernel",
            needs.lanes);
  } else if (needs.subgroup_operations & ~subgroup_operations) {
    why.add("needs subgroup %s, which the device's compute stage lacks",
            subgroup_operation_name(lowest_bit(needs.subgroup_operations & ~subgroup_operations)));
  } else if (needs.invocations > invocations) {
    why.add("needs %u invocations a workgroup, but maxComputeWorkGroupInvocations is %u",
            needs.invocations, invocations);
  } else if (needs.shared_bytes > shared_bytes) {
    why.add("needs %u bytes of shared memory, but maxComputeSharedMemorySize is %u",
            needs.shared_bytes, shared_bytes);
  } else if (can_require(needs.lanes) && needs.invocations / needs.lanes > max_subgroups) {
    why.add("needs %u subgroups a workgroup, but maxComputeWorkgroupSubgroups is %u",
            needs.invocations / needs.lanes, max_subgroups);
  } else {
    return true;
  }
  return false;
}

}  // namespace hotsort::runtime
