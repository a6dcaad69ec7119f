// A gather with its elements on the host.
#pragma once

#include "tools/operations/scan/common.h"

namespace hotsort::tools {

struct GatherCase {
  Column words;  // Of all the elements.
  uint32_t element_words = 1;
  Column indices;
  std::optional<uint32_t> device_count;  // The number of indices is then the capacity.
  uint32_t in_alignment = 16, out_alignment = 16;

  size_t live_count() const { return std::min<size_t>(indices.size(), device_count.value_or(~0U)); }

  std::vector<Array> arrays(const ReadySorter& sorter) const;
  static Call call(const ReadySorter& sorter, std::span<const GatherCase> cases,
                   std::span<const Placed> places);
  std::string describe() const;
  void verify(const Placed& placed) const;
};

// The words of the live elements.
Column reference_gather(const GatherCase& job);

GatherCase random_gather_case(Random& random, const ElementType& type, size_t count);
// An element is as large as the type's key and value together.
std::vector<TimedCase<GatherCase>> timed_gathers();

}  // namespace hotsort::tools
