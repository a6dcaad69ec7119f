#include "tools/harness/axis.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::tools {
namespace {

// `elements` holds one matrix of `height` by `width` after another.
void transpose_each(Column& elements, uint64_t height, uint64_t width) {
  if (height <= 1 || width <= 1) return;
  elements = Column::generate(elements.width, elements.size(), [&](uint64_t index) {
    const uint64_t within = index % (height * width);
    return elements[index - within + within % height * width + within / height];
  });
}

}  // namespace

Axis::Axis(const std::string& name, const NpyArray& array, int64_t number) {
  const int64_t count = std::ssize(array.shape);
  if (count == 0) throw Error(name, " holds a single number, but must have an axis.");
  index_ = number < 0 ? number + count : number;
  if (index_ < 0 || index_ >= count) {
    throw Error("--axis=", number, " is out of range: ", name, " has shape ", array.shape_name(),
                ".");
  }
  for (int64_t later = index_ + 1; later < count; ++later) stride_ *= array.shape[later];
}

void Axis::move_last(NpyArray& array) const {
  transpose_each(array.elements, array.shape[index_], stride_);
  std::rotate(array.shape.begin() + index_, array.shape.begin() + index_ + 1, array.shape.end());
}

void Axis::move_back(NpyArray& array) const {
  transpose_each(array.elements, stride_, array.shape.back());
  std::rotate(array.shape.begin() + index_, array.shape.end() - 1, array.shape.end());
}

}  // namespace hotsort::tools
