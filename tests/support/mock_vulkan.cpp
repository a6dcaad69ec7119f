#include "tests/support/mock_vulkan.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>

#include "tests/support/find_link.h"
#include "tests/support/require.h"

namespace hotsort::test {
namespace {

constexpr uint32_t kMaxGridAxis = 65535;

// Every dispatchable handle is the mock's address.
MockVulkan& mock_of(void* handle) { return *static_cast<MockVulkan*>(handle); }

void* allocate(void* mock, size_t bytes, size_t /*alignment*/ = 0,
               VkSystemAllocationScope /*scope*/ = {}) {
  if (mock_of(mock).allocations++ == mock_of(mock).failing_allocation) return nullptr;
  return *mock_of(mock).live.insert(std::malloc(bytes)).first;
}

void release(void* mock, void* block) {
  if (block == nullptr) return;
  require(mock_of(mock).live.erase(block) == 1, "What is destroyed was made, and is still alive.");
  std::free(block);
}

template <class Info, class Handle>
VkResult create(VkDevice device, const Info* /*info*/, const VkAllocationCallbacks* /*allocator*/,
                Handle* made) {
  void* object = allocate(device, 1);
  // After a failure, Vulkan leaves the output undefined.
  *made = static_cast<Handle>(object != nullptr ? object : device);
  return object != nullptr ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

template <class Handle>
void destroy(VkDevice device, Handle object, const VkAllocationCallbacks* /*allocator*/) {
  release(device, object);
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* made) {
  const VkResult result = create(device, info, allocator, made);
  mock_of(device).spirv[*made].assign(info->pCode, info->pCode + info->codeSize / 4);
  return result;
}

// As in Vulkan, one pipeline may fail while the others of the call are made.
VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                          const VkComputePipelineCreateInfo* infos,
                          const VkAllocationCallbacks* /*allocator*/, VkPipeline* made) {
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i) {
    const VkPipelineShaderStageCreateInfo& stage = infos[i].stage;
    const auto* size =
        static_cast<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo*>(stage.pNext);
    mock_of(device).pipelines.push_back(
        {size != nullptr ? size->requiredSubgroupSize : 0,
         (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0, cache});
    made[i] = static_cast<VkPipeline>(allocate(device, 1));
    mock_of(device).spirv[made[i]] = mock_of(device).spirv.at(stage.module);
    if (made[i] == VK_NULL_HANDLE) result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  return result;
}

void require_known(const MockDevice& device, bool has_extension, uint32_t core_version) {
  require(has_extension || device.api_version >= core_version,
          "A device is asked only for structs that it knows.");
}

void get_core_properties(VkPhysicalDevice handle, VkPhysicalDeviceProperties* properties) {
  const MockDevice& device = mock_of(handle).device;
  *properties = {device.api_version, 0, device.vendor_id, device.device_id, device.type};
  VkPhysicalDeviceLimits& limits = properties->limits;
  limits.maxComputeWorkGroupInvocations = limits.maxComputeWorkGroupSize[0] = device.invocations;
  limits.maxComputeSharedMemorySize = device.shared_bytes;
  limits.maxPerStageDescriptorStorageBuffers = limits.maxDescriptorSetStorageBuffers =
      device.storage_buffers;
  limits.maxStorageBufferRange = 1 << 27;
  limits.maxImageDimension2D = 4096;
  for (uint32_t& axis : limits.maxComputeWorkGroupCount) axis = kMaxGridAxis;
}

void get_core_counts(const MockDevice& device, VkPhysicalDeviceProperties2* all) {
  const auto count_of = [&](const char* extension) {
    require(device.multiprocessors.contains(extension), "A struct's extension is listed.");
    return device.multiprocessors.at(extension);
  };
  if (auto* nvidia = find_link<VkPhysicalDeviceShaderSMBuiltinsPropertiesNV>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV)) {
    nvidia->shaderSMCount = count_of("VK_NV_shader_sm_builtins");
  }
  if (auto* amd = find_link<VkPhysicalDeviceShaderCoreProperties2AMD>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD)) {
    amd->activeComputeUnitCount = count_of("VK_AMD_shader_core_properties2");
  }
  if (auto* amd = find_link<VkPhysicalDeviceShaderCorePropertiesAMD>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD)) {
    amd->shaderEngineCount = 4;
    amd->shaderArraysPerEngineCount = 2;
    amd->computeUnitsPerShaderArray = count_of("VK_AMD_shader_core_properties") / 8;
  }
  struct ArmCores {  // Older headers lack it.
    VkBaseOutStructure head;
    uint64_t mask;
    uint32_t count;
  };
  if (auto* arm = find_link<ArmCores>(all, static_cast<VkStructureType>(1000497001))) {
    require(device.arm_cores_version > 1, "A struct is that of its extension's revision.");
    arm->count = count_of("VK_ARM_shader_core_builtins");
  }
}

