// Equal rows, segments of one length, and mixes of lengths.
#include <algorithm>
#include <iostream>

#include "tools/harness/bench.h"
#include "tools/harness/sweep.h"
#include "tools/operations/segmented/case.h"
#include "tools/operations/segmented/shapes.h"
#include "tools/operations/sort/load.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kSegmented = format::Operation::kSegmentedSort;

const std::vector<std::string> kUsualLengths = {"len8",     "len32",    "len128",      "len512",
                                                "len2048",  "len8192",  "len65536",    "len1",
                                                "len16385", "upto4096", "every-scale", "one-long"};
// Sampling from a vocabulary, for one sequence and for a batch; ranking; neighbour lists.
const std::vector<std::string> kUsualRows = {"1x151936", "16x151936", "256x32000", "2048x5000",
                                             "8192x896", "16384x256", "200000x60"};

// A Case.
struct SegmentedLoad {
  SortLoad sort;
  SegmentShape shape;

  HotSortSegmentedSort request(const HotSortSort* whole) const {
    auto request = sized<HotSortSegmentedSort>();
    request.sort = whole;
    request.segment_count = static_cast<uint32_t>(shape.boundaries.size() - 1);
    request.row_length = shape.row_length;
    if (shape.row_length != 0) request.layout = HOTSORT_SEGMENTS_ROWS;
    return request;
  }

  std::vector<Array> arrays(const ReadySorter& sorter) const {
    const HotSortSort whole = sort.request();
    std::vector<Array> arrays = sort.arrays_with(scratch_for(sorter, request(&whole)));
    arrays.push_back(Array::generated("begins", 4,
                                      shape.row_length != 0 ? 0 : shape.boundaries.size(),
                                      [this](uint64_t index) { return shape.boundaries[index]; }));
    return arrays;
  }

  static Call call(const ReadySorter& sorter, std::span<const SegmentedLoad> loads,
                   std::span<const Placed> places) {
    std::vector<HotSortSegmentedSort> sorts;
    std::vector<HotSortSort> wholes;
    for (size_t i = 0; i < loads.size(); ++i) {
      wholes.push_back(with_memory(loads[i].sort.request(), places[i]));
      sorts.emplace_back(loads[i].request(nullptr)).begins = places[i].memory("begins");
    }
    return {recording(sorter, std::move(sorts), std::move(wholes))};
  }

  std::string describe() const { return concat(sort.describe(), " in segments"); }

  void verify(const Placed& placed) const {
    SortLoad in_parts = sort;
    in_parts.part_end = [&](uint64_t index) {
      return *std::upper_bound(shape.boundaries.begin(), shape.boundaries.end(), index);
    };
    in_parts.verify(placed);
  }
};

void time_shape(Bench& bench, const std::vector<Contender>& contenders, const std::string& name,
                uint64_t size) {
  const BenchFilters& filters = bench.filters();
  const ElementType& type = contenders.front().sorter.spec.type;
  SortLoad sort{type, filters.request, size};
  sort.request();  // It refuses a size for which the boundaries should not be made.
  SegmentShape shape = make_segment_shape(name, size);
  sort.live = shape.boundaries.back();
  sort.key_at = [keys = shape.keys, count = sort.live, bits = type.key->bits](uint64_t index) {
    return keys->key({index, count, bits});
  };
  sort.order = request_for(*shape.keys, type, sort.order);
  sort.capacity = filters.capacity;
  sort.in_place = filters.in_place;
  bench.time(contenders, type.name() + "/" + name, sort.live, SegmentedLoad{sort, std::move(shape)},
             filters.in_place || filters.refill);
}

// --sizes gives the most keys of a shape, and --distributions what follows its name.
void sweep_rows(Bench& bench) {
  const BenchFilters& filters = bench.filters();
  const bool is_software = bench.gpu().is_software();
  const auto most = static_cast<uint32_t>(
      filters.sizes.empty()
          ? (is_software ? 1 << 12 : 1 << 23)
          : std::clamp<uint64_t>(*std::ranges::max_element(filters.sizes), 1, UINT32_MAX));
  const Sweep sweep(
      {{"rows", 1, std::min(most, 1U << 20)}, {"length", 1, most}},
      [&](const SweepPoint& point) { return uint64_t{point[0]} * point[1] <= most; },
      is_software ? 1 : 3, filters.seed);
  std::vector<std::string> endings;
  endings.reserve(filters.distributions.size());
  for (const std::string& name : filters.distributions) endings.push_back("/" + name);
  if (endings.empty()) endings = {"", "/boundaries"};
  std::string ratios;
  for (const ElementType& type : bench.types(kSegmented, {"u32+u32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, kSegmented);
    for (const std::string& ending : endings) {
      const size_t earlier = bench.measurements().size();
      for (const SweepPoint& point : sweep.points())
        time_shape(bench, contenders, concat(point[0], "x", point[1], ending), 0);
      ratios += sweep.worst_ratios(std::span(bench.measurements()).subspan(earlier));
    }
  }
  std::cout << '\n' << ratios;
}

// A CPU driver is spared all but the smallest.
void time_usual_rows(Bench& bench, const std::vector<Contender>& contenders) {
  const bool is_software = bench.gpu().is_software();
  for (const std::string& name : std::span(kUsualRows).first(is_software ? 1 : kUsualRows.size())) {
    time_shape(bench, contenders, name, 0);
    time_shape(bench, contenders, name + "/boundaries", 0);
  }
  time_shape(bench, contenders, "screen-tiles", is_software ? 1 << 18 : 6'000'000);
}

void run(Bench& bench) {
  const BenchFilters& filters = bench.filters();
  if (filters.sweep) return sweep_rows(bench);
  const std::vector<uint64_t> usual_sizes = {bench.gpu().is_software() ? 1U << 18 : 1U << 24};
  for (const ElementType& type : bench.types(kSegmented, {"u32", "u32+u32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, kSegmented);
    if (type.value_bytes > 0 && filters.sizes.empty() && filters.distributions.empty()) {
      time_usual_rows(bench, contenders);
      continue;
    }
    for (const uint64_t size : filters.sizes.empty() ? usual_sizes : filters.sizes) {
      for (const std::string& name :
           filters.distributions.empty() ? kUsualLengths : filters.distributions) {
        time_shape(bench, contenders, name, size);
      }
    }
  }
}

const bool registered = register_bench(kSegmented, run);

}  // namespace
}  // namespace hotsort::tools
