#include "tools/harness/array.h"

#include <algorithm>

#include "gen/support/parallel.h"

namespace hotsort::tools {

Array Array::input(std::string name, uint32_t width, std::string_view bytes) {
  Array array{std::move(name), Role::kInput, width, width == 0 ? 0 : bytes.size() / width};
  array.filled_count = array.count;
  array.fill = [bytes](uint64_t offset, std::span<char> piece) {
    bytes.copy(piece.data(), piece.size(), offset);
  };
  return array;
}

Array Array::generated(std::string name, uint32_t width, uint64_t count, ElementAt element_at) {
  Array array{std::move(name), Role::kInput, width, count};
  array.filled_count = count;
  array.fill = [width, element_at = std::move(element_at)](uint64_t offset, std::span<char> piece) {
    constexpr uint64_t kShareBytes = 1 << 18;
    parallel_for((piece.size() + kShareBytes - 1) / kShareBytes, 0, [&](size_t share) {
      const uint64_t end = std::min<uint64_t>(piece.size(), (share + 1) * kShareBytes);
      uint64_t index = (offset + share * kShareBytes) / width;
      for (uint64_t at = share * kShareBytes; at < end; at += width) {
        store_element(&piece[at], width, element_at(index++));
      }
    });
  };
  return array;
}

Array Array::word(std::string name, std::optional<uint32_t> value) {
  return generated(std::move(name), 4, value ? 1 : 0,
                   [word = value.value_or(0)](uint64_t) { return word; });
}

Array Array::output(std::string name, uint32_t width, uint64_t count, bool in_place) {
  Array array{std::move(name), in_place ? Role::kInPlace : Role::kOutput, width, count};
  array.written = {{0, count}};
  return array;
}

Array Array::scratch(uint64_t bytes) {
  Array array{"scratch", Role::kScratch, 1, bytes, HOTSORT_SCRATCH_ALIGNMENT};
  array.written = {{0, bytes}};
  return array;
}

}  // namespace hotsort::tools
