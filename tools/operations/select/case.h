// A select with its elements on the host.
#pragma once

#include "tools/operations/scan/common.h"

namespace hotsort::tools {

struct SelectCase {
  Column keep;
  Column keys, values;  // One of no width is left out.
  bool positions = false;
  std::optional<uint32_t> device_count;  // The number of flags is then the capacity.
  TotalOutputs total;

  size_t live_count() const { return std::min<size_t>(keep.size(), device_count.value_or(~0U)); }
  // All but its memory.
  HotSortSelect request() const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  static Call call(const ReadySorter& sorter, std::span<const SelectCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  void verify(const Placed& placed) const;
};

struct SelectResult {
  Column keys, values, positions;
};
// It has positions even if the case asks for none.
SelectResult reference_select(const SelectCase& job);

SelectCase random_select_case(Random& random, const ElementType& type, size_t count);
std::vector<TimedCase<SelectCase>> timed_selects();

}  // namespace hotsort::tools
