#include "tools/harness/gpu.h"

#include <algorithm>

#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

thread_local Commands* being_recorded = nullptr;

uint32_t find_queue_family(VkPhysicalDevice device, bool compute_only) {
  uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
  const auto find = [&](VkQueueFlags wanted) -> std::optional<uint32_t> {
    for (uint32_t family = 0; family < count; ++family) {
      const VkQueueFlags flags = families[family].queueFlags;
      if ((flags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) == wanted) return family;
    }
    return std::nullopt;
  };
  // A device with only one of the two kinds does all its work there.
  const auto graphics = find(VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
  const auto compute = find(VK_QUEUE_COMPUTE_BIT);
  if (!graphics && !compute) throw Error("The device has no compute queue.");
  return compute && (compute_only || !graphics) ? *compute : *graphics;
}

bool has_extension(VkPhysicalDevice device, std::string_view name) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data());
  return std::any_of(extensions.begin(), extensions.end(),
                     [&](const auto& extension) { return extension.extensionName == name; });
}

}  // namespace

Gpu::Gpu(std::shared_ptr<const Instance> instance, const GpuOptions& options)
    : instance_(std::move(instance)),
      index_(options.device.value_or(instance_->default_device())),
      bindings_(options.bindings) {
  if (index_ >= instance_->devices().size()) {
    throw Error("There is no device ", index_, "; they are numbered from 0 to ",
                instance_->devices().size() - 1, ".");
  }
  properties_ = instance_->properties(index_);
  const runtime::PhysicalDevice physical = instance_->query(index_);
  abilities_ = physical.abilities;
  abilities_.features &= options.features;
  queue_family_ = find_queue_family(physical_device(), options.compute_queue);

  std::vector<const char*> extensions(HOTSORT_MAX_EXTENSIONS);
  extensions.resize(physical.list_extensions(abilities_.features, extensions.data()));
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family_, 1, &priority};
  VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, nullptr,
      VK_TRUE};
  if (options.kernel_statistics) {
    extensions.push_back(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    if (!has_extension(physical_device(), extensions.back())) {
      throw Error(properties_.deviceName, " gives no figures for its kernels: it lacks ",
                  extensions.back(), ".");
    }
    info.pNext = &statistics;
  }
  info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();
  HotSortFeatureStorage storage;
  check_runtime(hotsort_enable_features(abilities_.features, &info, &storage));
  check_vulkan(vkCreateDevice(physical_device(), &info, nullptr, &device_), "vkCreateDevice");
  vkGetDeviceQueue(device_, queue_family_, 0, &queue_);
}

Gpu::~Gpu() { vkDestroyDevice(device_, nullptr); }

HotSortTargetInfo Gpu::target_info() const {
  HotSortTargetInfo info = instance_->target_info(index_);
  info.enabled_features = abilities_.features | HOTSORT_FEATURE_NONE;
  if (binds()) info.flags = HOTSORT_TARGET_BINDINGS;
  return info;
}

void Gpu::submit(const std::vector<VkCommandBuffer>& commands) const {
  VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO};
  info.commandBufferCount = static_cast<uint32_t>(commands.size());
  info.pCommandBuffers = commands.data();
  const std::lock_guard lock(queue_mutex_);
  check_vulkan(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "vkQueueSubmit");
  check_vulkan(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
}

void Gpu::run(const std::function<void(VkCommandBuffer)>& record) const {
  submit({Commands(*this, record).handle()});
}

Commands::Commands(const Gpu& gpu, const std::function<void(VkCommandBuffer)>& record)
    : device_(gpu.device()) {
  VkDevice device = device_;
  const VkCommandPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                          gpu.queue_family()};
  VkCommandPool pool = VK_NULL_HANDLE;
  check_vulkan(vkCreateCommandPool(device, &pool_info, nullptr, &pool), "vkCreateCommandPool");
  pool_ = on_release([=] { vkDestroyCommandPool(device, pool, nullptr); });
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                         pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check_vulkan(vkAllocateCommandBuffers(device, &info, &handle_), "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check_vulkan(vkBeginCommandBuffer(handle_, &begin), "vkBeginCommandBuffer");
  full_barrier(handle_);
  being_recorded = this;
  record(handle_);
  full_barrier(handle_);
  check_vulkan(vkEndCommandBuffer(handle_), "vkEndCommandBuffer");
}

const VkDescriptorSet* Commands::get_sets(void* /*user*/, VkCommandBuffer /*commands*/,
                                          VkDescriptorSetLayout layout, uint32_t count) {
  VkDevice device = being_recorded->device_;
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, count * format::kMaxSlots};
  const VkDescriptorPoolCreateInfo pool_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, count, 1, &size};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  if (vkCreateDescriptorPool(device, &pool_info, nullptr, &pool) != VK_SUCCESS) return nullptr;
  being_recorded->descriptor_pools_.push_back(
      on_release([=] { vkDestroyDescriptorPool(device, pool, nullptr); }));
  const std::vector layouts(count, layout);
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pool, count, layouts.data()};
  std::vector<VkDescriptorSet>& sets = being_recorded->last_sets_;
  sets.resize(count);
  return vkAllocateDescriptorSets(device, &info, sets.data()) == VK_SUCCESS ? sets.data() : nullptr;
}

void full_barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, nullptr, 0, nullptr);
}

void compute_barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_SHADER_WRITE_BIT,
                                VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, nullptr, 0,
                       nullptr);
}

}  // namespace hotsort::tools
