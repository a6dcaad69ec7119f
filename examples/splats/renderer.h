// Draws blended points from back to front.
#pragma once

#include <span>

#include "depth_sort.h"
#include "scene.h"

class Renderer {
 public:
  // Makes all that a frame needs, and uploads the points.
  Renderer(Gpu& gpu, std::span<const Point> points, VkExtent2D size, bool ties_by_value);

  // One frame, in one submission. Returns RGBA bytes, which last until the next.
  const void* render(const Camera& camera, uint32_t shuffle_seed) const;

  const DepthSort& depth_sort() const { return depth_sort_; }

 private:
  void create_image();
  void record_cull(VkCommandBuffer commands) const;
  void record_draw(VkCommandBuffer commands) const;
  void record_read_back(VkCommandBuffer commands) const;

  Gpu& gpu_;
  VkExtent2D size_;
  uint32_t point_count_;
  Buffer points_, depths_, indices_, draw_, pixels_;
  DepthSort depth_sort_;
  VkPipelineLayout layout_;
  VkPipeline cull_pipeline_, draw_pipeline_;
  VkImage image_ = VK_NULL_HANDLE;
  VkImageView image_view_ = VK_NULL_HANDLE;
};