void get_properties(VkPhysicalDevice handle, VkPhysicalDeviceProperties2* all) {
  const MockDevice& device = mock_of(handle).device;
  require_known(device, false, VK_API_VERSION_1_1);
  get_core_properties(handle, &all->properties);
  get_core_counts(device, all);
  if (auto* driver = find_link<VkPhysicalDeviceDriverProperties>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES)) {
    require_known(device, device.driver_id != 0, VK_API_VERSION_1_2);
    driver->driverID = static_cast<VkDriverId>(device.driver_id);
  }
  if (auto* subgroups = find_link<VkPhysicalDeviceSubgroupProperties>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)) {
    subgroups->subgroupSize = device.lanes;
    subgroups->supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
    subgroups->supportedOperations = device.subgroup_operations;
  }
  if (auto* sizes = find_link<VkPhysicalDeviceSubgroupSizeControlProperties>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES)) {
    require_known(device, device.max_lanes != 0, VK_API_VERSION_1_3);
    sizes->minSubgroupSize = device.min_lanes;
    sizes->maxSubgroupSize = device.max_lanes;
    sizes->maxComputeWorkgroupSubgroups = device.max_subgroups;
    sizes->requiredSubgroupSizeStages = device.can_require_lanes ? VK_SHADER_STAGE_COMPUTE_BIT : 0;
  }
}

void get_features(VkPhysicalDevice handle, VkPhysicalDeviceFeatures2* all) {
  const MockDevice& device = mock_of(handle).device;
  require_known(device, false, VK_API_VERSION_1_1);
  all->features.shaderInt64 = device.int64;
  if (auto* addresses = find_link<VkPhysicalDeviceBufferDeviceAddressFeatures>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES)) {
    require_known(device, device.addresses, VK_API_VERSION_1_2);
    addresses->bufferDeviceAddress = device.addresses;
  }
  if (auto* sizes = find_link<VkPhysicalDeviceSubgroupSizeControlFeatures>(
          all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES)) {
    require_known(device, device.max_lanes != 0 && device.size_control_version > 1,
                  VK_API_VERSION_1_3);
    sizes->subgroupSizeControl = sizes->computeFullSubgroups = device.max_lanes != 0;
  }
}

VkResult get_extensions(VkPhysicalDevice handle, const char* /*layer*/, uint32_t* count,
                        VkExtensionProperties* extensions) {
  const MockDevice& device = mock_of(handle).device;
  std::vector<VkExtensionProperties> all;
  if (device.addresses) all.push_back({VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, 1});
  if (device.max_lanes != 0)
    all.push_back({VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, device.size_control_version});
  if (device.driver_id != 0) all.push_back({VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, 1});
  if (device.portability_subset) all.push_back({"VK_KHR_portability_subset", 1});
  for (const auto& [name, number] : device.multiprocessors) {
    all.push_back({"", name.starts_with("VK_ARM") ? device.arm_cores_version : 1});
    name.copy(all.back().extensionName, name.size());
  }
  *count = static_cast<uint32_t>(all.size());
  if (extensions != nullptr) std::copy(all.begin(), all.end(), extensions);
  return VK_SUCCESS;
}

VkDeviceAddress get_address(VkDevice device, const VkBufferDeviceAddressInfo* info) {
  ++mock_of(device).addresses_asked;
  return reinterpret_cast<VkDeviceAddress>(info->buffer);
}

void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint /*point*/, VkPipeline pipeline) {
  require(mock_of(commands).live.contains(pipeline), "A pipeline that is bound was made.");
  mock_of(commands).bound = pipeline;
  ++mock_of(commands).recorded_commands;
}

void push(VkCommandBuffer commands, VkPipelineLayout /*layout*/, VkShaderStageFlags /*stages*/,
          uint32_t /*offset*/, uint32_t bytes, const uint32_t* words) {
  mock_of(commands).pushed.assign(words, words + bytes / 4);
  ++mock_of(commands).recorded_commands;
}

void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  require(std::max({x, y, z}) <= kMaxGridAxis, "A grid is within the device's limits.");
  mock_of(commands).on_dispatch();
  ++mock_of(commands).recorded_commands;
}

void dispatch_indirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize /*offset*/) {
  require(buffer != VK_NULL_HANDLE, "An indirect dispatch has a buffer.");
  mock_of(commands).on_dispatch();
  ++mock_of(commands).recorded_commands;
}

void update_sets(VkDevice device, uint32_t count, const VkWriteDescriptorSet* writes) {
  for (uint32_t i = 0; i < count; ++i) {
    require(writes[i].pBufferInfo->offset % 256 == 0,
            "A binding's offset is aligned for any device.");
    mock_of(device).written_sets.insert(writes[i].dstSet);
  }
}

