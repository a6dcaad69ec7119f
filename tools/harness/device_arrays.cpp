#include "tools/harness/device_arrays.h"

#include <algorithm>

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

constexpr uint64_t kGuardBytes = 256;

}  // namespace

void DeviceArrays::lay_out(std::vector<Array> arrays) {
  arrays_ = std::move(arrays);
  for (Array& array : arrays_) {
    std::erase_if(array.written, [&](const Span& span) { return span.size * array.width == 0; });
    std::sort(array.written.begin(), array.written.end(),
              [](const Span& left, const Span& right) { return left.begin < right.begin; });
  }
  if (guards_ == Guards::kOn) return lay_out_guarded();
  buffers_.resize(arrays_.size());
  uint64_t largest = 0;
  for (size_t i = 0; i < arrays_.size(); ++i) {
    // Kernels reach 16-bit elements through whole words, and a refill copies four words at a time.
    const uint64_t bytes = (arrays_[i].bytes() + 15) / 16 * 16;
    if (owner(i) == i && (!buffers_[i] || buffers_[i]->bytes() != bytes))
      buffers_[i].emplace(gpu_, bytes);
    largest = std::max(largest, bytes);
  }
  if (!staging_) staging_.emplace(gpu_, largest);
}

void DeviceArrays::lay_out_guarded() {
  if (staging_) return;
  uint64_t end = 0;
  for (size_t i = 0; i < arrays_.size(); ++i) {
    const uint64_t next = (end / kGuardBytes + 2) * kGuardBytes + arrays_[i].alignment;
    offsets_.push_back(owner(i) == i ? next : offsets_.back());
    end = offsets_.back() + arrays_[i].bytes() + kGuardBytes;
  }
  before_ = Column::generate(8, (end + 7) / 8, scramble).bytes;
  buffers_.emplace_back(std::in_place, gpu_, before_.size());
  staging_.emplace(gpu_, before_.size());
}

HotSortMemory DeviceArrays::memory(size_t index) const {
  const bool guarded = guards_ == Guards::kOn;
  return {buffers_[guarded ? 0 : owner(index)]->handle(), guarded ? offsets_[index] : 0,
          arrays_[index].bytes()};
}

void DeviceArrays::upload() {
  for (size_t i = 0; i < arrays_.size(); ++i) {
    const uint64_t bytes = arrays_[i].filled_count * arrays_[i].width;
    if (bytes == 0) continue;
    if (guards_ == Guards::kOn) {
      arrays_[i].fill(0, {&before_[offsets_[i]], bytes});
    } else {
      staging_->upload({memory(i).buffer, 0, bytes}, arrays_[i].fill);
    }
  }
  if (guards_ == Guards::kOn) staging_->upload(buffers_[0]->whole(), before_);
}

void DeviceArrays::fill_scratch(char byte) {
  for (size_t i = 0; i < arrays_.size(); ++i) {
    if (arrays_[i].role == Array::Role::kScratch)
      std::fill_n(&before_[offsets_.at(i)], arrays_[i].bytes(), byte);
  }
}

void DeviceArrays::spoil_outputs() const {
  gpu_.run([&](VkCommandBuffer commands) {
    for (size_t i = 0; i < arrays_.size(); ++i) {
      if (arrays_[i].role == Array::Role::kOutput)
        vkCmdFillBuffer(commands, memory(i).buffer, 0, VK_WHOLE_SIZE, 0xDEADBEEF);
    }
  });
}

void DeviceArrays::free_scratch() {
  for (size_t i = 0; i < arrays_.size(); ++i) {
    if (arrays_[i].role == Array::Role::kScratch) buffers_.at(i).reset();
  }
}

void DeviceArrays::check_guards() {
  if (guards_ == Guards::kOff) return;
  after_ = staging_->download(buffers_[0]->whole());
  uint64_t at = 0;
  const auto expect_unchanged_until = [&](uint64_t end) {
    if (at >= end || std::memcmp(&before_[at], &after_[at], end - at) == 0) return;
    while (before_[at] == after_[at]) ++at;
    report_change(at);
  };
  for (size_t i = 0; i < arrays_.size(); ++i) {
    const Array& array = arrays_[i];
    for (const Span& span : array.written) {
      expect_unchanged_until(offsets_[i] + span.begin * array.width);
      at = std::max(at, offsets_[i] + span.end() * array.width);
    }
    if (array.role == Array::Role::kScratch)
      after_.copy(&before_[offsets_[i]], array.bytes(), offsets_[i]);
  }
  expect_unchanged_until(before_.size());
}

void DeviceArrays::report_change(uint64_t offset) const {
  size_t nearest = 0;
  for (size_t i = 0; i < arrays_.size(); ++i) {
    if (offsets_[i] <= offset + kGuardBytes) nearest = owner(i);
  }
  throw Error("Byte ", static_cast<int64_t>(offset - offsets_[nearest]), " of ",
              arrays_[nearest].name, ", which has ", arrays_[nearest].bytes(),
              " bytes, was written but should not have been.");
}

// Offsets count from the span's first byte.
void DeviceArrays::visit(size_t index, Span span,
                         const std::function<void(uint64_t, std::string_view)>& visitor) const {
  HotSortMemory part = memory(index);
  part.offset += span.begin * arrays_[index].width;
  part.bytes = span.size * arrays_[index].width;
  if (guards_ == Guards::kOn)
    return visitor(0, std::string_view(after_).substr(part.offset, part.bytes));
  staging_->download(part, [&](uint64_t offset, std::span<char> piece) {
    visitor(offset, {piece.data(), piece.size()});
  });
}

Column DeviceArrays::read(size_t index, Span span) const {
  Column column(arrays_[index].width, "");
  column.bytes.reserve(span.size * column.width);
  visit(index, span, [&](uint64_t /*offset*/, std::string_view piece) { column.bytes += piece; });
  return column;
}

Column DeviceArrays::read_written(size_t index, Column rest) const {
  const std::vector<Span>& spans = arrays_[index].written;
  const uint64_t width = rest.width = arrays_[index].width;
  uint64_t count = 0;
  for (const Span& span : spans) count = std::max(count, span.end());
  rest.bytes.resize(std::max<uint64_t>(rest.bytes.size(), count * width));
  auto span = spans.begin();
  visit(index, {0, count}, [&](uint64_t offset, std::string_view piece) {
    const uint64_t piece_end = offset + piece.size();
    for (; span != spans.end(); ++span) {
      const uint64_t begin = std::max(span->begin * width, offset);
      const uint64_t end = std::min(span->end() * width, piece_end);
      if (begin < end) piece.copy(&rest.bytes[begin], end - begin, begin - offset);
      if (span->end() * width > piece_end) break;
    }
  });
  return rest;
}

}  // namespace hotsort::tools
