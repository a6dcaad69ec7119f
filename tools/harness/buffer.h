#pragma once

#include <span>
#include <string_view>

#include "tools/harness/gpu.h"

namespace hotsort::tools {

// Records commands.
using Work = std::function<void(VkCommandBuffer)>;

// Allocates memory for a buffer or an image. The result frees it.
std::shared_ptr<void> allocate_memory(const Gpu& gpu, const VkMemoryRequirements& needs,
                                      bool host_visible, VkDeviceMemory& memory);

class Buffer {
 public:
  enum class Place { kDevice, kHost };

  Buffer(const Gpu& gpu, uint64_t bytes, Place place = Place::kDevice);

  VkBuffer handle() const { return handle_; }
  uint64_t bytes() const { return bytes_; }
  HotSortMemory whole() const { return {handle_, 0, bytes_}; }
  char* mapped() const { return mapped_; }  // Only on the host.

 private:
  uint64_t bytes_;
  VkBuffer handle_ = VK_NULL_HANDLE;
  char* mapped_ = nullptr;
  std::shared_ptr<void> memory_owner_;
  std::shared_ptr<void> buffer_owner_;
};

// Moves bytes between the host and device buffers, a piece at a time. Pieces are whole multiples of
// 8 bytes, but for the last.
class Staging {
 public:
  using Visitor = std::function<void(uint64_t offset, std::span<char> piece)>;

  // `bytes` is the most that it will be asked to move, which only sizes its buffer.
  Staging(const Gpu& gpu, uint64_t bytes);

  void upload(const HotSortMemory& to, const Visitor& fill) const;
  void download(const HotSortMemory& from, const Visitor& read) const;
  void upload(const HotSortMemory& to, std::string_view bytes) const;
  std::string download(const HotSortMemory& from) const;

 private:
  const Gpu& gpu_;
  Buffer buffer_;
};

}  // namespace hotsort::tools
