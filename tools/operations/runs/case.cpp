#include "tools/operations/runs/case.h"

#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {

uint64_t RunTableCase::field_of(uint64_t key) const {
  return options.low_bit < 64 ? (key & low_bits(options.high_bit)) >> options.low_bit : 0;
}

HotSortRunTable RunTableCase::request() const {
  HotSortRunTable request = options;
  request.count = static_cast<uint32_t>(keys.size());
  if (device_count) request.flags |= HOTSORT_RUN_TABLE_COUNT_ON_DEVICE;
  return request;
}

std::string RunTableCase::describe() const {
  return concat(keys.size(), " keys (", live_count(), " live), field ", options.low_bit, ":",
                options.high_bit);
}

Column reference_run_table(const RunTableCase& job) {
  const HotSortRunTable& options = job.options;
  std::vector<HotSortRun> runs(job.table_bytes() / sizeof(HotSortRun));
  for (size_t i = 0; i < job.live_count(); ++i) {
    const uint64_t key = job.keys[i];
    HotSortRun& run = runs[job.field_of(key)];
    if (run.count++ == 0) {
      run.start = static_cast<uint32_t>(i);
    } else {
      const uint64_t change = key ^ job.keys[i - 1];
      run.steps += (change & options.same_mask) == 0 && (change & options.differ_mask) != 0;
    }
    run.matches += (options.flags & HOTSORT_RUN_TABLE_MATCHES) &&
                   (key & options.match_mask) == options.match_value;
  }
  return {4, std::string(reinterpret_cast<const char*>(runs.data()), job.table_bytes())};
}

std::vector<Array> RunTableCase::arrays(const ReadySorter& sorter) const {
  const Array scratch = scratch_for(sorter, request());  // It refuses a field that is too wide.
  return {Array::input("keys", keys.width, keys.bytes),
          Array::output("table", 4, table_bytes() / 4), scratch,
          Array::word("device_count", device_count)};
}

Call RunTableCase::call(const ReadySorter& sorter, std::span<const RunTableCase> cases,
                        std::span<const Placed> places) {
  std::vector<HotSortRunTable> requests;
  for (size_t i = 0; i < cases.size(); ++i) {
    HotSortRunTable& request = requests.emplace_back(cases[i].request());
    request.keys = places[i].memory("keys");
    request.table = places[i].memory("table");
    request.scratch = places[i].memory("scratch");
    request.device_count = places[i].memory("device_count");
  }
  return {recording(sorter, std::move(requests))};
}

void RunTableCase::verify(const Placed& placed) const {
  expect_same("table", result(placed), reference_run_table(*this));
}

RunTableCase random_run_table_case(Random& random, uint32_t key_bits, size_t count) {
  RunTableCase job;
  HotSortRunTable& options = job.options;
  const uint32_t field_bits = random.below(17);
  options.low_bit = random.below(key_bits - field_bits + 1);
  options.high_bit = options.low_bit + field_bits;
  // Masks of a few bits, so that the tests go both ways.
  const auto mask = [&] {
    return uint64_t{1} << random.below(key_bits) | uint64_t{1} << random.below(key_bits);
  };
  if (!random.one_in(4)) {
    options.flags = HOTSORT_RUN_TABLE_MATCHES;
    options.match_mask = random.one_in(8) ? 0 : mask();
    options.match_value = options.match_mask & random.bits();
  }
  if (!random.one_in(4)) {
    options.same_mask = random.one_in(4) ? 0 : mask();
    options.differ_mask = random.one_in(4) ? ~uint64_t{0} : mask();
  }
  if (random.one_in(3)) job.device_count = random.one_in(4) ? ~0U : random.below(count + 2);

  // An odd stride visits every value of the field once, in no order.
  const uint64_t stride = random.bits() | 1;
  const uint64_t first = random.bits();
  const size_t longest = 1 + random_count(random, count);
  const uint64_t field_mask = low_bits(options.high_bit) & ~low_bits(options.low_bit);
  uint64_t run = 0;
  size_t run_end = random_count(random, longest);
  job.keys = Column::generate(key_bits / 8, count, [&](size_t i) {
    if (i > run_end && run < low_bits(field_bits)) {
      ++run;
      run_end = i + random_count(random, longest);
    }
    return (random.bits() & ~field_mask) |
           ((first + run * stride) << options.low_bit % 64 & field_mask);
  });
  return job;
}

}  // namespace hotsort::tools
