#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace hotsort {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

template <class Items>
std::string join(const Items& items, const char* separator = ", ") {
  std::string joined;
  bool first = true;
  for (const auto& item : items) {
    joined += concat(first ? "" : separator, item);
    first = false;
  }
  return joined;
}

// A sentence for the user. The programs catch it in main; the runtime never sees one.
class Error : public std::runtime_error {
 public:
  template <class... Parts>
  explicit Error(const Parts&... parts) : std::runtime_error(concat(parts...)) {}
};

}  // namespace hotsort
