#pragma once

#include <cstddef>
#include <mutex>
#include <string>

namespace hotsort {

// A one-line counter on standard error, shown only on a terminal. Threads may share it.
class Progress {
 public:
  // With a `total` below 2 it shows no count.
  Progress(std::string activity, size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // Counts one more item as begun.
  void advance(const std::string& item);
  // Makes room for other output; the next advance() draws the line again.
  void clear();

 private:
  std::mutex mutex_;
  std::string activity_;
  size_t total_;
  size_t begun_ = 0;
  bool shown_ = false;
};

}  // namespace hotsort
