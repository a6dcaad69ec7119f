#pragma once

#include "tools/harness/array.h"

namespace hotsort::tools {

enum class Guards {
  // Each array has a buffer of its own, and the host keeps no copy.
  kOff,
  // The arrays share a buffer, with no more than the alignment that they ask for. All that is not
  // input is noise, and any byte that should not have changed is found.
  kOn
};

// Arrays in device memory, known by their places in the list.
class DeviceArrays {
 public:
  DeviceArrays(const Gpu& gpu, Guards guards) : gpu_(gpu), guards_(guards) {}

  // A later call describes the same arrays anew, and they keep their memory. Only without guards
  // may a size change, and that array then loses its contents.
  void lay_out(std::vector<Array> arrays);
  const std::vector<Array>& arrays() const { return arrays_; }
  HotSortMemory memory(size_t index) const;

  // The inputs. With guards also the noise, and the scratch as check_guards() last found it.
  void upload();
  // With guards: what the next upload() puts in all scratch.
  void fill_scratch(char byte);
  // Without guards: overwrites the outputs that are not in place, lest an old result pass for new.
  void spoil_outputs() const;
  // Without guards: frees the scratch.
  void free_scratch();

  // Call it between the work and the reads. Throws if anything changed that was not allowed to.
  void check_guards();
  Column read(size_t index, Span span) const;
  Column read(size_t index) const { return read(index, {0, arrays_[index].count}); }
  // `rest`, with the elements that the work may write in their places. It grows to hold the last.
  Column read_written(size_t index, Column rest = {}) const;

 private:
  size_t owner(size_t index) const {
    return index - (arrays_[index].role == Array::Role::kInPlace);
  }
  void lay_out_guarded();
  void visit(size_t index, Span span,
             const std::function<void(uint64_t, std::string_view)>& visitor) const;
  [[noreturn]] void report_change(uint64_t offset) const;

  const Gpu& gpu_;
  Guards guards_;
  std::vector<Array> arrays_;
  std::vector<std::optional<Buffer>> buffers_;  // One for each array, or with guards one for all.
  std::optional<Staging> staging_;

  // With guards: where each array lies, and the whole buffer on both sides of the work.
  std::vector<uint64_t> offsets_;
  std::string before_;
  std::string after_;
};

}  // namespace hotsort::tools
