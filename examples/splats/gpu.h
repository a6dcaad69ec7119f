// The Vulkan that any app has: a device, its memory and its queue. The functions come from volk.
#pragma once

#include <hotsort/hotsort.h>
#include <volk.h>

#include <functional>
#include <vector>

// Throws unless `result` is VK_SUCCESS.
void check(VkResult result, const char* function);

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceSize bytes = 0;
  VkDeviceAddress address = 0;
  void* mapped = nullptr;  // Only on the host.

  HotSortMemory whole() const { return {handle, 0, bytes}; }
};

enum class Place { kDevice, kHost };

// It owns all that is made on it.
class Gpu {
 public:
  static constexpr uint32_t kApiVersion = VK_API_VERSION_1_3;

  // Picks a physical device: a real GPU, if there is one.
  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  // With what the renderer needs, and what `target` does.
  void create_device(const HotSortTarget& target);

  Buffer create_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage, Place place = Place::kDevice);
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, Place place);

  // Calls a vkCreate function, and keeps its vkDestroy function for the end.
  template <class Info, class Handle>
  Handle create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                          Handle*),
                void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                const Info& info, const char* what) {
    Handle handle = VK_NULL_HANDLE;
    check(make(device, &info, nullptr, &handle), what);
    return own(handle, destroy);
  }
  template <class Handle>
  Handle own(Handle handle,
             void(VKAPI_PTR* destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    destroyers_.emplace_back([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }

  // Records, submits and waits. The host and later submissions then see all that was written.
  void submit(const std::function<void(VkCommandBuffer)>& record) const;

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  VkDevice device = VK_NULL_HANDLE;

 private:
  uint32_t queue_family_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> destroyers_;
};

// Makes what the stages `from` wrote visible to `access` in the stages `to`.
void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
             VkAccessFlags access);
