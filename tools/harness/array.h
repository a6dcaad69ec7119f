#pragma once

#include <optional>

#include "tools/harness/buffer.h"
#include "tools/harness/column.h"

namespace hotsort::tools {

// Elements of an array.
struct Span {
  uint64_t begin;
  uint64_t size;

  uint64_t end() const { return begin + size; }
};

using ElementAt = std::function<uint64_t(uint64_t index)>;

// Describes an array that some work needs on the device. It holds none of the elements.
struct Array {
  enum class Role {
    kInput,
    kOutput,
    kInPlace,  // An output in the memory of the input that is listed just before it.
    kScratch
  };

  std::string name;
  Role role;
  uint32_t width;  // Of an element, in bytes.
  uint64_t count;
  uint32_t alignment = width;  // Between guards, it gets no more.
  uint64_t filled_count = 0;   // So many elements come from `fill`. The rest may be anything.
  Staging::Visitor fill;
  std::vector<Span> written;  // All that the work may change.

  uint64_t bytes() const { return count * width; }

  // `bytes` must last until the upload.
  static Array input(std::string name, uint32_t width, std::string_view bytes);
  // `element_at` is called from many threads, a piece at a time.
  static Array generated(std::string name, uint32_t width, uint64_t count, ElementAt element_at);
  // One 32-bit word, or an empty array.
  static Array word(std::string name, std::optional<uint32_t> value);
  static Array output(std::string name, uint32_t width, uint64_t count, bool in_place = false);
  static Array scratch(uint64_t bytes);
};

template <class Element>
std::string_view bytes_of(const std::vector<Element>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)};
}

}  // namespace hotsort::tools
