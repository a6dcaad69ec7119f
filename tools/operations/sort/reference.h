// The order that every algorithm must give, computed plainly on the CPU.
#pragma once

#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::tools {

// Gives each key a number whose rising order is the wanted one, and is equal for ties.
class KeyRank {
 public:
  // Reads the direction and the bit range of `request`. `options` are an ElementType's.
  KeyRank(const runtime::KeyType& type, const HotSortSort& request, uint32_t options = 0);

  uint64_t operator()(uint64_t key) const {
    if (ties_floats_) key = (key & ~sign_) == 0 ? 0 : (key & ~sign_) > infinity() ? sign_ - 1 : key;
    const uint64_t flipped = key ^ (key & sign_ ? negative_flip_ : positive_flip_);
    const uint64_t field = (flipped - mantissa_) & field_mask_;
    return descending_ ? field_mask_ - field : field;
  }

  // The key whose mapped bits are all ones.
  uint64_t last_key() const;

 private:
  uint64_t infinity() const { return sign_ - 1 - mantissa_; }

  uint64_t sign_;
  uint64_t positive_flip_;
  uint64_t negative_flip_;
  uint64_t mantissa_ = 0;
  uint64_t field_mask_;
  bool descending_;
  bool ties_floats_ = false;
};

// Always in linear order.
SortResult reference_sort(const SortCase& job);

// The same, and in the target's slab order if the job asks for it.
SortResult reference_sort(const SortCase& job, const HotSortTarget& target);

}  // namespace hotsort::tools
