#include "renderer.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace {

constexpr uint32_t kCullShader[] = {
#include "cull.comp.h"
};
constexpr uint32_t kVertexShader[] = {
#include "splat.vert.h"
};
constexpr uint32_t kFragmentShader[] = {
#include "splat.frag.h"
};

constexpr VkFormat kFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkImageSubresourceRange kWholeImage = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkClearColorValue kBackground = {{0.08F, 0.09F, 0.11F, 1}};

// As in frame.glsl.
struct FrameConstants {
  Camera camera;
  uint32_t point_count;
  uint32_t shuffle_seed;
  alignas(8) VkDeviceAddress points, depths, indices, count;
};
constexpr VkPushConstantRange kConstants = {
    VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(FrameConstants)};

VkPipelineLayout create_layout(Gpu& gpu) {
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &kConstants};
  return gpu.create(vkCreatePipelineLayout, vkDestroyPipelineLayout, info,
                    "vkCreatePipelineLayout");
}

VkPipelineShaderStageCreateInfo create_stage(Gpu& gpu, VkShaderStageFlagBits stage,
                                             std::span<const uint32_t> code) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = code.size_bytes(),
                                      .pCode = code.data()};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module =
              gpu.create(vkCreateShaderModule, vkDestroyShaderModule, info, "vkCreateShaderModule"),
          .pName = "main"};
}

VkPipeline create_cull_pipeline(Gpu& gpu, VkPipelineLayout layout) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = create_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, kCullShader),
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return gpu.own(pipeline, vkDestroyPipeline);
}

VkPipeline create_draw_pipeline(Gpu& gpu, VkPipelineLayout layout, VkExtent2D size) {
  const VkPipelineShaderStageCreateInfo stages[] = {
      create_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, kVertexShader),
      create_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, kFragmentShader)};
  const VkVertexInputBindingDescription binding{0, sizeof(Point), VK_VERTEX_INPUT_RATE_VERTEX};
  const VkVertexInputAttributeDescription attributes[] = {
      {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Point, position)},
      {1, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Point, colour)},
      {2, 0, VK_FORMAT_R32_SFLOAT, offsetof(Point, diameter)}};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      nullptr,
      0,
      1,
      &binding,
      3,
      attributes};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
  const VkViewport whole{0, 0, static_cast<float>(size.width), static_cast<float>(size.height),
                         0, 1};
  const VkRect2D scissor{{0, 0}, size};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &whole, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  // Each point goes over those before it, which is why their order matters. The picture's own
  // alpha stays as it was cleared.
  const VkPipelineColorBlendAttachmentState over{
      .blendEnable = VK_TRUE,
      .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .colorWriteMask =
          VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &over};
  const VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &kFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .pColorBlendState = &blend,
                                          .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  return gpu.own(pipeline, vkDestroyPipeline);
}

Buffer upload(Gpu& gpu, std::span<const Point> points) {
  const VkBufferCopy whole{0, 0, points.size_bytes()};
  const Buffer from = gpu.create_buffer(whole.size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, Place::kHost);
  const Buffer to = gpu.create_buffer(
      whole.size, VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  std::memcpy(from.mapped, points.data(), whole.size);
  gpu.submit([&](VkCommandBuffer commands) {
    vkCmdCopyBuffer(commands, from.handle, to.handle, 1, &whole);
  });
  return to;
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier change{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image,
      .subresourceRange = kWholeImage};
  constexpr VkPipelineStageFlags kUsers =
      VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  vkCmdPipelineBarrier(commands, kUsers, kUsers, 0, 0, nullptr, 0, nullptr, 1, &change);
}

}  // namespace

Renderer::Renderer(Gpu& gpu, std::span<const Point> points, VkExtent2D size, bool ties_by_value)
    : gpu_(gpu),
      size_(size),
      point_count_(static_cast<uint32_t>(points.size())),
      points_(upload(gpu, points)),
      depths_(gpu.create_buffer(points.size() * sizeof(float), 0)),
      indices_(
          gpu.create_buffer(points.size() * sizeof(uint32_t), VK_BUFFER_USAGE_INDEX_BUFFER_BIT)),
      draw_(gpu.create_buffer(
          sizeof(VkDrawIndexedIndirectCommand),
          VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)),
      pixels_(gpu.create_buffer(VkDeviceSize{4} * size.width * size.height,
                                VK_BUFFER_USAGE_TRANSFER_DST_BIT, Place::kHost)),
      // The draw's first word, its index count, is also the cull's counter and the sort's count.
      depth_sort_(gpu, {point_count_, draw_.whole(), depths_.whole(), indices_.whole()},
                  ties_by_value),
      layout_(create_layout(gpu)),
      cull_pipeline_(create_cull_pipeline(gpu, layout_)),
      draw_pipeline_(create_draw_pipeline(gpu, layout_, size)) {
  create_image();
}

const void* Renderer::render(const Camera& camera, uint32_t shuffle_seed) const {
  const FrameConstants constants{camera,          point_count_,     shuffle_seed, points_.address,
                                 depths_.address, indices_.address, draw_.address};
  gpu_.submit([&](VkCommandBuffer commands) {
    const auto push_constants = [&] {
      vkCmdPushConstants(commands, layout_, kConstants.stageFlags, 0, sizeof constants, &constants);
    };
    push_constants();
    record_cull(commands);
    barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    depth_sort_.record(commands);
    barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
            VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_INDEX_READ_BIT);
    push_constants();  // The sort has pushed its own.
    record_draw(commands);
    record_read_back(commands);
  });
  return pixels_.mapped;
}

void Renderer::record_cull(VkCommandBuffer commands) const {
  const VkDrawIndexedIndirectCommand nothing{.indexCount = 0, .instanceCount = 1};
  vkCmdUpdateBuffer(commands, draw_.handle, 0, sizeof nothing, &nothing);
  barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
          VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, cull_pipeline_);
  vkCmdDispatch(commands, std::min(point_count_ / 128 + 1, 65'535U), 1, 1);
}

void Renderer::record_draw(VkCommandBuffer commands) const {
  change_layout(commands, image_, VK_IMAGE_LAYOUT_UNDEFINED,
                VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
  const VkRenderingAttachmentInfo picture{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                          .imageView = image_view_,
                                          .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                          .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                          .clearValue = {kBackground}};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{0, 0}, size_},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &picture};
  const VkDeviceSize start = 0;
  vkCmdBeginRendering(commands, &rendering);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw_pipeline_);
  vkCmdBindVertexBuffers(commands, 0, 1, &points_.handle, &start);
  vkCmdBindIndexBuffer(commands, indices_.handle, 0, VK_INDEX_TYPE_UINT32);
  vkCmdDrawIndexedIndirect(commands, draw_.handle, 0, 1, 0);
  vkCmdEndRendering(commands);
}

void Renderer::record_read_back(VkCommandBuffer commands) const {
  change_layout(commands, image_, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  const VkBufferImageCopy whole{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {size_.width, size_.height, 1}};
  vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels_.handle, 1,
                         &whole);
}

void Renderer::create_image() {
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = kFormat,
      .extent = {size_.width, size_.height, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  image_ = gpu_.create(vkCreateImage, vkDestroyImage, info, "vkCreateImage");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(gpu_.device, image_, &needs);
  check(vkBindImageMemory(gpu_.device, image_, gpu_.allocate(needs, Place::kDevice), 0),
        "vkBindImageMemory");
  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image_,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = kFormat,
                                   .subresourceRange = kWholeImage};
  image_view_ = gpu_.create(vkCreateImageView, vkDestroyImageView, view, "vkCreateImageView");
}
