#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace hotsort::tools {

// The common widths have lines of their own, since a copy of a constant size is one instruction.
inline uint64_t load_element(const char* at, uint32_t width) {
  uint64_t element = 0;
  if (width == 4) {
    std::memcpy(&element, at, 4);
  } else if (width == 8) {
    std::memcpy(&element, at, 8);
  } else {
    std::memcpy(&element, at, width);
  }
  return element;
}
inline void store_element(char* at, uint32_t width, uint64_t element) {
  if (width == 4) {
    std::memcpy(at, &element, 4);
  } else if (width == 8) {
    std::memcpy(at, &element, 8);
  } else {
    std::memcpy(at, &element, width);
  }
}

// Packed little-endian elements of 1 to 8 bytes, as the device sees them. A width of 0 means none.
struct Column {
  uint32_t width = 0;
  std::string bytes;

  Column() = default;
  Column(uint32_t width, std::string bytes) : width(width), bytes(std::move(bytes)) {}
  Column(uint32_t width, const std::vector<uint64_t>& elements) : width(width) {
    for (const uint64_t element : elements) push_back(element);
  }
  // element(0), element(1) and so on.
  template <class Function>
  static Column generate(uint32_t width, size_t size, const Function& element) {
    Column column(width, std::string(size * width, 0));
    for (size_t i = 0; i < column.size(); ++i) column.set(i, element(i));
    return column;
  }

  size_t size() const { return width == 0 ? 0 : bytes.size() / width; }
  uint64_t operator[](size_t index) const { return load_element(&bytes[index * width], width); }
  void set(size_t index, uint64_t element) { store_element(&bytes[index * width], width, element); }
  void push_back(uint64_t element) { bytes.append(reinterpret_cast<const char*>(&element), width); }

  bool operator==(const Column& other) const { return bytes == other.bytes; }
};

// Rows of `from` bytes as rows of `to`: cut short, or filled with zeros.
std::string with_row_bytes(std::string bytes, uint64_t from, uint64_t to);
// The same for elements.
Column with_width(Column column, uint32_t width);

// Throws, naming the first element that differs.
void expect_same(const char* what, const Column& got, const Column& wanted);

}  // namespace hotsort::tools
