// A point cloud, and reading one from the bytes of a file.
#pragma once

#include <array>
#include <string_view>
#include <vector>

using Vector = std::array<float, 3>;

// The shaders read this as it is.
struct Point {
  Vector position;
  Vector colour;  // From 0 to 1.
  float opacity;
  float diameter;  // No file gives it.
};

struct Cloud {
  std::vector<Point> points;  // At least one, and all finite.
  bool has_colours = false;
};

// Takes a PLY file, or else the vertices of an OBJ file. Positions count from the first point.
// Throws a std::runtime_error that names what is wrong.
Cloud parse_cloud(std::string_view bytes);
