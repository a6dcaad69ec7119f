#include "tools/operations/top_k/images.h"

#include <algorithm>
#include <array>

#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

constexpr VkImageSubresourceRange kWholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

// An image has at least one texel.
VkExtent3D extent_of(uint32_t rows, uint32_t row_elements) {
  return {std::max((row_elements + 3) / 4, 1U), std::max(rows, 1U), 1};
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image,
      .subresourceRange = kWholeImage};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

// A 2D RGBA image, in the general layout between its copies.
class RowImage {
 public:
  RowImage(const Gpu& gpu, VkFormat format, VkImageUsageFlags usage, VkExtent3D extent,
           const HotSortMemory& texels);

  VkImageView view() const { return view_; }

  void copy_in(VkCommandBuffer commands) const {
    constexpr VkImageLayout kCopied = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    change_layout(commands, image_, VK_IMAGE_LAYOUT_UNDEFINED, kCopied);
    vkCmdCopyBufferToImage(commands, buffer_, image_, kCopied, 1, &copy_);
    change_layout(commands, image_, kCopied, VK_IMAGE_LAYOUT_GENERAL);
  }
  void copy_out(VkCommandBuffer commands) const {
    constexpr VkImageLayout kCopied = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    change_layout(commands, image_, VK_IMAGE_LAYOUT_GENERAL, kCopied);
    vkCmdCopyImageToBuffer(commands, image_, kCopied, buffer_, 1, &copy_);
    change_layout(commands, image_, kCopied, VK_IMAGE_LAYOUT_GENERAL);
  }

 private:
  VkBuffer buffer_;
  VkBufferImageCopy copy_;
  VkImage image_ = VK_NULL_HANDLE;
  VkImageView view_ = VK_NULL_HANDLE;
  std::shared_ptr<void> memory_owner_, image_owner_, view_owner_;
};

RowImage::RowImage(const Gpu& gpu, VkFormat format, VkImageUsageFlags usage, VkExtent3D extent,
                   const HotSortMemory& texels)
    : buffer_(texels.buffer),
      copy_{.bufferOffset = texels.offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageExtent = extent} {
  VkDevice device = gpu.device();
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = extent,
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  check_vulkan(vkCreateImage(device, &info, nullptr, &image_), "vkCreateImage");
  image_owner_ = on_release([device, image = image_] { vkDestroyImage(device, image, nullptr); });
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, image_, &needs);
  VkDeviceMemory memory = VK_NULL_HANDLE;
  memory_owner_ = allocate_memory(gpu, needs, false, memory);
  check_vulkan(vkBindImageMemory(device, image_, memory, 0), "vkBindImageMemory");

  const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image_,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = kWholeImage};
  check_vulkan(vkCreateImageView(device, &view_info, nullptr, &view_), "vkCreateImageView");
  view_owner_ = on_release([device, view = view_] { vkDestroyImageView(device, view, nullptr); });
}

}  // namespace

std::vector<Array> texel_arrays(const TopKCase& job) {
  const VkExtent3D in = extent_of(job.row_count, job.row_length);
  const VkExtent3D out = extent_of(job.row_count, job.k);
  const uint64_t pitch = uint64_t{in.width} * 4;
  const auto component = [&job, pitch](uint64_t i) {
    const bool spare = i / pitch >= job.row_count || i % pitch >= job.row_length;
    return spare ? scramble(i) : job.keys[job.row_start(i / pitch) + i % pitch];
  };
  const auto output = [&](const char* name, uint32_t width, uint32_t unless) {
    Array array = Array::output(name, width, uint64_t{out.width} * 4 * out.height);
    if (job.has(unless) || job.row_count == 0 || job.k == 0) array.written.clear();
    return array;
  };
  std::vector<Array> arrays = {
      Array::generated("keys_in", job.keys.width, pitch * in.height, component),
      output("keys_out", job.keys.width, HOTSORT_TOP_K_NO_KEY_OUTPUT),
      output("indices_out", 4, HOTSORT_TOP_K_NO_INDEX_OUTPUT)};
  for (Array& array : arrays) array.alignment = 4 * array.width;
  return arrays;
}

VkDescriptorSet add_images(Call& call, const TopKCase& job, const Placed& placed) {
  const Gpu& gpu = placed.gpu();
  const VkFormat format =
      job.keys.width == 2 ? VK_FORMAT_R16G16B16A16_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT;
  const VkExtent3D out = extent_of(job.row_count, job.k);
  const std::array<RowImage, 3> images = {
      RowImage(gpu, format, VK_IMAGE_USAGE_SAMPLED_BIT, extent_of(job.row_count, job.row_length),
               placed.memory("keys_in")),
      RowImage(gpu, format, VK_IMAGE_USAGE_STORAGE_BIT, out, placed.memory("keys_out")),
      RowImage(gpu, VK_FORMAT_R32G32B32A32_SINT, VK_IMAGE_USAGE_STORAGE_BIT, out,
               placed.memory("indices_out"))};

  VkDevice device = gpu.device();
  const VkSamplerCreateInfo sampler_info{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  VkSampler sampler = VK_NULL_HANDLE;
  check_vulkan(vkCreateSampler(device, &sampler_info, nullptr, &sampler), "vkCreateSampler");
  const auto sampler_owner = on_release([=] { vkDestroySampler(device, sampler, nullptr); });

  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 2}};
  const VkDescriptorPoolCreateInfo pool_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  check_vulkan(vkCreateDescriptorPool(device, &pool_info, nullptr, &pool),
               "vkCreateDescriptorPool");
  const auto pool_owner = on_release([=] { vkDestroyDescriptorPool(device, pool, nullptr); });
  VkDescriptorSetLayout layout = placed.sorter().sorter.top_k_set_layout();
  const VkDescriptorSetAllocateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             nullptr, pool, 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check_vulkan(vkAllocateDescriptorSets(device, &set_info, &set), "vkAllocateDescriptorSets");

  for (uint32_t binding = 0; binding < images.size(); ++binding) {
    const VkDescriptorImageInfo image_info{sampler, images[binding].view(),
                                           VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = sizes[binding == 0 ? 0 : 1].type,
                                     .pImageInfo = &image_info};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }

  // The outputs are copied in too, so that a stray write to one that is left out shows.
  call.before = [images, earlier = call.before, sampler_owner,
                 pool_owner](VkCommandBuffer commands) {
    earlier(commands);
    for (const RowImage& image : images) image.copy_in(commands);
  };
  call.after = [images, earlier = call.after](VkCommandBuffer commands) {
    earlier(commands);
    full_barrier(commands);
    images[1].copy_out(commands);
    images[2].copy_out(commands);
  };
  return set;
}

Column without_spare_components(Column texels, uint32_t k) {
  const uint64_t pitch = uint64_t{extent_of(1, k).width} * 4;
  size_t kept = 0;
  for (size_t i = 0; i < texels.size(); ++i) {
    if (i % pitch < k) {
      texels.set(kept++, texels[i]);
    } else if (texels[i] != 0) {
      throw Error("A spare component of row ", i / pitch, " is 0x", std::hex, texels[i],
                  ", but should be 0.");
    }
  }
  texels.bytes.resize(kept * texels.width);
  return texels;
}

}  // namespace hotsort::tools
