// A unique with its keys on the host.
#pragma once

#include "tools/operations/scan/common.h"

namespace hotsort::tools {

struct UniqueCase {
  Column keys;
  std::optional<std::pair<uint32_t, uint32_t>> bits;
  bool key_output = true;
  bool boundary_output = true;
  std::optional<uint32_t> device_count;  // The number of keys is then the capacity.
  TotalOutputs total;

  size_t live_count() const { return std::min<size_t>(keys.size(), device_count.value_or(~0U)); }
  bool begins_run(size_t index) const;
  // All but its memory.
  HotSortUnique request() const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  static Call call(const ReadySorter& sorter, std::span<const UniqueCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  void verify(const Placed& placed) const;
};

struct UniqueResult {
  Column keys, boundaries;
};
// It has both, whatever the case leaves out.
UniqueResult reference_unique(const UniqueCase& job);

UniqueCase random_unique_case(Random& random, const ElementType& type, size_t count);
std::vector<TimedCase<UniqueCase>> timed_uniques();

}  // namespace hotsort::tools
