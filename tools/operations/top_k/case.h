// One top-k problem on the host, and its right result.
#pragma once

#include "tools/harness/runner.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {

// An output that was left out is empty.
struct TopKResult {
  Column keys;
  Column indices;
};

// The sorter's operation chooses between buffers and images.
struct TopKCase {
  uint32_t key_type = HOTSORT_KEY_F32;
  Column keys;  // From the first row's start to the last row's end.
  uint32_t row_count = 0;
  uint32_t row_length = 0;
  uint32_t k = 0;
  uint32_t flags = 0;  // HOTSORT_TOP_K_*, but for those that `lengths` and `begins` imply.
  uint32_t row_stride = 0;
  std::optional<Column> lengths;
  std::optional<Column> begins;
  uint32_t skipped_keys = 1;  // Between guards, keys begin so far past a multiple of 256 bytes.
  std::optional<TopKResult> wanted;  // The reference, if it was computed ahead.
  uint32_t options = 0;              // Of the sorter, as in ElementType.

  const runtime::KeyType& type() const { return *runtime::find_key_type(key_type); }
  bool has(uint32_t flag) const { return (flags & flag) != 0; }
  size_t row_start(size_t row) const { return row * (row_stride != 0 ? row_stride : row_length); }
  uint32_t live_length(size_t row) const;
  // At most the live length.
  uint32_t live_begin(size_t row) const;
  // Maps keys to numbers of which the best is the least.
  KeyRank best_first() const;
  // Without its memory.
  HotSortTopK request() const;
  // Throws if the runtime refuses the request.
  uint64_t scratch_bytes(const ReadySorter& sorter) const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  static Call call(const ReadySorter& sorter, std::span<const TopKCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  TopKResult result(const Placed& placed) const;
  void verify(const Placed& placed) const;
};

using TopKRun = Run<TopKCase>;

TopKResult read_top_k(const Placed& placed, uint32_t k);

// Computed plainly on the CPU.
TopKResult reference_top_k(const TopKCase& job);

// Throws, naming the first element that differs.
void expect_same(const TopKResult& got, const TopKResult& wanted);

}  // namespace hotsort::tools
