#include "gen/support/progress.h"

#include <llvm/Support/Process.h>

#include <cstdio>

#include "gen/support/error.h"

namespace hotsort {

Progress::Progress(std::string activity, size_t total)
    : activity_(std::move(activity)), total_(total) {}

void Progress::advance(const std::string& item) {
  if (!llvm::sys::Process::StandardErrIsDisplayed()) return;
  const std::lock_guard lock(mutex_);
  const std::string count = total_ > 1 ? concat(" ", ++begun_, "/", total_) : "";
  const std::string line = concat(activity_, count, ": ", item);
  std::fprintf(stderr, "\r%.79s\033[K", line.c_str());
  shown_ = true;
}

void Progress::clear() {
  const std::lock_guard lock(mutex_);
  if (shown_) std::fputs("\r\033[K", stderr);
  shown_ = false;
}

}  // namespace hotsort
