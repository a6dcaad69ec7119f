// A sort's arrays on the device, too large to keep or to sort again on the host. The result is
// checked in one pass instead: its order, and a sum of hashes that any lost element would change.
#pragma once

#include "tools/harness/buffer.h"
#include "tools/harness/sorter_source.h"
#include "tools/harness/timer.h"
#include "tools/operations/sort/distributions.h"

namespace hotsort::tools {

class SortLoad {
 public:
  using KeyAt = std::function<uint64_t(uint64_t index)>;

  // `arrays` arrays of `live` elements each, end to end. `request` gives flags, bit range and
  // value_bits; with a `capacity` the count is on the device. Values are positions, shuffled if
  // ties go by value.
  SortLoad(const Gpu& gpu, const ElementType& type, const HotSortSort& request, uint64_t live,
           const KeyAt& key_at, uint32_t capacity = 0, uint32_t arrays = 1);

  // Spoils the outputs, and returns one call of `sorter`, which stays valid until the next.
  Work prepare(const ReadySorter& sorter);
  uint64_t scratch_bytes() const { return scratch_->bytes(); }
  // Throws if the outputs are wrong.
  void verify() const;

 private:
  uint64_t value_at(uint64_t index) const;
  void fill(const KeyAt& key_at);

  const Gpu& gpu_;
  ElementType type_;
  HotSortSort request_;
  uint64_t live_;
  uint32_t arrays_;
  Buffer keys_in_, keys_out_, values_in_, values_out_, count_;
  Staging key_staging_, value_staging_;
  std::optional<Buffer> scratch_;
  std::vector<HotSortSort> sorts_;
  uint64_t input_hash_ = 0;
};

// With the bit range that an app would give for such keys, unless it has one.
HotSortSort request_for(const Distribution& distribution, const ElementType& type,
                        HotSortSort request = {});

}  // namespace hotsort::tools
