#include "tools/operations/sort/case.h"

#include "tools/operations/sort/reference.h"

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

std::vector<Array> SortCase::arrays(const ReadySorter& sorter) const {
  const uint64_t slab = has(HOTSORT_SORT_SLAB_ORDER)
                            ? uint64_t{sorter.target.slab_lanes} * sorter.target.slab_rows
                            : 1;
  const auto room = [&](uint64_t count) { return (count + slab - 1) / slab * slab; };
  return arrays_with(scratch_for(sorter, request()), room(keys.size()), {{0, room(live_count())}});
}

std::vector<Array> SortCase::arrays_with(Array scratch, uint64_t room,
                                         const std::vector<Span>& parts) const {
  std::vector<Array> arrays;
  const auto add = [&](const std::string& name, const Column& input, uint32_t width, bool in_place,
                       bool is_written) {
    arrays.push_back(Array::input(name + "_in", width, input.bytes));
    arrays.back().count = room;
    arrays.push_back(Array::output(name + "_out", width, room, in_place));
    arrays.back().written = is_written && width > 0 ? parts : std::vector<Span>();
  };
  add("keys", keys, keys.width, keys_in_place, !has(HOTSORT_SORT_NO_KEY_OUTPUT));
  add("values", values, value_bytes(), values_in_place, true);
  arrays.push_back(std::move(scratch));
  arrays.push_back(Array::word("device_count", device_count));
  return arrays;
}

HotSortSort with_memory(HotSortSort sort, const Placed& placed) {
  sort.keys_in = placed.memory("keys_in");
  sort.keys_out = placed.memory("keys_out");
  sort.values_in = placed.memory("values_in");
  sort.values_out = placed.memory("values_out");
  sort.scratch = placed.memory("scratch");
  sort.device_count = placed.memory("device_count");
  return sort;
}

Call SortCase::call(const ReadySorter& sorter, std::span<const SortCase> cases,
                    std::span<const Placed> places) {
  std::vector<HotSortSort> sorts(cases.size());
  for (size_t i = 0; i < cases.size(); ++i) sorts[i] = with_memory(cases[i].request(), places[i]);
  return {recording(sorter, std::move(sorts))};
}

SortResult SortCase::result(const Placed& placed) {
  return {placed.read_written("keys_out"), placed.read_written("values_out")};
}

void SortCase::verify(const Placed& placed) const {
  expect_same(result(placed), reference_sort(*this, placed.sorter().target));
}

SortResult run_sort(const Gpu& gpu, const ReadySorter& sorter, SortCase job) {
  return SortRun(gpu, sorter, std::move(job), Guards::kOn).run().front();
}

SortResult read_whole(const Placed& placed, const HotSortSort& sort, uint64_t period) {
  const auto whole = [&](const std::string& name) {
    Column input = placed.read(name + "_in");
    if (placed.array(name + "_out").role == Array::Role::kInPlace) return input;
    return placed.read_written(name + "_out", std::move(input));
  };
  const auto position = [&](uint64_t index) { return index % period; };
  return {sort.flags & HOTSORT_SORT_NO_KEY_OUTPUT ? Column() : whole("keys"),
          sort.flags & HOTSORT_SORT_ARGSORT
              ? placed.read_written("values_out", Column::generate(4, sort.count, position))
              : whole("values")};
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
