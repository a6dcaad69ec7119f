#include "runtime/vulkan/physical_device.h"

namespace hotsort::runtime {
namespace {

// Not every set of Vulkan 1.3 headers names these.
constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";
constexpr uint32_t kDozen = 23;  // A VkDriverId.
constexpr const char* kArmCores = "VK_ARM_shader_core_builtins";
struct ArmCoreProperties {  // VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM
  VkStructureType sType = static_cast<VkStructureType>(1000497001);
  void* pNext = nullptr;
  uint64_t shaderCoreMask = 0;
  uint32_t shaderCoreCount = 0;
  uint32_t shaderWarpsPerCore = 0;
};

constexpr uint32_t kApple = 0x106B, kIntel = 0x8086;
constexpr uint32_t kSizeFeatures =
    HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL | HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS;

// What the device has, in its core or as an extension.
struct Known {
  bool addresses = false;
  bool driver = false;
  uint32_t size_control_version = 0;
  bool portability_subset = false;
  bool nvidia_cores = false;
  bool amd_active_cores = false;
  bool amd_cores = false;
  bool arm_cores = false;
};

HotSortResult find_known(const Reporter& reporter, const PhysicalDevice& device,
                         VkPhysicalDevice handle, const VkAllocationCallbacks* allocator,
                         Known& known) {
  const auto enumerate = [&](uint32_t& count, VkExtensionProperties* extensions) {
    return check(
        reporter,
        device.vulkan.vkEnumerateDeviceExtensionProperties(handle, nullptr, &count, extensions),
        "vkEnumerateDeviceExtensionProperties");
  };
  uint32_t count = 0;
  HOTSORT_TRY(enumerate(count, nullptr));
  HostBlock block(allocator);
  HOTSORT_TRY(block.allocate(reporter, count * sizeof(VkExtensionProperties),
                             VK_SYSTEM_ALLOCATION_SCOPE_COMMAND));
  auto* extensions = block.as<VkExtensionProperties>();
  HOTSORT_TRY(enumerate(count, extensions));
  const auto version_of = [&](const char* name) -> uint32_t {
    for (uint32_t i = 0; i < count; ++i) {
      if (std::strcmp(extensions[i].extensionName, name) == 0) return extensions[i].specVersion;
    }
    return 0;
  };
  const bool has_1_2 = device.api_version >= VK_API_VERSION_1_2;
  known = {has_1_2 || version_of(VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME) > 0,
           has_1_2 || version_of(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME) > 0,
           device.api_version >= VK_API_VERSION_1_3
               ? 2
               : version_of(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME),
           version_of(kPortabilitySubset) > 0,
           version_of(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME) > 0,
           version_of(VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME) > 0,
           version_of(VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME) > 0,
           version_of(kArmCores) > 1};  // Revision 1 has another struct.
  return HOTSORT_SUCCESS;
}

void link(auto& head, auto& next) {
  next.pNext = head.pNext;
  head.pNext = &next;
}

uint32_t query_features(const InstanceFunctions& vulkan, VkPhysicalDevice device, Known known) {
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  if (known.addresses) link(all, addresses);
  if (known.size_control_version > 1) link(all, sizes);
  vulkan.vkGetPhysicalDeviceFeatures2(device, &all);
  // Version 1 of size control has both features, and no struct to say so.
  return (known.size_control_version == 1 ? kSizeFeatures : 0) |
         (addresses.bufferDeviceAddress ? HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS : 0) |
         (all.features.shaderInt64 ? HOTSORT_FEATURE_SHADER_INT64 : 0) |
         (sizes.subgroupSizeControl ? HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL : 0) |
         (sizes.computeFullSubgroups ? HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS : 0);
}

void query_multiprocessors(const InstanceFunctions& vulkan, VkPhysicalDevice device, Known known,
                           Abilities& can) {
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCoreProperties2AMD amd_active{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
  VkPhysicalDeviceShaderCorePropertiesAMD amd{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
  ArmCoreProperties arm;
  if (known.nvidia_cores) link(all, nvidia);
  if (known.amd_active_cores) link(all, amd_active);
  if (known.amd_cores) link(all, amd);
  if (known.arm_cores) link(all, arm);
  vulkan.vkGetPhysicalDeviceProperties2(device, &all);
  can.offer_multiprocessors(nvidia.shaderSMCount, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME);
  can.offer_multiprocessors(amd_active.activeComputeUnitCount,
                            VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME);
  // This may count units that are switched off.
  can.offer_multiprocessors(uint64_t{amd.shaderEngineCount} * amd.shaderArraysPerEngineCount *
                                amd.computeUnitsPerShaderArray,
                            VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME);
  can.offer_multiprocessors(arm.shaderCoreCount, kArmCores);
}

// The drivers that may run fewer lanes, or more, than they report.
Trust trust_in_lanes(const VkPhysicalDeviceProperties& device, uint32_t driver, Known known,
                     bool can_require_lanes) {
  // The size follows a kernel's registers there, so the small self-test could not vouch for it.
  if (device.vendorID == kIntel && !can_require_lanes) {
    return {0, "the driver picks a size for each kernel", /*testable=*/false};
  }
  // Metal runs an AMD GPU at 32 lanes or at 64, whichever MoltenVK reports.
  if ((driver == VK_DRIVER_ID_MOLTENVK || known.portability_subset) && device.vendorID != kApple) {
    return {0, "a portability layer cannot promise a size on this GPU"};
  }
  if (driver == kDozen && !can_require_lanes) {
    return {0, "Dozen reports only the least size that Direct3D may pick"};
  }
  // Lavapipe reports any width that it is set to, but has vectors of 16 words at most.
  if (device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
    return {16, "a CPU driver may run only 16 of those that it reports"};
  }
  return {};
}

uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

}  // namespace

HotSortResult PhysicalDevice::query(const Reporter& reporter, const HotSortTargetInfo& info,
                                    const VkAllocationCallbacks* allocator) {
  HOTSORT_TRY(
      check_given(reporter, info.get_instance_proc_addr != nullptr, "get_instance_proc_addr"));
  HOTSORT_TRY(check_given(reporter, info.instance != VK_NULL_HANDLE, "instance"));
  HOTSORT_TRY(check_given(reporter, info.physical_device != VK_NULL_HANDLE, "physical_device"));
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  HOTSORT_TRY(vulkan.load_1_0(reporter, info.get_instance_proc_addr, info.instance));
  vulkan.vkGetPhysicalDeviceProperties(info.physical_device, &all.properties);
  api_version = smaller(info.api_version != 0 ? info.api_version : VK_API_VERSION_1_1,
                        all.properties.apiVersion);
  if (api_version < VK_API_VERSION_1_1) {
    return reporter.fail(HOTSORT_ERROR_DEVICE_UNFIT,
                         "HotSort needs Vulkan 1.1, but the device or the instance has 1.0.");
  }
  HOTSORT_TRY(vulkan.load_1_1(reporter, info.get_instance_proc_addr, info.instance));
  Known known;
  HOTSORT_TRY(find_known(reporter, *this, info.physical_device, allocator, known));
  is_portability_subset = known.portability_subset;

  VkPhysicalDeviceSubgroupProperties subgroups{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceSubgroupSizeControlProperties sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  link(all, subgroups);
  if (known.size_control_version > 0) link(all, sizes);
  if (known.driver) link(all, driver);
  vulkan.vkGetPhysicalDeviceProperties2(info.physical_device, &all);

  const VkPhysicalDeviceLimits& limits = all.properties.limits;
  Abilities& can = abilities;
  can.vendor_id = all.properties.vendorID;
  can.device_id = all.properties.deviceID;
  can.supported_features = query_features(vulkan, info.physical_device, known);
  can.features =
      can.supported_features & (info.enabled_features != 0 ? info.enabled_features : ~0U);
  can.invocations =
      smaller(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]);
  can.shared_bytes = limits.maxComputeSharedMemorySize;
  std::memcpy(can.grid, limits.maxComputeWorkGroupCount, sizeof can.grid);
  can.slots =
      smaller(limits.maxPerStageDescriptorStorageBuffers, limits.maxDescriptorSetStorageBuffers);
  can.binding_bytes = limits.maxStorageBufferRange;
  can.image_texels = limits.maxImageDimension2D;
  can.lanes = subgroups.subgroupSize;
  if (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) {
    can.subgroup_operations = subgroups.supportedOperations;
  }
  if ((can.features & HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL) &&
      (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) {
    can.min_lanes = sizes.minSubgroupSize;
    can.max_lanes = sizes.maxSubgroupSize;
    can.max_subgroups = sizes.maxComputeWorkgroupSubgroups;
  }
  can.trust = trust_in_lanes(all.properties, driver.driverID, known, can.max_lanes != 0);
  can.cuts_loops = all.properties.vendorID == VK_VENDOR_ID_MESA;
  query_multiprocessors(vulkan, info.physical_device, known, can);
  return HOTSORT_SUCCESS;
}

uint32_t PhysicalDevice::list_extensions(uint32_t features,
                                         const char* names[HOTSORT_MAX_EXTENSIONS]) const {
  uint32_t count = 0;
  if (api_version < VK_API_VERSION_1_2 && (features & HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS)) {
    names[count++] = VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME;
  }
  if (api_version < VK_API_VERSION_1_3 && (features & kSizeFeatures)) {
    names[count++] = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
  }
  // Vulkan demands that a device which has it enables it.
  if (is_portability_subset) names[count++] = kPortabilitySubset;
  return count;
}

}  // namespace hotsort::runtime
