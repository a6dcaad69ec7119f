#include "tools/operations/segmented/shapes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

// A screen of 1920 x 1080 in tiles of 16 x 16. Their shares of the keys are log-normal, so that of
// 6,000,000 the median has about 350 and the fullest about 30,000.
std::vector<uint64_t> screen_tiles(uint64_t count) {
  constexpr size_t kTiles = 120 * 68;
  constexpr uint32_t kTerms = 12, kSteps = 1 << 16;
  Random random(1);
  std::vector<double> sums = {0};
  while (sums.size() <= kTiles) {
    double normal = -0.5 * kTerms;
    for (uint32_t term = 0; term < kTerms; ++term) normal += 1.0 * random.below(kSteps) / kSteps;
    sums.push_back(sums.back() + std::exp(1.2 * normal));
  }
  std::vector<uint64_t> boundaries(sums.size());
  std::ranges::transform(sums, boundaries.begin(), [&](double sum) {
    return static_cast<uint64_t>(sum / sums.back() * static_cast<double>(count));
  });
  return boundaries;
}

std::vector<uint64_t> cut_by(const std::function<uint64_t(uint64_t at)>& length_at,
                             uint64_t count) {
  std::vector<uint64_t> boundaries = {0};
  while (boundaries.back() < count) {
    boundaries.push_back(std::min(count, boundaries.back() + length_at(boundaries.back())));
  }
  return boundaries;
}

SegmentShape make_lengths(llvm::StringRef name, uint64_t count) {
  Random random(1);
  uint32_t number = 0;
  const auto is_numbered = [&](llvm::StringRef word) {
    llvm::StringRef digits = name;
    return digits.consume_front(word) && !digits.getAsInteger(10, number) && number > 0;
  };
  const auto alike = [&](uint64_t) { return number; };
  const llvm::StringRef before_x = name.split('x').first;
  if (uint32_t rows = 0; !before_x.getAsInteger(10, rows) && rows > 0 &&
                         is_numbered(name.take_front(before_x.size() + 1))) {
    if (uint64_t{rows} * number > UINT32_MAX / 4)
      throw Error("The keys of ", name.str(), " would pass 4 GiB.");
    return {cut_by(alike, uint64_t{rows} * number), number};
  }
  if (is_numbered("len")) return {cut_by(alike, count)};
  if (is_numbered("upto"))
    return {cut_by([&](uint64_t) { return random.below(number + uint64_t{1}); }, count)};
  if (name == "every-scale") {
    return {cut_by(
        [&](uint64_t at) {
          const uint64_t least = uint64_t{1} << at * 20 / count;
          return least + random.below(least);
        },
        count)};
  }
  if (name == "one-long")
    return {cut_by([&](uint64_t at) { return at / 3 == count / 12 ? count / 2 + 3 : 3; }, count)};
  if (name == "screen-tiles") return {screen_tiles(count)};
  throw Error(
      "The segment lengths \"", name.str(),
      "\" are not one of ROWSxLENGTH, lenN, uptoN, every-scale, one-long and screen-tiles.");
}

}  // namespace

SegmentShape make_segment_shape(const std::string& name, uint64_t count) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(name).split(parts, '/');
  SegmentShape shape = make_lengths(parts.front(), count);
  shape.keys = &find_distribution("uniform");
  for (const llvm::StringRef part : llvm::drop_begin(parts)) {
    if (part == "boundaries") {
      shape.row_length = 0;
    } else {
      shape.keys = &find_distribution(part.str());
    }
  }
  return shape;
}

}  // namespace hotsort::tools
