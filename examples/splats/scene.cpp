#include "scene.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr float kDegree = 0.01745329F;

float dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// The axes of someone who looks at the origin.
struct Axes {
  Axes(float yaw, float pitch)
      : right{std::cos(yaw), 0, -std::sin(yaw)},
        up{-std::sin(yaw) * std::sin(pitch), std::cos(pitch), -std::cos(yaw) * std::sin(pitch)},
        back{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)} {}
  Vector right, up, back;
};

struct Range {
  float least, most;

  float middle() const { return (least + most) / 2; }
  float length() const { return most - least; }
};

// Of all points but the thousandth at each end, which may be strays.
template <class Measure>
Range range_of(const std::vector<Point>& points, const Measure& measure) {
  std::vector<float> measures(points.size());
  for (size_t i = 0; i < points.size(); ++i) measures[i] = measure(points[i]);
  const auto ranked = [&](size_t rank) {
    std::nth_element(measures.data(), &measures[rank], measures.data() + measures.size());
    return measures[rank];
  };
  const size_t strays = points.size() / 1000;
  return {ranked(strays), ranked(points.size() - 1 - strays)};
}

// Which of `cells` equal parts of [-1, 1] is nearest.
int cell_of(float coordinate, int cells) {
  const float share = (std::clamp(coordinate, -1.0F, 1.0F) + 1) / 2;
  return std::min(static_cast<int>(share * static_cast<float>(cells)), cells - 1);
}

void stand_in_unit_sphere(std::vector<Point>& points, const Vector& up) {
  Vector centre;
  for (size_t axis = 0; axis < 3; ++axis)
    centre[axis] = range_of(points, [&](const Point& at) { return at.position[axis]; }).middle();
  const float radius = range_of(points, [&](const Point& at) {
                         return std::hypot(at.position[0] - centre[0], at.position[1] - centre[1],
                                           at.position[2] - centre[2]);
                       }).most;
  const Vector back = {0, -up[2], up[1]};
  for (Point& point : points) {
    Vector at;
    // The clamp keeps the farthest strays finite.
    for (size_t axis = 0; axis < 3; ++axis) {
      at[axis] = std::clamp((point.position[axis] - centre[axis]) / (radius > 0 ? radius : 1),
                            -1e6F, 1e6F);
    }
    point.position = {at[0], dot(at, up), dot(at, back)};
  }
}

// Points grow where they have few neighbours, so that they cover their surface.
void set_diameters(std::vector<Point>& points, int side) {
  const int row = side + 2;  // With a border, so that each cell has 26 around it.
  const auto first_around = [&](const Vector& at) {
    return (cell_of(at[0], side) * row + cell_of(at[1], side)) * row + cell_of(at[2], side);
  };
  std::vector<float> counts(row * row * row);
  for (const Point& point : points) ++counts[first_around(point.position) + (row + 1) * row + 1];
  for (Point& point : points) {
    const int first = first_around(point.position);
    float neighbours = 100;  // This bounds the size of a lone point.
    for (int i = 0; i < 27; ++i)
      neighbours += counts[first + (i / 9 * row + i / 3 % 3) * row + i % 3];
    point.diameter = 22 / static_cast<float>(side) / std::sqrt(neighbours);
  }
}

// Points have no normals, so shadows alone show their shape. There is a shadow map for each of many
// lamps, which fill the sky and are brightest and warmest towards the sun.
void bake_light(std::vector<Point>& points, int side, const Vector& sun) {
  constexpr int kLamps = 96;
  constexpr Vector kSkyColour = {0.7F, 0.85F, 1.1F}, kSunColour = {14, 11, 7};
  const float soft_depth = 5 / static_cast<float>(side);
  std::vector<float> nearest;
  std::vector<int> texels(points.size());
  for (Point& point : points) point.colour = kSkyColour;
  for (int lamp = 0; lamp < kLamps; ++lamp) {
    // A golden-angle spiral spreads them evenly, from overhead to somewhat below the horizon.
    const auto turn = static_cast<float>(lamp);
    const Axes axes(turn * 137.5F * kDegree, std::asin(1 - 1.5F * (turn + 0.5F) / kLamps));
    nearest.assign(side * side, -1);
    for (size_t i = 0; i < points.size(); ++i) {
      const Vector& at = points[i].position;
      texels[i] = cell_of(dot(axes.up, at), side) * side + cell_of(dot(axes.right, at), side);
      nearest[texels[i]] = std::max(nearest[texels[i]], dot(axes.back, at));
    }
    const float sunny = std::pow(std::max(dot(axes.back, sun), 0.0F), 8.0F);
    for (size_t i = 0; i < points.size(); ++i) {
      const float behind = nearest[texels[i]] - dot(axes.back, points[i].position);
      const float lit = std::max(1 - behind / soft_depth, 0.0F);
      for (size_t channel = 0; channel < 3; ++channel)
        points[i].colour[channel] += lit * (kSkyColour[channel] + sunny * kSunColour[channel]);
    }
  }
  const float white = range_of(points, [](const Point& point) { return point.colour[0]; }).most;
  for (Point& point : points) {
    for (float& channel : point.colour) channel = std::pow(std::min(channel / white, 1.0F), 0.7F);
  }
}

// It stays outside the sphere, and shifts and zooms its lens until the cloud fills the picture.
Camera fit_camera(const std::vector<Point>& points, const Axes& axes, const View& view) {
  constexpr float kDistance = 4, kFilledShare = 0.86F;
  const auto slopes_along = [&](const Vector& axis) {
    return range_of(points, [&](const Point& point) {
      return dot(axis, point.position) / std::max(kDistance - dot(axes.back, point.position), 1.0F);
    });
  };
  const Range across = slopes_along(axes.right), upward = slopes_along(axes.up);
  const auto width = static_cast<float>(view.width), height = static_cast<float>(view.height);
  const float focal_pixels =
      view.zoom * kFilledShare *
      std::min(width / std::max(across.length(), 0.1F), height / std::max(upward.length(), 0.1F));
  const auto row = [&](const Vector& axis, float shift, float scale) {
    return std::array{scale * (axis[0] + shift * axes.back[0]),
                      scale * (axis[1] + shift * axes.back[1]),
                      scale * (axis[2] + shift * axes.back[2]), -scale * shift * kDistance};
  };
  return {row(axes.right, across.middle(), 2 * focal_pixels / width),
          row(axes.up, upward.middle(), -2 * focal_pixels / height),
          {-axes.back[0], -axes.back[1], -axes.back[2], kDistance},
          focal_pixels};
}

}  // namespace

Camera set_scene(Cloud& cloud, const View& view) {
  std::vector<Point>& points = cloud.points;
  stand_in_unit_sphere(points, view.up);
  // About how many points lie side by side across the sphere, if they cover a surface.
  const auto across = static_cast<int>(std::sqrt(points.size()) / 2);
  set_diameters(points, std::clamp(across / 3, 8, 256));
  const float yaw = view.yaw_degrees * kDegree;
  if (!cloud.has_colours)
    bake_light(points, std::max(across * 2 / 3, 8), Axes(yaw - 50 * kDegree, 40 * kDegree).back);
  return fit_camera(points, Axes(yaw, view.pitch_degrees * kDegree), view);
}
