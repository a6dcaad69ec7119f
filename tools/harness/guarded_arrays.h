#pragma once

#include <optional>

#include "tools/harness/buffer.h"

namespace hotsort::tools {

// Arrays in one device buffer, each with no more than the alignment that it asks for, and with
// noise between them. After a run, any byte that should not have changed is found.
class GuardedArrays {
 public:
  using Id = size_t;

  explicit GuardedArrays(const Gpu& gpu) : gpu_(gpu) {}

  // Before allocate(). An array begins with `contents`, and has noise up to `bytes`.
  Id add(std::string name, uint64_t bytes, uint32_t alignment, std::string_view contents = {});
  void allocate();
  HotSortMemory memory(Id id) const;

  // What the next upload() gives the start of the array.
  void set(Id id, std::string_view contents);
  // Lets the next run change `bytes` of the array from `offset` on. upload() forgets all of these.
  void allow(Id id, uint64_t bytes, uint64_t offset = 0);
  void allow_all(Id id) { allow(id, arrays_[id].bytes); }

  void upload();
  // Throws if anything changed that was not allowed to.
  void download();
  std::string_view downloaded(Id id) const;

 private:
  struct Entry {
    std::string name;
    uint64_t offset;
    uint64_t bytes;
  };
  void grow(uint64_t bytes);
  [[noreturn]] void report_change(uint64_t offset) const;

  const Gpu& gpu_;
  std::vector<Entry> arrays_;
  std::vector<std::pair<uint64_t, uint64_t>> allowed_;  // Begin and end.
  std::string before_;
  std::string after_;
  std::optional<Buffer> buffer_;
  std::optional<Staging> staging_;
};

}  // namespace hotsort::tools
