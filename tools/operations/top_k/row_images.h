// The three images of a top-k, and the descriptor set that an app would own.
#pragma once

#include "tools/harness/buffer.h"
#include "tools/operations/top_k/case.h"

namespace hotsort::tools {

// A 2D RGBA image in the general layout. Element i of row r is component i & 3 of texel (i >> 2,
// r).
class RowImage {
 public:
  // It has at least one texel. `element_bytes` is the size of a component of `format`.
  RowImage(const Gpu& gpu, VkFormat format, uint32_t element_bytes, VkImageUsageFlags usage,
           uint32_t rows, uint32_t row_elements);

  VkImageView view() const { return view_; }

  // Fills every component, spare ones included, with element(row, index).
  void upload(const std::function<uint64_t(size_t row, size_t index)>& element) const;
  // The rows' elements. Throws unless the spare components of their last texels hold `spare`.
  Column download(uint64_t spare) const;

 private:
  size_t pitch() const { return size_t{extent_.width} * 4; }
  VkBufferImageCopy whole() const;

  const Gpu& gpu_;
  uint32_t element_bytes_, rows_, row_elements_;
  VkExtent3D extent_;
  Buffer staging_;
  VkImage image_ = VK_NULL_HANDLE;
  VkImageView view_ = VK_NULL_HANDLE;
  std::shared_ptr<void> memory_owner_, image_owner_, view_owner_;
};

class TopKImages {
 public:
  // Uploads the job's rows, and fills the outputs with a pattern.
  TopKImages(const Gpu& gpu, const ReadySorter& sorter, const TopKCase& job);

  VkDescriptorSet set() const { return set_; }
  // Throws if an output that `job` leaves out was written.
  TopKResult download(const TopKCase& job) const;

 private:
  RowImage input_, keys_, indices_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  std::shared_ptr<void> sampler_owner_, pool_owner_;
};

}  // namespace hotsort::tools
