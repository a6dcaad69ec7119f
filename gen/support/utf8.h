#pragma once

#include <string>

namespace hotsort {

// The offset of the first byte that is not valid UTF-8, or else the size.
size_t valid_utf8_bytes(const std::string& text);

}  // namespace hotsort
