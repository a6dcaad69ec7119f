#include "tools/operations/unique/case.h"

#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {

bool UniqueCase::begins_run(size_t index) const {
  const uint64_t compared = bits ? low_bits(bits->second) & ~low_bits(bits->first) : UINT64_MAX;
  return index == 0 || ((keys[index] ^ keys[index - 1]) & compared) != 0;
}

HotSortUnique UniqueCase::request() const {
  auto request = sized<HotSortUnique>();
  request.flags = (device_count ? HOTSORT_UNIQUE_COUNT_ON_DEVICE : 0) |
                  (bits ? HOTSORT_UNIQUE_BIT_RANGE : 0) |
                  (key_output ? 0 : HOTSORT_UNIQUE_NO_KEY_OUTPUT) |
                  (boundary_output ? 0 : HOTSORT_UNIQUE_NO_BOUNDARY_OUTPUT);
  request.count = static_cast<uint32_t>(keys.size());
  request.workgroup_size = total.workgroup_size;
  if (bits) std::tie(request.low_bit, request.high_bit) = *bits;
  return request;
}

std::vector<Array> UniqueCase::arrays(const ReadySorter& sorter) const {
  uint64_t runs = 0;
  for (size_t i = 0, end = live_count(); i < end; ++i) runs += begins_run(i);
  std::vector<Array> arrays = {
      scratch_for(sorter, request()), Array::input("keys_in", keys.width, keys.bytes),
      partly_written("keys_out", keys.width, key_output ? keys.size() : 0, runs),
      partly_written("boundaries", 4, boundary_output ? keys.size() + 1 : 0, runs + 1),
      Array::word("device_count", device_count)};
  total.add_to(arrays);
  return arrays;
}

Call UniqueCase::call(const ReadySorter& sorter, std::span<const UniqueCase> cases,
                      std::span<const Placed> places) {
  std::vector<HotSortUnique> requests;
  for (size_t i = 0; i < cases.size(); ++i) {
    HotSortUnique& request = requests.emplace_back(cases[i].request());
    request.keys_in = places[i].memory("keys_in");
    request.keys_out = places[i].memory("keys_out");
    request.boundaries_out = places[i].memory("boundaries");
    request.scratch = places[i].memory("scratch");
    request.device_count = places[i].memory("device_count");
    request.count_out = memory_or_none(places[i], "total");
    request.grid_out = memory_or_none(places[i], "grid");
  }
  return {recording(sorter, std::move(requests))};
}

std::string UniqueCase::describe() const {
  return concat("unique of ", keys.size(), " keys (", live_count(), " live)",
                bits ? concat(", bits ", bits->first, ":", bits->second) : "");
}

void UniqueCase::verify(const Placed& placed) const {
  const UniqueResult wanted = reference_unique(*this);
  total.verify(placed, static_cast<uint32_t>(wanted.keys.size()));
  if (key_output) expect_same("keys", placed.read_written("keys_out"), wanted.keys);
  if (boundary_output)
    expect_same("boundaries", placed.read_written("boundaries"), wanted.boundaries);
}

UniqueResult reference_unique(const UniqueCase& job) {
  UniqueResult result{{job.keys.width, ""}, {4, ""}};
  const size_t end = job.live_count();
  for (size_t i = 0; i < end; ++i) {
    if (!job.begins_run(i)) continue;
    result.keys.push_back(job.keys[i]);
    result.boundaries.push_back(i);
  }
  result.boundaries.push_back(end);
  return result;
}

UniqueCase random_unique_case(Random& random, const ElementType& type, size_t count) {
  const uint32_t key_bits = type.key->bits;
  // Neighbours differ in one bit at most, so each bit must be compared, or ignored.
  const size_t longest = 1 + random_count(random, count);
  uint64_t key = random.bits();
  size_t run_end = 0;
  UniqueCase job{Column::generate(type.key_bytes(), count, [&](size_t i) {
    if (i == run_end) {
      run_end += 1 + random_count(random, longest - 1);
      key ^= uint64_t{1} << random.below(key_bits);
    }
    return key;
  })};
  if (random.one_in(2)) {
    const uint32_t low = random.below(key_bits + 1);
    job.bits = {low, low + random.below(key_bits - low + 1)};
  }
  job.key_output = !random.one_in(4);
  job.boundary_output = !random.one_in(4);
  job.device_count = random_device_count(random, count);
  job.total = TotalOutputs::random(random);
  return job;
}

std::vector<TimedCase<UniqueCase>> timed_uniques() {
  std::vector<TimedCase<UniqueCase>> cases;
  for (const uint64_t mean_length : {1, 8, 1000}) {
    cases.push_back({concat("unique", mean_length), [=](const ElementType& type, uint64_t count) {
                       uint64_t key = 0;
                       return UniqueCase{Column::generate(type.key_bytes(), count, [&](size_t i) {
                         return key += scramble(i) % mean_length == 0;
                       })};
                     }});
  }
  return cases;
}

}  // namespace hotsort::tools
