// A sort with its data on the host: what `hotsort sort`, `hotsort check` and the tests run.
#pragma once

#include "tools/harness/runner.h"

namespace hotsort::tools {

// The live elements alone; in slab order, whole slabs.
struct SortResult {
  Column keys;
  Column values;
};

struct SortCase {
  uint32_t key_type = HOTSORT_KEY_U32;
  Column keys;         // Or records.
  Column values;       // None for keys alone, for records, or for an argsort.
  uint32_t flags = 0;  // HOTSORT_SORT_*, but for the count on the device.
  uint32_t low_bit = 0;
  uint32_t high_bit = 0;
  uint32_t value_bits = 0;
  bool keys_in_place = false;
  bool values_in_place = false;
  std::optional<uint32_t> device_count;  // The number of keys is then the capacity.
  uint32_t typical_count = 0;
  uint32_t options = 0;  // As ElementType has them.

  bool has(uint32_t flag) const { return (flags & flag) != 0; }
  uint32_t value_bytes() const { return has(HOTSORT_SORT_ARGSORT) ? 4 : values.width; }
  size_t live_count() const { return std::min<size_t>(keys.size(), device_count.value_or(~0U)); }
  ElementType type() const {
    return {runtime::find_key_type(key_type), options & HOTSORT_SORTER_RECORDS ? 4 : value_bytes(),
            options};
  }

  // All but its memory.
  HotSortSort request() const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  // For an operation that sorts parts of it: arrays of `room` elements, with those parts writable.
  std::vector<Array> arrays_with(Array scratch, uint64_t room,
                                 const std::vector<Span>& parts) const;
  static Call call(const ReadySorter& sorter, std::span<const SortCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  static SortResult result(const Placed& placed);
  void verify(const Placed& placed) const;
};

using SortRun = Run<SortCase>;
inline void check_sorts(const Gpu& gpu, const ReadySorter& sorter,
                        const std::vector<SortCase>& cases) {
  check_cases(gpu, sorter, cases);
}
// Between guards.
SortResult run_sort(const Gpu& gpu, const ReadySorter& sorter, SortCase job);

// With the arrays that have its members' names.
HotSortSort with_memory(HotSortSort sort, const Placed& placed);

// The whole outputs of `sort`, in which the elements that it did not reach are as they went in. In
// an argsort their values are their positions, which start again after each `period`.
SortResult read_whole(const Placed& placed, const HotSortSort& sort, uint64_t period);

// Throws, naming the first element that differs.
void expect_same(const SortResult& got, const SortResult& wanted);

}  // namespace hotsort::tools
