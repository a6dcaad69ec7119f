#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotsort::gen {

// The mirror of format::Cursor.
class WordWriter {
 public:
  WordWriter& word(uint32_t value) {
    words_.push_back(value);
    return *this;
  }
  WordWriter& wide(uint64_t value) {
    return word(static_cast<uint32_t>(value)).word(static_cast<uint32_t>(value >> 32));
  }
  WordWriter& append(const std::vector<uint32_t>& words) {
    words_.insert(words_.end(), words.begin(), words.end());
    return *this;
  }
  WordWriter& list(const std::vector<uint32_t>& words) {
    return word(static_cast<uint32_t>(words.size())).append(words);
  }
  WordWriter& text(const std::string& text) {
    std::vector<uint32_t> packed(text.size() / 4 + 1);
    for (size_t i = 0; i < text.size(); ++i) {
      packed[i / 4] |= uint32_t{static_cast<unsigned char>(text[i])} << i % 4 * 8;
    }
    return list(packed);
  }

  const std::vector<uint32_t>& words() const { return words_; }
  std::string bytes() const {
    std::string bytes(words_.size() * 4, 0);
    for (size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = static_cast<char>(words_[i / 4] >> i % 4 * 8);
    return bytes;
  }

 private:
  std::vector<uint32_t> words_;
};

}  // namespace hotsort::gen
