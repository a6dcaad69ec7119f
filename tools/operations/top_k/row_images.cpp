#include "tools/operations/top_k/row_images.h"

#include <algorithm>

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

constexpr VkImageSubresourceRange kWholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr uint64_t kUnwritten = 0x5A5A5A5A;

VkFormat key_format(const TopKCase& job) {
  return job.keys.width == 2 ? VK_FORMAT_R16G16B16A16_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT;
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

Column download_output(const char* name, const RowImage& image, uint32_t width, bool left_out) {
  if (!left_out) return image.download(0);
  const Column kept = image.download(kUnwritten & low_bits(width * 8));
  expect_same(name, kept, Column::generate(width, kept.size(), [](size_t) { return kUnwritten; }));
  return {};
}

}  // namespace

RowImage::RowImage(const Gpu& gpu, VkFormat format, uint32_t element_bytes, VkImageUsageFlags usage,
                   uint32_t rows, uint32_t row_elements)
    : gpu_(gpu),
      element_bytes_(element_bytes),
      rows_(rows),
      row_elements_(row_elements),
      extent_{std::max((row_elements + 3) / 4, 1U), std::max(rows, 1U), 1},
      staging_(gpu, pitch() * extent_.height * element_bytes, Buffer::Place::kHost) {
  VkDevice device = gpu.device();
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = extent_,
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

VkBufferImageCopy RowImage::whole() const {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = extent_};
}

void RowImage::upload(const std::function<uint64_t(size_t row, size_t index)>& element) const {
  const Column texels = Column::generate(element_bytes_, pitch() * extent_.height, [&](size_t i) {
    return element(i / pitch(), i % pitch());
  });
  texels.bytes.copy(staging_.mapped(), texels.bytes.size());
  gpu_.run([&](VkCommandBuffer commands) {
    constexpr VkImageLayout kCopied = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkBufferImageCopy copy = whole();
    change_layout(commands, image_, VK_IMAGE_LAYOUT_UNDEFINED, kCopied);
    vkCmdCopyBufferToImage(commands, staging_.handle(), image_, kCopied, 1, &copy);
    change_layout(commands, image_, kCopied, VK_IMAGE_LAYOUT_GENERAL);
  });
}

Column RowImage::download(uint64_t spare) const {
  gpu_.run([&](VkCommandBuffer commands) {
    const VkBufferImageCopy copy = whole();
    constexpr VkImageLayout kCopied = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    change_layout(commands, image_, VK_IMAGE_LAYOUT_GENERAL, kCopied);
    vkCmdCopyImageToBuffer(commands, image_, kCopied, staging_.handle(), 1, &copy);
    change_layout(commands, image_, kCopied, VK_IMAGE_LAYOUT_GENERAL);
  });
  const Column texels(element_bytes_, std::string(staging_.mapped(), staging_.bytes()));
  Column elements(element_bytes_, "");
  for (size_t i = 0; row_elements_ > 0 && i < rows_ * pitch(); ++i) {
    if (i % pitch() < row_elements_) {
      elements.push_back(texels[i]);
    } else if (texels[i] != spare) {
      throw Error("A spare component of row ", i / pitch(), " is 0x", std::hex, texels[i],
                  ", but should be 0x", spare, ".");
    }
  }
  return elements;
}

TopKImages::TopKImages(const Gpu& gpu, const ReadySorter& sorter, const TopKCase& job)
    : input_(gpu, key_format(job), job.keys.width, VK_IMAGE_USAGE_SAMPLED_BIT, job.row_count,
             job.row_length),
      keys_(gpu, key_format(job), job.keys.width, VK_IMAGE_USAGE_STORAGE_BIT, job.row_count, job.k),
      indices_(gpu, VK_FORMAT_R32G32B32A32_SINT, 4, VK_IMAGE_USAGE_STORAGE_BIT, job.row_count,
               job.k) {
  input_.upload([&](size_t row, size_t index) {
    const bool spare = row >= job.row_count || index >= job.row_length;
    return spare ? scramble(row + index) : job.keys[job.row_start(row) + index];
  });
  keys_.upload([](size_t, size_t) { return kUnwritten; });
  indices_.upload([](size_t, size_t) { return kUnwritten; });

  VkDevice device = gpu.device();
  const VkSamplerCreateInfo sampler_info{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  VkSampler sampler = VK_NULL_HANDLE;
  check_vulkan(vkCreateSampler(device, &sampler_info, nullptr, &sampler), "vkCreateSampler");
  sampler_owner_ = on_release([=] { vkDestroySampler(device, sampler, nullptr); });

  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
                                        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 2}};
  const VkDescriptorPoolCreateInfo pool_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes};
  VkDescriptorPool pool = VK_NULL_HANDLE;
  check_vulkan(vkCreateDescriptorPool(device, &pool_info, nullptr, &pool),
               "vkCreateDescriptorPool");
  pool_owner_ = on_release([=] { vkDestroyDescriptorPool(device, pool, nullptr); });
  VkDescriptorSetLayout layout = sorter.sorter.top_k_set_layout();
  const VkDescriptorSetAllocateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             nullptr, pool, 1, &layout};
  check_vulkan(vkAllocateDescriptorSets(device, &set_info, &set_), "vkAllocateDescriptorSets");

  uint32_t binding = 0;
  for (const RowImage* image : {&input_, &keys_, &indices_}) {
    const VkDescriptorImageInfo image_info{sampler, image->view(), VK_IMAGE_LAYOUT_GENERAL};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .dstBinding = binding++,
                                     .descriptorCount = 1,
                                     .descriptorType = sizes[image == &input_ ? 0 : 1].type,
                                     .pImageInfo = &image_info};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
}

TopKResult TopKImages::download(const TopKCase& job) const {
  return {
      download_output("unwanted keys", keys_, job.keys.width, job.has(HOTSORT_TOP_K_NO_KEY_OUTPUT)),
      download_output("unwanted indices", indices_, 4, job.has(HOTSORT_TOP_K_NO_INDEX_OUTPUT))};
}

}  // namespace hotsort::tools
