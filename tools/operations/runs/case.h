// A run table with its keys on the host.
#pragma once

#include <optional>

#include "tools/harness/column.h"
#include "tools/harness/random.h"
#include "tools/harness/sorter_source.h"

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
  std::string describe() const;
};

// A table is its words, four to a row.
Column reference_run_table(const RunTableCase& job);

// Runs the jobs in one call. Throws if anything was written but the tables and the scratch.
std::vector<Column> run_tables(const Gpu& gpu, const ReadySorter& sorter,
                               const std::vector<RunTableCase>& jobs);

// Grouped keys, though not sorted, with any field and tests.
RunTableCase random_run_table_case(Random& random, uint32_t key_bits, size_t count);

}  // namespace hotsort::tools
