#include "tools/operations/select/case.h"

#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {

HotSortSelect SelectCase::request() const {
  auto request = sized<HotSortSelect>();
  request.flags = (device_count ? HOTSORT_SELECT_COUNT_ON_DEVICE : 0) |
                  (keys.width == 0 ? HOTSORT_SELECT_NO_KEYS : 0) |
                  (values.width == 0 ? HOTSORT_SELECT_NO_VALUES : 0) |
                  (positions ? HOTSORT_SELECT_POSITIONS : 0);
  request.count = static_cast<uint32_t>(keep.size());
  request.workgroup_size = total.workgroup_size;
  return request;
}

std::vector<Array> SelectCase::arrays(const ReadySorter& sorter) const {
  uint64_t kept = 0;
  for (size_t i = 0, end = live_count(); i < end; ++i) kept += keep[i] != 0;
  std::vector<Array> arrays = {scratch_for(sorter, request()),
                               Array::input("keep", 4, keep.bytes),
                               Array::input("keys_in", keys.width, keys.bytes),
                               Array::input("values_in", values.width, values.bytes),
                               partly_written("keys_out", keys.width, keys.size(), kept),
                               partly_written("values_out", values.width, values.size(), kept),
                               partly_written("positions", 4, positions ? keep.size() : 0, kept),
                               Array::word("device_count", device_count)};
  total.add_to(arrays);
  return arrays;
}

Call SelectCase::call(const ReadySorter& sorter, std::span<const SelectCase> cases,
                      std::span<const Placed> places) {
  std::vector<HotSortSelect> requests;
  for (size_t i = 0; i < cases.size(); ++i) {
    HotSortSelect& request = requests.emplace_back(cases[i].request());
    request.keep = places[i].memory("keep");
    request.keys_in = places[i].memory("keys_in");
    request.keys_out = places[i].memory("keys_out");
    request.values_in = places[i].memory("values_in");
    request.values_out = places[i].memory("values_out");
    request.positions_out = places[i].memory("positions");
    request.scratch = places[i].memory("scratch");
    request.device_count = places[i].memory("device_count");
    request.count_out = memory_or_none(places[i], "total");
    request.grid_out = memory_or_none(places[i], "grid");
  }
  return {recording(sorter, std::move(requests))};
}

std::string SelectCase::describe() const {
  return concat("select among ", keep.size(), " (", live_count(), " live), with keys of ",
                keys.width, " bytes and values of ", values.width,
                positions ? ", and positions" : "");
}

void SelectCase::verify(const Placed& placed) const {
  const SelectResult wanted = reference_select(*this);
  total.verify(placed, static_cast<uint32_t>(wanted.positions.size()));
  expect_same("keys", placed.read_written("keys_out"), wanted.keys);
  expect_same("values", placed.read_written("values_out"), wanted.values);
  if (positions) expect_same("positions", placed.read_written("positions"), wanted.positions);
}

SelectResult reference_select(const SelectCase& job) {
  SelectResult result{{job.keys.width, ""}, {job.values.width, ""}, {4, ""}};
  for (size_t i = 0, end = job.live_count(); i < end; ++i) {
    if (job.keep[i] == 0) continue;
    if (job.keys.width > 0) result.keys.push_back(job.keys[i]);
    if (job.values.width > 0) result.values.push_back(job.values[i]);
    result.positions.push_back(i);
  }
  return result;
}

SelectCase random_select_case(Random& random, const ElementType& type, size_t count) {
  // Stretches that keep none, all, or one in so many. A flag may be any single bit.
  const size_t longest = 1 + (random.one_in(2) ? count : random_count(random, count));
  size_t stretch_end = 0;
  uint32_t one_in = 0;
  const auto flag = [&](size_t i) -> uint64_t {
    if (i == stretch_end) {
      stretch_end += 1 + random.below(longest);
      one_in = random_count(random, 100);
    }
    return one_in != 0 && random.one_in(one_in) ? 1U << random.below(32) : 0;
  };
  const auto noise = [&](uint32_t width) {
    return Column::generate(random.one_in(4) ? 0 : width, count,
                            [&](size_t) { return random.bits(); });
  };
  return {.keep = Column::generate(4, count, flag),
          .keys = noise(type.key_bytes()),
          .values = noise(type.value_bytes),
          .positions = random.one_in(2),
          .device_count = random_device_count(random, count),
          .total = TotalOutputs::random(random)};
}

std::vector<TimedCase<SelectCase>> timed_selects() {
  std::vector<TimedCase<SelectCase>> cases;
  for (const uint64_t percent : {5, 50, 95}) {
    cases.push_back({concat("select", percent), [=](const ElementType& type, uint64_t count) {
                       return SelectCase{
                           .keep = Column::generate(
                               4, count, [&](size_t i) { return scramble(~i) % 100 < percent; }),
                           .keys = Column::generate(type.key_bytes(), count, scramble),
                           .values = Column::generate(type.value_bytes, count, std::identity())};
                     }});
  }
  return cases;
}

}  // namespace hotsort::tools
