// The order that every algorithm must give, computed plainly on the CPU.
#pragma once

#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::tools {

// Gives each key a number whose rising order is the wanted one, and is equal for ties.
class KeyRank {
 public:
  // Reads the direction and the bit range of `request`.
  KeyRank(const runtime::KeyType& type, const HotSortSort& request);

  uint64_t operator()(uint64_t key) const {
    const uint64_t flipped = key ^ (key & sign_ ? negative_flip_ : positive_flip_);
    const uint64_t field = (flipped - mantissa_) & field_mask_;
    return descending_ ? field_mask_ - field : field;
  }

  // The key whose mapped bits are all ones.
  uint64_t last_key() const;

 private:
  uint64_t sign_;
  uint64_t positive_flip_;
  uint64_t negative_flip_;
  uint64_t mantissa_ = 0;
  uint64_t field_mask_;
  bool descending_;
};

// Always in linear order.
SortResult reference_sort(const SortCase& job);

// The same, and in the target's slab order if the job asks for it.
SortResult reference_sort(const SortCase& job, const HotSortTarget& target);

}  // namespace hotsort::tools
