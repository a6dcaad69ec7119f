#include "tools/operations/top_k/case.h"

#include <algorithm>

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

// A number that rises with the key, as the manual's order of keys has it.
uint64_t rank_of(const runtime::KeyType& type, uint64_t key) {
  if (type.kind == format::KeyKind::kUnsigned) return key;
  const uint64_t sign = uint64_t{1} << (type.bits - 1);
  if (type.kind == format::KeyKind::kSigned) return key ^ sign;
  const uint64_t flipped = (key & sign) != 0 ? ~key : key ^ sign;
  return (flipped - low_bits(mantissa_bits(type))) & low_bits(type.bits);
}

}  // namespace

uint32_t TopKCase::live_length(size_t row) const {
  return lengths ? static_cast<uint32_t>(std::min<uint64_t>((*lengths)[row], row_length))
                 : row_length;
}

HotSortTopK TopKCase::request() const {
  auto request = sized<HotSortTopK>();
  request.flags = flags | (lengths ? HOTSORT_TOP_K_LENGTHS_ON_DEVICE : 0);
  request.key_type = key_type;
  request.k = k;
  request.row_count = row_count;
  request.row_length = row_length;
  request.row_stride = row_stride;
  return request;
}

std::string TopKCase::describe() const {
  return concat(has(HOTSORT_TOP_K_SMALLEST) ? "the smallest " : "the largest ", k, " of ",
                row_count, " rows of ", row_length, " ", type().name,
                row_stride != 0 ? concat(", stride ", row_stride) : "",
                lengths ? ", with lengths" : "");
}

uint32_t mantissa_bits(const runtime::KeyType& type) {
  if (type.kind == format::KeyKind::kBrainFloat) return 7;
  if (type.kind != format::KeyKind::kFloat) return 0;
  return type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52;
}

TopKResult reference_top_k(const TopKCase& job) {
  const runtime::KeyType& type = job.type();
  const uint64_t direction = job.has(HOTSORT_TOP_K_SMALLEST) ? 0 : ~uint64_t{0};
  TopKResult result{{job.keys.width, ""}, {4, ""}};
  std::vector<std::pair<uint64_t, uint32_t>> order;
  for (size_t row = 0; row < job.row_count; ++row) {
    const size_t start = job.row_start(row);
    order.resize(job.live_length(row));
    for (uint32_t i = 0; i < order.size(); ++i) {
      order[i] = {rank_of(type, job.keys[start + i]) ^ direction, i};
    }
    const auto end = order.begin() + static_cast<ptrdiff_t>(std::min<size_t>(job.k, order.size()));
    std::nth_element(order.begin(), end, order.end());
    std::sort(order.begin(), end);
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
