#include "tools/operations/top_k/case.h"

#include <algorithm>

#include "gen/support/error.h"
#include "tools/operations/top_k/images.h"

namespace hotsort::tools {
namespace {

bool on_images(const ReadySorter& sorter) {
  return sorter.spec.operation == format::Operation::kTopKImages;
}

}  // namespace

uint32_t TopKCase::live_length(size_t row) const {
  return lengths ? static_cast<uint32_t>(std::min<uint64_t>((*lengths)[row], row_length))
                 : row_length;
}

uint32_t TopKCase::live_begin(size_t row) const {
  return begins ? static_cast<uint32_t>(std::min<uint64_t>((*begins)[row], live_length(row))) : 0;
}

KeyRank TopKCase::best_first() const {
  HotSortSort sort{};
  sort.flags = has(HOTSORT_TOP_K_SMALLEST) ? 0 : HOTSORT_SORT_DESCENDING;
  return {type(), sort, options};
}

HotSortTopK TopKCase::request() const {
  auto request = sized<HotSortTopK>();
  request.flags = flags | (lengths ? HOTSORT_TOP_K_LENGTHS_ON_DEVICE : 0) |
                  (begins ? HOTSORT_TOP_K_BEGINS_ON_DEVICE : 0);
  request.key_type = key_type;
  request.k = k;
  request.row_count = row_count;
  request.row_length = row_length;
  request.row_stride = row_stride;
  return request;
}

uint64_t TopKCase::scratch_bytes(const ReadySorter& sorter) const {
  VkDeviceSize bytes = 0;
  check_runtime(on_images(sorter) ? sorter.sorter.images_scratch_bytes(request(), bytes)
                                  : sorter.sorter.scratch_bytes(request(), bytes));
  return bytes;
}

std::vector<Array> TopKCase::arrays(const ReadySorter& sorter) const {
  const uint64_t scratch = scratch_bytes(sorter);
  std::vector<Array> arrays;
  if (on_images(sorter)) {
    arrays = texel_arrays(*this);
  } else {
    const auto slots = [&](uint32_t unless) { return has(unless) ? 0 : uint64_t{row_count} * k; };
    arrays = {Array::input("keys_in", keys.width, keys.bytes),
              Array::output("keys_out", keys.width, slots(HOTSORT_TOP_K_NO_KEY_OUTPUT)),
              Array::output("indices_out", 4, slots(HOTSORT_TOP_K_NO_INDEX_OUTPUT))};
    arrays[0].alignment = arrays[1].alignment = keys.width * skipped_keys;
  }
  arrays.push_back(Array::input("row_lengths", 4, lengths ? lengths->bytes : std::string_view()));
  arrays.push_back(Array::input("row_begins", 4, begins ? begins->bytes : std::string_view()));
  arrays.push_back(Array::scratch(scratch));
  return arrays;
}

Call TopKCase::call(const ReadySorter& sorter, std::span<const TopKCase> cases,
                    std::span<const Placed> places) {
  Call call;
  std::vector<HotSortTopK> requests;
  for (size_t i = 0; i < cases.size(); ++i) {
    HotSortTopK& request = requests.emplace_back(cases[i].request());
    request.row_lengths = places[i].memory("row_lengths");
    request.row_begins = places[i].memory("row_begins");
    request.scratch = places[i].memory("scratch");
    if (on_images(sorter)) {
      request.images = add_images(call, cases[i], places[i]);
    } else {
      request.keys_in = places[i].memory("keys_in");
      request.keys_out = places[i].memory("keys_out");
      request.indices_out = places[i].memory("indices_out");
    }
  }
  const Work with_images = [&sorter, requests](VkCommandBuffer commands) {
    check_runtime(sorter.sorter.record_images(commands, requests.data(),
                                              static_cast<uint32_t>(requests.size())));
  };
  call.work = on_images(sorter) ? with_images : recording(sorter, requests);
  return call;
}

TopKResult read_top_k(const Placed& placed, uint32_t k) {
  const auto read = [&](const char* name) {
    Column elements = placed.read_written(name);
    if (!on_images(placed.sorter())) return elements;
    return without_spare_components(std::move(elements), k);
  };
  return {read("keys_out"), read("indices_out")};
}

TopKResult TopKCase::result(const Placed& placed) const { return read_top_k(placed, k); }

void TopKCase::verify(const Placed& placed) const {
  expect_same(result(placed), wanted ? *wanted : reference_top_k(*this));
}

std::string TopKCase::describe() const {
  return concat(has(HOTSORT_TOP_K_SMALLEST) ? "the smallest " : "the largest ", k, " of ",
                row_count, " rows of ", row_length, " ", type().name,
                row_stride != 0 ? concat(", stride ", row_stride) : "",
                lengths ? ", with lengths" : "", begins ? ", with begins" : "",
                has(HOTSORT_TOP_K_UNSORTED) ? ", unsorted" : "");
}

TopKResult reference_top_k(const TopKCase& job) {
  const KeyRank place_of = job.best_first();
  TopKResult result{{job.keys.width, ""}, {4, ""}};
  std::vector<std::pair<uint64_t, uint32_t>> order;
  for (size_t row = 0; row < job.row_count; ++row) {
    const size_t start = job.row_start(row);
    order.clear();
    for (uint32_t i = job.live_begin(row), length = job.live_length(row); i < length; ++i) {
      order.emplace_back(place_of(job.keys[start + i]), i);
    }
    const auto end = order.begin() + static_cast<ptrdiff_t>(std::min<size_t>(job.k, order.size()));
    std::nth_element(order.begin(), end, order.end());
    if (job.has(HOTSORT_TOP_K_UNSORTED)) {
      std::sort(order.begin(), end, [](auto a, auto b) { return a.second < b.second; });
    } else {
      std::sort(order.begin(), end);
    }
    for (size_t slot = 0; slot < job.k; ++slot) {
      const bool spare = slot >= order.size();
      result.keys.push_back(spare ? 0 : job.keys[start + order[slot].second]);
      result.indices.push_back(spare ? UINT32_MAX : order[slot].second);
    }
  }
  if (job.has(HOTSORT_TOP_K_NO_KEY_OUTPUT)) result.keys = {};
  if (job.has(HOTSORT_TOP_K_NO_INDEX_OUTPUT)) result.indices = {};
  return result;
}

void expect_same(const TopKResult& got, const TopKResult& wanted) {
  expect_same("indices", got.indices, wanted.indices);
  expect_same("keys", got.keys, wanted.keys);
}

}  // namespace hotsort::tools
