// Just enough of a Vulkan app: one instance, one device, one queue.
#pragma once

#include <hotsort/hotsort.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/vulkan/physical_device.h"

namespace hotsort::tools {

// Throws unless `result` is VK_SUCCESS.
void check_vulkan(VkResult result, const char* function);

class Instance {
 public:
  using Listener = std::function<void(const std::string& message)>;

  // With a listener, the validation layer is on, and its warnings and errors go there.
  explicit Instance(uint32_t api_version = VK_API_VERSION_1_3, Listener listener = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  VkInstance handle() const { return handle_; }
  const std::vector<VkPhysicalDevice>& devices() const { return devices_; }
  // A real GPU if there is one.
  size_t default_device() const;

  // A HotSortTargetInfo with its Vulkan members and its error callback set.
  HotSortTargetInfo target_info(size_t device) const;
  runtime::PhysicalDevice query(size_t device) const;
  VkPhysicalDeviceProperties properties(size_t device) const;

 private:
  uint32_t api_version_;
  Listener listener_;
  VkInstance handle_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::vector<VkPhysicalDevice> devices_;
};

struct GpuOptions {
  std::optional<size_t> device;
  bool compute_queue = false;  // One without graphics.
  uint32_t features = ~0U;     // The HOTSORT_FEATURE_* bits to enable, where the device has them.
  bool bindings = false;       // Sorters use them even where the device has addresses.
  bool kernel_statistics = false;  // Enables VK_KHR_pipeline_executable_properties, or throws.
};

class Gpu {
 public:
  explicit Gpu(std::shared_ptr<const Instance> instance, const GpuOptions& options = {});
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  VkDevice device() const { return device_; }
  VkPhysicalDevice physical_device() const { return instance_->devices()[index_]; }
  uint32_t queue_family() const { return queue_family_; }
  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  const runtime::Abilities& abilities() const { return abilities_; }
  bool has_addresses() const { return abilities_.features & HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS; }
  bool binds() const { return bindings_ || !has_addresses(); }
  HotSortTargetInfo target_info() const;

  // Submits them together, and waits. Threads may call this at once.
  void submit(const std::vector<VkCommandBuffer>& commands) const;
  // Records, submits and waits.
  void run(const std::function<void(VkCommandBuffer)>& record) const;

 private:
  std::shared_ptr<const Instance> instance_;
  size_t index_;
  bool bindings_;
  VkPhysicalDeviceProperties properties_{};
  runtime::Abilities abilities_;
  uint32_t queue_family_ = 0;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  mutable std::mutex queue_mutex_;
};

// A recorded command buffer, with a full barrier at each end. It can be submitted many times.
class Commands {
 public:
  Commands(const Gpu& gpu, const std::function<void(VkCommandBuffer)>& record);
  VkCommandBuffer handle() const { return handle_; }

  // A HotSortGetSets, for the commands that this thread is recording. The sets last as long as
  // those.
  static const VkDescriptorSet* get_sets(void* user, VkCommandBuffer commands,
                                         VkDescriptorSetLayout layout, uint32_t count);

 private:
  VkDevice device_;
  std::vector<std::shared_ptr<void>> descriptor_pools_;
  std::vector<VkDescriptorSet> last_sets_;
  std::shared_ptr<void> pool_;
  VkCommandBuffer handle_ = VK_NULL_HANDLE;
};

// Between any two pieces of work, or work and the host's reads.
void full_barrier(VkCommandBuffer commands);
// What an app puts between two pieces of compute work.
void compute_barrier(VkCommandBuffer commands);

// Runs `destroy` when the last copy of the result goes.
inline std::shared_ptr<void> on_release(std::function<void()> destroy) {
  return {nullptr, [destroy = std::move(destroy)](void*) { destroy(); }};
}

}  // namespace hotsort::tools
