#include "tools/operations/sort/reference.h"

#include <algorithm>
#include <tuple>

namespace hotsort::tools {
namespace {

Column to_slab_order(const Column& sorted, uint64_t filler, const HotSortTarget& target) {
  const size_t slab = size_t{target.slab_lanes} * target.slab_rows;
  return Column::generate(sorted.width, (sorted.size() + slab - 1) / slab * slab, [&](size_t i) {
    const size_t row = i % slab / target.slab_lanes;
    const size_t lane = i % target.slab_lanes;
    const size_t rank = i / slab * slab + lane * target.slab_rows + row;
    return rank < sorted.size() ? sorted[rank] : filler;
  });
}

}  // namespace

KeyRank::KeyRank(const runtime::KeyType& type, const HotSortSort& request, uint32_t options)
    : sign_(uint64_t{1} << (type.bits - 1)),
      positive_flip_(type.kind == format::KeyKind::kUnsigned ? 0 : sign_),
      negative_flip_(type.is_float() ? low_bits(type.bits) : positive_flip_),
      field_mask_(request.flags & HOTSORT_SORT_BIT_RANGE
                      ? low_bits(request.high_bit) & ~low_bits(request.low_bit)
                      : low_bits(type.bits)),
      descending_(request.flags & HOTSORT_SORT_DESCENDING) {
  if (type.is_float() && field_mask_ == low_bits(type.bits)) {
    mantissa_ = low_bits(type.mantissa_bits());
    ties_floats_ = options & HOTSORT_SORTER_NUMPY_ORDER;
  }
}

uint64_t KeyRank::last_key() const {
  const uint64_t flipped = (descending_ ? 0 : ~uint64_t{0}) + mantissa_;
  return flipped ^ (flipped & sign_ ? positive_flip_ : negative_flip_);
}

SortResult reference_sort(const SortCase& job) {
  const ElementType type = job.type();
  const KeyRank rank(*type.key, job.request(), job.options);
  const bool argsort = job.has(HOTSORT_SORT_ARGSORT);
  const bool by_value = job.has(HOTSORT_SORT_TIES_BY_VALUE) && type.value_bytes > 0 && !argsort;
  std::vector<std::tuple<uint64_t, uint64_t, size_t>> order(job.live_count());
  const auto value = [&](size_t i) {
    return type.in_records() ? type.value_of(job.keys[i]) : job.values[i];
  };
  for (size_t i = 0; i < order.size(); ++i)
    order[i] = {rank(type.key_of(job.keys[i])), by_value ? value(i) : 0, i};
  std::sort(order.begin(), order.end());

  const auto source = [&](size_t i) { return std::get<2>(order[i]); };
  return {Column::generate(job.has(HOTSORT_SORT_NO_KEY_OUTPUT) ? 0 : job.keys.width, order.size(),
                           [&](size_t i) { return job.keys[source(i)]; }),
          Column::generate(job.value_bytes(), order.size(),
                           [&](size_t i) { return argsort ? source(i) : job.values[source(i)]; })};
}

SortResult reference_sort(const SortCase& job, const HotSortTarget& target) {
  SortResult sorted = reference_sort(job);
  if (!job.has(HOTSORT_SORT_SLAB_ORDER)) return sorted;
  const ElementType type = job.type();
  const uint64_t last = KeyRank(*type.key, job.request()).last_key();
  return {
      to_slab_order(sorted.keys, type.in_records() ? type.record(last, UINT32_MAX) : last, target),
      to_slab_order(sorted.values, ~uint64_t{0}, target)};
}

}  // namespace hotsort::tools
