#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace hotsort::tools {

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
  static Column generate(uint32_t width, size_t size, Function element) {
    Column column(width, std::string(size * width, 0));
    for (size_t i = 0; i < column.size(); ++i) column.set(i, element(i));
    return column;
  }

  size_t size() const { return width == 0 ? 0 : bytes.size() / width; }
  uint64_t operator[](size_t index) const {
    uint64_t element = 0;
    std::memcpy(&element, bytes.data() + index * width, width);
    return element;
  }
  void set(size_t index, uint64_t element) {
    std::memcpy(bytes.data() + index * width, &element, width);
  }
  void push_back(uint64_t element) { bytes.append(reinterpret_cast<const char*>(&element), width); }

  bool operator==(const Column& other) const { return bytes == other.bytes; }
};

// Throws, naming the first element that differs.
void expect_same(const char* what, const Column& got, const Column& wanted);

}  // namespace hotsort::tools
