// What is worked out on the CPU, once: where the cloud is, how it is lit, and where the camera is.
#pragma once

#include <cstdint>

#include "cloud.h"

struct View {
  uint32_t width = 1024;
  uint32_t height = 1024;
  Vector up = {0, 1, 0};  // An axis of the file.
  float yaw_degrees = 30;
  float pitch_degrees = 15;
  float zoom = 1;
};

// As in frame.glsl. Each row, times (x, y, z, 1), gives one coordinate in clip space.
struct Camera {
  std::array<float, 4> x_row, y_row, depth_row;
  float focal_pixels;  // The pixels that a length of 1 covers at a depth of 1.
};

// Stands the cloud upright in the unit sphere, sizes its points, lights it if it has no colours,
// and returns a camera that just sees all of it. A few stray points do not count.
Camera set_scene(Cloud& cloud, const View& view);
