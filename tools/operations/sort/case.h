// A sort with its data on the host: what `hotsort sort`, `hotsort check` and the tests run.
#pragma once

#include <optional>

#include "tools/harness/column.h"
#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

struct SortCase {
  uint32_t key_type = HOTSORT_KEY_U32;
  Column keys;
  Column values;       // None for keys alone, or for an argsort.
  uint32_t flags = 0;  // HOTSORT_SORT_*, but for the count on the device.
  uint32_t low_bit = 0;
  uint32_t high_bit = 0;
  uint32_t value_bits = 0;
  bool keys_in_place = false;
  bool values_in_place = false;
  std::optional<uint32_t> device_count;  // The number of keys is then the capacity.
  uint32_t typical_count = 0;

  bool has(uint32_t flag) const { return (flags & flag) != 0; }
  uint32_t value_bytes() const { return has(HOTSORT_SORT_ARGSORT) ? 4 : values.width; }
  size_t live_count() const { return std::min<size_t>(keys.size(), device_count.value_or(~0U)); }
  ElementType type() const { return {runtime::find_key_type(key_type), value_bytes()}; }

  // All but its memory.
  HotSortSort request() const;
  std::string describe() const;
};

// The live elements alone; in slab order, whole slabs.
struct SortResult {
  Column keys;
  Column values;
};

// Throws, naming the first element that differs.
void expect_same(const SortResult& got, const SortResult& wanted);

}  // namespace hotsort::tools
