// The frames suite: pairs as renderers sort them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "tools/harness/npy.h"
#include "tools/harness/random.h"
#include "tools/operations/sort/suites.h"

namespace hotsort::tools {
namespace {

constexpr uint64_t kFrameSizes[] = {300'000, 1'000'000, 2'500'000, 6'000'000};
constexpr uint64_t kFrameCapacity = 6'000'000;

// A case takes the first of them.
struct FrameKeys {
  ElementAt at;
  uint64_t count;
  std::string path;  // Of the file that they come from, if any.
};

float as_float(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

// From the nearest depth to the farthest, in 65,536 even steps.
ElementAt quantized(const FrameKeys& depths) {
  double nearest = HUGE_VAL;
  double farthest = -HUGE_VAL;
  for (uint64_t i = 0; i < depths.count; ++i) {
    const double depth = as_float(depths.at(i));
    if (!std::isfinite(depth)) throw Error(depths.path, ": depth ", i, " is not finite.");
    nearest = std::min(nearest, depth);
    farthest = std::max(farthest, depth);
  }
  const double scale = farthest > nearest ? 65535 / (farthest - nearest) : 0;
  return [=](uint64_t i) { return std::lround((as_float(depths.at(i)) - nearest) * scale); };
}

// The cell of a 128^3 grid, x + 128 y + 128^2 z, from the top 7 bits of each axis of a Morton code.
ElementAt grid_cells(const FrameKeys& codes) {
  return [=](uint64_t i) {
    const uint64_t code = codes.at(i) >> 9;
    uint64_t cell = 0;
    for (uint32_t bit = 0; bit < 21; ++bit) cell |= (code >> bit & 1) << (bit % 3 * 7 + bit / 3);
    return cell;
  };
}

// By the Box-Muller transform.
uint64_t normal_float(uint64_t index) {
  Random random(index);
  const double radius = std::sqrt(-2 * std::log(1 - random.fraction()));
  return std::bit_cast<uint32_t>(
      static_cast<float>(radius * std::cos(2 * std::numbers::pi * random.fraction())));
}

struct FrameShape {
  std::string_view name;
  const char* type;
  uint32_t bits;  // The range to sort; 0 means the whole key.
  // A list of splats that culling has filled: descending, in place, and counted on the device.
  bool culled;
  // Without a file, its keys are made from those of another shape, if these are set.
  std::string_view source = {};
  ElementAt (*derive)(const FrameKeys& source) = nullptr;
};

constexpr FrameShape kFrameShapes[] = {{"depth", "f32+u32", 0, true},
                                       {"depth16", "u32+u32", 16, true, "depth", quantized},
                                       {"tile-depth", "u64+u32", 45, false},
                                       {"morton", "u32+u32", 30, false},
                                       {"cells", "u32+u32", 21, false, "morton", grid_cells},
                                       {"normal", "f32+u32", 0, false}};

const FrameShape& find_shape(std::string_view name) {
  std::vector<std::string_view> known;
  for (const FrameShape& shape : kFrameShapes) {
    if (shape.name == name) return shape;
    known.push_back(shape.name);
  }
  throw Error("The frames suite has no shape \"", name, "\", only ", join(known), ".");
}

using FrameFiles = std::map<std::string_view, FrameKeys>;

FrameFiles read_frame_files(const std::vector<std::string>& entries) {
  FrameFiles files;
  for (const std::string& entry : entries) {
    const size_t colon = entry.find(':');
    if (colon == std::string::npos)
      throw Error("--frame-keys takes SHAPE:FILE.npy, not \"", entry, "\".");
    const FrameShape& shape = find_shape(entry.substr(0, colon));
    const std::string path = entry.substr(colon + 1);
    const auto file = std::make_shared<const NpyArray>(read_npy(path));
    const runtime::KeyType& wanted = *ElementType::parse(shape.type).key;
    if (key_type_of(path, *file).id != wanted.id) {
      throw Error(path, " holds ", file->type_name(), ", but the shape ", shape.name, " takes ",
                  numpy_name(wanted), ".");
    }
    files[shape.name] = {[file](uint64_t i) { return file->elements[i]; }, file->elements.size(),
                         path};
  }
  return files;
}

FrameKeys frame_keys(const FrameShape& shape, const FrameFiles& files, uint64_t count) {
  if (files.contains(shape.name)) return files.at(shape.name);
  if (shape.derive != nullptr) {
    const FrameKeys source = frame_keys(find_shape(shape.source), files, count);
    return {shape.derive(source), source.count, source.path};
  }
  if (shape.name == "normal") return {normal_float, count};
  const Distribution& distribution = find_distribution(shape.name);
  const uint32_t bits = ElementType::parse(shape.type).key->bits;
  return {[=](uint64_t i) { return distribution.key({i, count, bits}); }, count};
}

}  // namespace

std::vector<NamedLoad> frame_sorts(const BenchFilters& filters) {
  if (!filters.types.empty() || !filters.keys_file.empty() || filters.request.flags != 0 ||
      filters.arrays != 1) {
    throw Error(
        "The frames suite has its own types and orders, and one array a call; its files go "
        "in --frame-keys.");
  }
  std::vector<uint64_t> sizes = filters.sizes;
  if (sizes.empty()) sizes.assign(std::begin(kFrameSizes), std::end(kFrameSizes));
  const uint64_t largest = *std::max_element(sizes.begin(), sizes.end());
  std::vector<FrameShape> shapes;
  shapes.reserve(std::size(kFrameShapes));
  for (const std::string& name : filters.distributions) shapes.push_back(find_shape(name));
  if (shapes.empty()) shapes.assign(std::begin(kFrameShapes), std::end(kFrameShapes));
  const FrameFiles files = read_frame_files(filters.frame_keys);

  std::vector<NamedLoad> loads;
  for (const FrameShape& shape : shapes) {
    const FrameKeys keys = frame_keys(shape, files, largest);
    if (keys.count < largest)
      throw Error(keys.path, " has ", keys.count, " keys, but the suite needs ", largest, ".");
    SortLoad load{ElementType::parse(shape.type), filters.request, 0, keys.at, filters.capacity};
    load.order.flags = (shape.culled ? HOTSORT_SORT_DESCENDING : 0) |
                       (shape.bits != 0 ? HOTSORT_SORT_BIT_RANGE : 0);
    load.order.high_bit = shape.bits;
    load.in_place = shape.culled || filters.in_place;
    if (shape.culled && load.capacity == 0)
      load.capacity = static_cast<uint32_t>(std::max(kFrameCapacity, largest));
    for (const uint64_t size : sizes) {
      load.live = size;
      loads.push_back({concat("frames/", shape.name, keys.path.empty() ? "" : "/file"), load});
    }
  }
  return loads;
}

}  // namespace hotsort::tools
