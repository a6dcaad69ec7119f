// A scan with its words on the host.
#pragma once

#include "tools/operations/scan/common.h"

namespace hotsort::tools {

struct ScanCase {
  Column words;
  bool inclusive = false;
  bool in_place = false;
  std::optional<uint32_t> device_count;  // The number of words is then the capacity.
  TotalOutputs total;
  uint32_t in_alignment = 16, out_alignment = 16;

  size_t live_count() const { return std::min<size_t>(words.size(), device_count.value_or(~0U)); }
  // All but its memory.
  HotSortScan request() const;

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  static Call call(const ReadySorter& sorter, std::span<const ScanCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  void verify(const Placed& placed) const;
};

struct ScanResult {
  Column sums;  // Of the live words.
  uint32_t total = 0;
};
ScanResult reference_scan(const ScanCase& job);

ScanCase random_scan_case(Random& random, const ElementType& type, size_t count);
std::vector<TimedCase<ScanCase>> timed_scans(bool in_place = false);

}  // namespace hotsort::tools
