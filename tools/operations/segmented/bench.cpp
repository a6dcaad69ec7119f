// Segments of one length, and mixes of lengths, all given as boundaries.
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "tools/harness/bench.h"
#include "tools/operations/segmented/case.h"
#include "tools/operations/sort/load.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kSegmented = format::Operation::kSegmentedSort;

const std::vector<std::string> kUsualLengths = {"len8",     "len32",    "len128",      "len512",
                                                "len2048",  "len8192",  "len65536",    "len1",
                                                "len16385", "upto4096", "every-scale", "one-long"};

// "lenN": all N long. "uptoN": evenly from 0 to N. "every-scale": as many keys at each power of two
// of length. "one-long": half of the keys in one segment, among segments of 3.
std::vector<uint64_t> make_boundaries(llvm::StringRef name, uint64_t count) {
  Random random(1);
  std::function<uint64_t(uint64_t)> length_at;
  uint32_t number = 0;
  const auto is_numbered = [&](llvm::StringRef word) {
    llvm::StringRef digits = name;
    return digits.consume_front(word) && !digits.getAsInteger(10, number) && number > 0;
  };
  if (is_numbered("len")) {
    length_at = [&](uint64_t) { return number; };
  } else if (is_numbered("upto")) {
    length_at = [&](uint64_t) { return random.below(number + uint64_t{1}); };
  } else if (name == "every-scale") {
    length_at = [&](uint64_t at) {
      const uint64_t least = uint64_t{1} << at * 20 / count;
      return least + random.below(least);
    };
  } else if (name == "one-long") {
    length_at = [&](uint64_t at) { return at / 3 == count / 12 ? count / 2 + 3 : 3; };
  } else {
    throw Error("The segment lengths \"", name.str(),
                "\" are not one of lenN, uptoN, every-scale and one-long.");
  }
  std::vector<uint64_t> boundaries = {0};
  while (boundaries.back() < count) {
    boundaries.push_back(std::min(count, boundaries.back() + length_at(boundaries.back())));
  }
  return boundaries;
}

// A Case of uniform keys.
struct SegmentedLoad {
  SortLoad sort;
  std::vector<uint64_t> boundaries;

  HotSortSegmentedSort request(const HotSortSort* whole) const {
    auto request = sized<HotSortSegmentedSort>();
    request.sort = whole;
    request.segment_count = static_cast<uint32_t>(boundaries.size() - 1);
    return request;
  }

  std::vector<Array> arrays(const ReadySorter& sorter) const {
    const HotSortSort whole = sort.request();
    std::vector<Array> arrays = sort.arrays_with(scratch_for(sorter, request(&whole)));
    arrays.push_back(Array::generated("begins", 4, boundaries.size(),
                                      [this](uint64_t index) { return boundaries[index]; }));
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
      return *std::upper_bound(boundaries.begin(), boundaries.end(), index);
    };
    in_parts.verify(placed);
  }
};

void run(Bench& bench) {
  const BenchFilters& filters = bench.filters();
  const uint64_t usual_size = bench.gpu().is_software() ? 1 << 18 : 1 << 24;
  for (const ElementType& type : bench.types(kSegmented, {"u32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, kSegmented);
    for (const uint64_t size : filters.sizes.empty() ? std::vector{usual_size} : filters.sizes) {
      SortLoad sort{type, filters.request, size, scramble};
      sort.in_place = filters.in_place;
      sort.request();  // It refuses a size for which the boundaries should not be made.
      for (const std::string& lengths :
           filters.distributions.empty() ? kUsualLengths : filters.distributions) {
        bench.time(contenders, type.name() + "/" + lengths, size,
                   SegmentedLoad{sort, make_boundaries(lengths, size)},
                   filters.in_place || filters.refill);
      }
    }
  }
}

const bool registered = register_bench(kSegmented, run);

}  // namespace
}  // namespace hotsort::tools
