// Any bytes as the PLY or OBJ file of examples/splats.
#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "examples/splats/cloud.h"
#include "tests/support/require.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using hotsort::test::require;
  const Cloud cloud = parse_cloud({reinterpret_cast<const char*>(data), size});
  require(!cloud.points.empty() && cloud.points.size() < size, "Points come from the file.");
  for (const Point& point : cloud.points) {
    for (const float place : point.position) require(std::isfinite(place), "A point is finite.");
    for (const float share : {point.colour[0], point.colour[1], point.colour[2], point.opacity}) {
      require(share >= 0 && share <= 1, "Colours and opacity are from 0 to 1.");
    }
  }
  return 0;
} catch (const std::runtime_error&) {
  return 0;
}
