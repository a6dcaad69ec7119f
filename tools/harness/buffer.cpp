#include "tools/harness/buffer.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::tools {
namespace {

uint32_t find_memory_type(const Gpu& gpu, uint32_t allowed, bool host_visible) {
  constexpr VkMemoryPropertyFlags kHost =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(gpu.physical_device(), &memory);
  const VkMemoryPropertyFlags choices[2][2] = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                                               {kHost | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kHost}};
  for (const VkMemoryPropertyFlags wanted : choices[host_visible]) {
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
        return type;
      }
    }
  }
  throw Error("The device has no suitable memory type.");
}

}  // namespace

std::shared_ptr<void> allocate_memory(const Gpu& gpu, const VkMemoryRequirements& needs,
                                      bool host_visible, VkDeviceMemory& memory) {
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  gpu.has_addresses() ? &flags : nullptr, needs.size,
                                  find_memory_type(gpu, needs.memoryTypeBits, host_visible)};
  check_vulkan(vkAllocateMemory(gpu.device(), &info, nullptr, &memory), "vkAllocateMemory");
  return on_release([device = gpu.device(), memory] { vkFreeMemory(device, memory, nullptr); });
}

Buffer::Buffer(const Gpu& gpu, uint64_t bytes, Place place) : bytes_(bytes) {
  VkDevice device = gpu.device();
  const VkBufferCreateInfo info{
      VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, std::max<uint64_t>(bytes, 4),
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
          (gpu.has_addresses() ? VkFlags{VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT} : 0) |
          VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
          VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  check_vulkan(vkCreateBuffer(device, &info, nullptr, &handle_), "vkCreateBuffer");
  buffer_owner_ =
      on_release([device, buffer = handle_] { vkDestroyBuffer(device, buffer, nullptr); });
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, handle_, &needs);
  VkDeviceMemory memory = VK_NULL_HANDLE;
  memory_owner_ = allocate_memory(gpu, needs, place == Place::kHost, memory);
  check_vulkan(vkBindBufferMemory(device, handle_, memory, 0), "vkBindBufferMemory");
  if (place == Place::kHost) {
    check_vulkan(
        vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&mapped_)),
        "vkMapMemory");
  }
}

Staging::Staging(const Gpu& gpu, uint64_t bytes)
    : gpu_(gpu),
      buffer_(gpu, std::min<uint64_t>(bytes / 8 * 8 + 8, 4 << 20), Buffer::Place::kHost) {}

void Staging::upload(const HotSortMemory& to, const Visitor& fill) const {
  for (uint64_t offset = 0; offset < to.bytes; offset += buffer_.bytes()) {
    const VkBufferCopy piece{0, to.offset + offset, std::min(buffer_.bytes(), to.bytes - offset)};
    fill(offset, {buffer_.mapped(), piece.size});
    gpu_.run([&](VkCommandBuffer commands) {
      vkCmdCopyBuffer(commands, buffer_.handle(), to.buffer, 1, &piece);
    });
  }
}

void Staging::download(const HotSortMemory& from, const Visitor& read) const {
  for (uint64_t offset = 0; offset < from.bytes; offset += buffer_.bytes()) {
    const VkBufferCopy piece{from.offset + offset, 0,
                             std::min(buffer_.bytes(), from.bytes - offset)};
    gpu_.run([&](VkCommandBuffer commands) {
      vkCmdCopyBuffer(commands, from.buffer, buffer_.handle(), 1, &piece);
    });
    read(offset, {buffer_.mapped(), piece.size});
  }
}

void Staging::upload(const HotSortMemory& to, std::string_view bytes) const {
  upload(to, [&](uint64_t offset, std::span<char> piece) {
    bytes.copy(piece.data(), piece.size(), offset);
  });
}

std::string Staging::download(const HotSortMemory& from) const {
  std::string bytes;
  bytes.reserve(from.bytes);
  download(from, [&](uint64_t /*offset*/, std::span<char> piece) {
    bytes.append(piece.data(), piece.size());
  });
  return bytes;
}

}  // namespace hotsort::tools
