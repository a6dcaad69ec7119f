// A run table with its keys on the host.
#pragma once

#include "tools/harness/random.h"
#include "tools/harness/runner.h"

namespace hotsort::tools {

struct RunTableCase {
  Column keys;
  HotSortRunTable options = sized<HotSortRunTable>();  // Its field and its tests.
  std::optional<uint32_t> device_count;                // The number of keys is then the capacity.

  size_t live_count() const { return std::min<size_t>(keys.size(), device_count.value_or(~0U)); }
  uint64_t field_of(uint64_t key) const;
  uint64_t table_bytes() const {
    return sizeof(HotSortRun) << (options.high_bit - options.low_bit);
  }

  // All but its memory.
  HotSortRunTable request() const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  static Call call(const ReadySorter& sorter, std::span<const RunTableCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  static Column result(const Placed& placed) { return placed.read("table"); }
  void verify(const Placed& placed) const;
};

// A table is its words, four to a row.
Column reference_run_table(const RunTableCase& job);

// Grouped keys, though not sorted, with any field and tests.
RunTableCase random_run_table_case(Random& random, uint32_t key_bits, size_t count);

}  // namespace hotsort::tools
