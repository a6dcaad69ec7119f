// Bounded views of little-endian words. Everything that reads a bundle goes through them, so no
// bytes can lead a reader out of bounds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace hotsort::format {

class Words {
 public:
  Words() = default;
  Words(const void* data, size_t size)
      : data_(static_cast<const unsigned char*>(data)), size_(size) {}

  const unsigned char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * 4; }

  // Zero past the end.
  uint32_t operator[](size_t index) const {
    if (index >= size_) return 0;
    const unsigned char* at = data_ + index * 4;
    return at[0] | at[1] << 8 | at[2] << 16 | uint32_t{at[3]} << 24;
  }
  uint64_t wide(size_t index) const { return (*this)[index] | uint64_t{(*this)[index + 1]} << 32; }

 private:
  const unsigned char* data_ = nullptr;
  size_t size_ = 0;
};

// Reads fields in turn. One that is not all there reads as empty, and spoils the cursor.
class Cursor {
 public:
  explicit Cursor(Words words) : rest_(words) {}

  bool intact() const { return intact_; }
  bool done() const { return rest_.size() == 0; }
  Words rest() const { return rest_; }

  Words take(size_t size) {
    if (size > rest_.size()) return spoil();
    const Words taken(rest_.data(), size);
    rest_ = Words(rest_.data() + size * 4, rest_.size() - size);
    return taken;
  }
  uint32_t word() { return take(1)[0]; }
  // A length in words, then that many.
  Words list() { return take(word()); }
  // A list whose last byte is zero.
  const char* text() {
    const Words words = list();
    if (words.size() > 0 && words.data()[words.bytes() - 1] == 0) {
      return reinterpret_cast<const char*>(words.data());
    }
    spoil();
    return "";
  }

 private:
  Words spoil() {
    intact_ = false;
    return rest_ = Words();
  }

  Words rest_;
  bool intact_ = true;
};

// Why bytes were refused.
struct Fault {
  enum class Kind { kNone, kDamaged, kNewer };
  Kind kind = Kind::kNone;
  const char* cause = "";  // Completes "The bundle is damaged: " or "... needs a newer runtime: ".

  explicit operator bool() const { return kind != Kind::kNone; }
  static Fault damaged(const char* cause) { return {Kind::kDamaged, cause}; }
  static Fault newer(const char* cause) { return {Kind::kNewer, cause}; }
};

}  // namespace hotsort::format
