#include "tools/harness/guarded_arrays.h"

#include <algorithm>

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

constexpr uint64_t kGuardBytes = 256;

}  // namespace

void GuardedArrays::grow(uint64_t bytes) {
  uint64_t at = before_.size();
  before_.resize((bytes + 7) / 8 * 8);
  for (; at < before_.size(); at += 8) {
    const uint64_t noise = scramble(at);
    std::memcpy(&before_[at], &noise, 8);
  }
}

GuardedArrays::Id GuardedArrays::add(std::string name, uint64_t bytes, uint32_t alignment,
                                     std::string_view contents) {
  const uint64_t offset = (before_.size() / kGuardBytes + 2) * kGuardBytes + alignment;
  grow(offset + bytes + kGuardBytes);
  arrays_.push_back({std::move(name), offset, bytes});
  set(arrays_.size() - 1, contents);
  return arrays_.size() - 1;
}

void GuardedArrays::allocate() {
  buffer_.emplace(gpu_, before_.size());
  staging_.emplace(gpu_, before_.size());
}

HotSortMemory GuardedArrays::memory(Id id) const {
  return {buffer_->handle(), arrays_[id].offset, arrays_[id].bytes};
}

void GuardedArrays::set(Id id, std::string_view contents) {
  contents.copy(&before_[arrays_[id].offset], arrays_[id].bytes);
}

void GuardedArrays::allow(Id id, uint64_t bytes, uint64_t offset) {
  const uint64_t begin = arrays_[id].offset + offset;
  allowed_.emplace_back(begin, begin + bytes);
}

void GuardedArrays::upload() {
  staging_->upload(buffer_->whole(), before_);
  allowed_.clear();
}

void GuardedArrays::download() {
  after_ = staging_->download(buffer_->whole());
  allowed_.emplace_back(before_.size(), before_.size());
  std::sort(allowed_.begin(), allowed_.end());
  uint64_t at = 0;
  for (const auto& [begin, end] : allowed_) {
    if (at < begin && std::memcmp(&before_[at], &after_[at], begin - at) != 0) {
      while (before_[at] == after_[at]) ++at;
      report_change(at);
    }
    at = std::max(at, end);
  }
}

std::string_view GuardedArrays::downloaded(Id id) const {
  return std::string_view(after_).substr(arrays_[id].offset, arrays_[id].bytes);
}

void GuardedArrays::report_change(uint64_t offset) const {
  const Entry* nearest = &arrays_.front();
  for (const Entry& array : arrays_) {
    if (array.offset <= offset + kGuardBytes) nearest = &array;
  }
  throw Error("Byte ", static_cast<int64_t>(offset - nearest->offset), " of ", nearest->name,
              ", which has ", nearest->bytes, " bytes, was written but should not have been.");
}

}  // namespace hotsort::tools
