#include "tools/operations/scan/case.h"

namespace hotsort::tools {

HotSortScan ScanCase::request() const {
  auto request = sized<HotSortScan>();
  request.flags =
      (device_count ? HOTSORT_SCAN_COUNT_ON_DEVICE : 0) | (inclusive ? HOTSORT_SCAN_INCLUSIVE : 0);
  request.count = static_cast<uint32_t>(words.size());
  request.workgroup_size = total.workgroup_size;
  return request;
}

std::vector<Array> ScanCase::arrays(const ReadySorter& sorter) const {
  std::vector<Array> arrays = {
      Array::input("words", 4, words.bytes), Array::output("sums", 4, words.size(), in_place),
      scratch_for(sorter, request()), Array::word("device_count", device_count)};
  arrays[0].alignment = in_alignment;
  arrays[1].alignment = out_alignment;
  arrays[1].written = {{0, live_count()}};
  total.add_to(arrays);
  return arrays;
}

Call ScanCase::call(const ReadySorter& sorter, std::span<const ScanCase> cases,
                    std::span<const Placed> places) {
  std::vector<HotSortScan> requests;
  for (size_t i = 0; i < cases.size(); ++i) {
    HotSortScan& request = requests.emplace_back(cases[i].request());
    request.words_in = places[i].memory("words");
    request.sums_out = places[i].memory("sums");
    request.scratch = places[i].memory("scratch");
    request.device_count = places[i].memory("device_count");
    request.total_out = memory_or_none(places[i], "total");
    request.grid_out = memory_or_none(places[i], "grid");
  }
  return {recording(sorter, std::move(requests))};
}

std::string ScanCase::describe() const {
  return concat(inclusive ? "inclusive" : "exclusive", " scan of ", words.size(), " words (",
                live_count(), " live)", in_place ? ", in place" : "");
}

void ScanCase::verify(const Placed& placed) const {
  const ScanResult wanted = reference_scan(*this);
  expect_same("sums", placed.read_written("sums"), wanted.sums);
  total.verify(placed, wanted.total);
}

ScanResult reference_scan(const ScanCase& job) {
  uint32_t sum = 0;
  Column sums = Column::generate(4, job.live_count(), [&](size_t i) {
    const uint32_t before = sum;
    sum += static_cast<uint32_t>(job.words[i]);
    return job.inclusive ? sum : before;
  });
  return {std::move(sums), sum};
}

ScanCase random_scan_case(Random& random, const ElementType& /*type*/, size_t count) {
  // Sums that stay small, and sums that wrap often.
  const uint64_t mask = low_bits(random.one_in(2) ? 32 : random.below(33));
  const uint64_t set = random.one_in(8) ? mask : 0;
  return {.words = Column::generate(4, count, [&](size_t) { return (random.bits() & mask) | set; }),
          .inclusive = random.one_in(2),
          .in_place = random.one_in(3),
          .device_count = random_device_count(random, count),
          .total = TotalOutputs::random(random),
          .in_alignment = 4U << random.below(4),
          .out_alignment = 4U << random.below(4)};
}

std::vector<TimedCase<ScanCase>> timed_scans(bool in_place) {
  return {{"scan", [=](const ElementType&, uint64_t count) {
             return ScanCase{.words = Column::generate(4, count, scramble), .in_place = in_place};
           }}};
}

}  // namespace hotsort::tools