VkResult name_object(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
  require(mock_of(device).live.contains(std::bit_cast<void*>(info->objectHandle)),
          "What is named was made.");
  mock_of(device).object_names.emplace_back(info->pObjectName);
  return VK_SUCCESS;
}

void begin_label(VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
  mock_of(commands).labels.emplace_back(label->pLabelName);
}

void end_label(VkCommandBuffer commands) { mock_of(commands).labels.emplace_back("end"); }

template <class Function>
PFN_vkVoidFunction erased(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

// Stands in for the command whose type it is given.
template <class... Parameters>
PFN_vkVoidFunction counted(void (* /*type*/)(VkCommandBuffer, Parameters...)) {
  return erased(
      +[](VkCommandBuffer commands, Parameters...) { ++mock_of(commands).recorded_commands; });
}

template <class Handle>
PFN_vkVoidFunction find_function(Handle handle, const char* name) {
  static const std::map<std::string, PFN_vkVoidFunction> functions = {
      {"vkGetPhysicalDeviceProperties", erased(get_core_properties)},
      {"vkGetPhysicalDeviceProperties2", erased(get_properties)},
      {"vkGetPhysicalDeviceFeatures2", erased(get_features)},
      {"vkEnumerateDeviceExtensionProperties", erased(get_extensions)},
      {"vkGetDeviceProcAddr", erased(find_function<VkDevice>)},
      {"vkGetBufferDeviceAddress", erased(get_address)},
      {"vkGetBufferDeviceAddressKHR", erased(get_address)},
      {"vkCreateDescriptorSetLayout",
       erased(create<VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout>)},
      {"vkUpdateDescriptorSets", erased(update_sets)},
      {"vkCreatePipelineLayout", erased(create<VkPipelineLayoutCreateInfo, VkPipelineLayout>)},
      {"vkCreateShaderModule", erased(create_module)},
      {"vkCreateComputePipelines", erased(create_pipelines)},
      {"vkDestroyDescriptorSetLayout", erased(destroy<VkDescriptorSetLayout>)},
      {"vkDestroyPipelineLayout", erased(destroy<VkPipelineLayout>)},
      {"vkDestroyShaderModule", erased(destroy<VkShaderModule>)},
      {"vkDestroyPipeline", erased(destroy<VkPipeline>)},
      {"vkSetDebugUtilsObjectNameEXT", erased(name_object)},
      {"vkCmdBeginDebugUtilsLabelEXT", erased(begin_label)},
      {"vkCmdEndDebugUtilsLabelEXT", erased(end_label)},
      {"vkCmdBindPipeline", erased(bind_pipeline)},
      {"vkCmdBindDescriptorSets", counted(PFN_vkCmdBindDescriptorSets{})},
      {"vkCmdPushConstants", erased(push)},
      {"vkCmdDispatch", erased(dispatch)},
      {"vkCmdDispatchIndirect", erased(dispatch_indirect)},
      {"vkCmdPipelineBarrier", counted(PFN_vkCmdPipelineBarrier{})}};
  mock_of(handle).functions_asked.insert(name);
  const auto found = functions.find(name);
  return found == functions.end() || name == mock_of(handle).missing_function ? nullptr
                                                                              : found->second;
}

}  // namespace

MockVulkan::MockVulkan(const MockDevice& device)
    : device(device), allocator_{this, allocate, nullptr, release} {}

HotSortTargetInfo MockVulkan::target_info(std::string_view bundle) {
  HotSortTargetInfo info{sizeof info, 0, bundle.data(), bundle.size(), find_function<VkInstance>};
  info.instance = reinterpret_cast<VkInstance>(this);
  info.physical_device = reinterpret_cast<VkPhysicalDevice>(this);
  info.api_version = VK_API_VERSION_1_3;
  info.on_error = [](void* mock, HotSortResult, const char* message) {
    mock_of(mock).messages.emplace_back(message);
  };
  info.user = this;
  return info;
}

HotSortDevice MockVulkan::made_device() {
  const HotSortTargetInfo info = target_info("");
  return {.size = sizeof(HotSortDevice),
          .api_version = info.api_version,
          .get_instance_proc_addr = info.get_instance_proc_addr,
          .instance = info.instance,
          .physical_device = info.physical_device,
          .device = reinterpret_cast<VkDevice>(this),
          .enabled_features = ~0U,
          .on_error = info.on_error,
          .user = this};
}

HotSortSorterInfo MockVulkan::sorter_info(const HotSortTargetInfo& target_info) {
  HotSortSorterInfo info{sizeof info, 0, &target_info, reinterpret_cast<VkDevice>(this)};
  info.allocator = &allocator_;
  return info;
}

}  // namespace hotsort::test
