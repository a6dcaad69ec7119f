#include "tools/operations/sort/case.h"

#include "gen/support/error.h"

namespace hotsort::tools {

HotSortSort SortCase::request() const {
  if (keys.size() > UINT32_MAX) throw Error("There are more than 2^32 keys.");
  auto sort = sized<HotSortSort>();
  sort.flags = flags | (device_count ? HOTSORT_SORT_COUNT_ON_DEVICE : 0);
  sort.count = static_cast<uint32_t>(keys.size());
  sort.key_type = key_type;
  sort.typical_count = typical_count;
  sort.low_bit = low_bit;
  sort.high_bit = high_bit;
  sort.value_bits = value_bits;
  return sort;
}

std::string SortCase::describe() const {
  std::vector<std::string> parts = {concat(keys.size(), " of ", type().name())};
  const auto mention = [&](bool wanted, const std::string& part) {
    if (wanted) parts.push_back(part);
  };
  mention(device_count.has_value(),
          concat("device count ", device_count.value_or(0), " (typical ", typical_count, ")"));
  mention(has(HOTSORT_SORT_DESCENDING), "descending");
  mention(has(HOTSORT_SORT_ARGSORT), "argsort");
  mention(has(HOTSORT_SORT_NO_KEY_OUTPUT), "no key output");
  mention(has(HOTSORT_SORT_TIES_BY_VALUE), concat("ties by value (value_bits ", value_bits, ")"));
  mention(has(HOTSORT_SORT_BIT_RANGE), concat("bits ", low_bit, ":", high_bit));
  mention(has(HOTSORT_SORT_NO_SCRATCH), "no scratch");
  mention(has(HOTSORT_SORT_SLAB_ORDER), "slab order");
  mention(keys_in_place, "keys in place");
  mention(values_in_place, "values in place");
  return join(parts);
}

void expect_same(const SortResult& got, const SortResult& wanted) {
  expect_same("keys", got.keys, wanted.keys);
  expect_same("values", got.values, wanted.values);
}

}  // namespace hotsort::tools
