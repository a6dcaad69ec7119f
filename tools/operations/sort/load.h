// A sort to be timed, too large to keep or to sort again on the host. Its keys come from a
// function, and its result is verified in one pass: the order, and a sum of hashes that any lost
// element would change.
#pragma once

#include "tools/harness/runner.h"
#include "tools/operations/sort/distributions.h"

namespace hotsort::tools {

// A Case. Its values are positions, shuffled if ties go by value.
struct SortLoad {
  ElementType type;
  HotSortSort order{};  // Its flags, its bit range, its value_bits and its typical_count.
  uint64_t live = 0;
  ElementAt key_at;
  uint32_t capacity = 0;     // If not 0, the count is on the device.
  uint32_t array_count = 1;  // Of `live` elements each, end to end, sorted in one call.
  bool in_place = false;
  // For an operation that sorts parts of the array: where the part that holds an element ends.
  ElementAt part_end;
  mutable std::optional<uint64_t> input_hash;  // From the first verify().

  uint64_t total() const { return live * array_count; }
  uint64_t value_at(uint64_t index) const;
  // Of one array, without its memory.
  HotSortSort request() const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  std::vector<Array> arrays_with(Array scratch) const;
  static Call call(const ReadySorter& sorter, std::span<const SortLoad> loads,
                   std::span<const Placed> places);
  std::string describe() const;
  void verify(const Placed& placed) const;
  // The same for outputs anywhere. `read` gives a piece of "keys_out" or "values_out".
  void verify_pieces(const std::function<Column(std::string_view name, Span span)>& read) const;
};

// With the bit range that an app would give for such keys, unless it has one.
HotSortSort request_for(const Distribution& distribution, const ElementType& type,
                        HotSortSort request = {});

}  // namespace hotsort::tools
