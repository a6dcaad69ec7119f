#include "gen/sort/block_shape.h"

#include <algorithm>
#include <bit>

#include "gen/sort/networks.h"
#include "gen/support/error.h"
#include "gen/wgsl/writer.h"

namespace hotsort::gen {
namespace {

constexpr uint32_t kMaxSlabs = 32;  // An invocation holds a column with a key from each.

}  // namespace

uint32_t BlockShape::shared_slots() const {
  // A transpose needs one whole slab, and permutes slots within groups of 32.
  return (std::max(invocations() * shared_rows, slab_keys()) + 31) / 32 * 32;
}

std::string BlockShape::name() const { return concat(lanes, "x", rows, "x", slabs); }

Macros BlockShape::macros() const {
  std::string flips;
  for (uint32_t size = 2; size < 2 * slabs; size *= 2) {
    flips += concat("\nif (size == ", size, "u) {", network_statements(flip_network(size), "a", ""),
                    "\n}");
  }
  return Macros()
      .choice("ELEMENT_WORDS", words)
      .choice("UNROLL_STAGES", unroll)
      .number("ROWS", rows)
      .number("SLABS", slabs)
      .number("SLABS_ROUNDED_UP", std::bit_ceil(slabs))
      .number("SHARED_ROWS", shared_rows)
      .number("SHARED_SLOTS", shared_slots())
      .code("SORT_ROWS(a)", network_statements(sort_network(rows), "a", ""))
      .code("MERGE_ROWS(a)", network_statements(merge_network(rows), "a", ""))
      .code("FLIP_SLABS(a, size)", flips);
}

void fit_shared_rows(const Target& target, const Setting& setting, BlockShape& shape,
                     uint32_t spare_shared_bytes) {
  if (target.device().webgpu) spare_shared_bytes += kMostWgslSharedBytes;
  const uint32_t limit = target.device().shared_bytes - spare_shared_bytes;
  // A round takes rows from both ends, since a flip pairs them.
  const auto legal = [&](uint32_t shared_rows) {
    shape.shared_rows = shared_rows;
    return (shared_rows == shape.rows || shared_rows % 2 == 0) && shape.shared_bytes() <= limit;
  };
  uint32_t most = shape.rows;
  while (most > 0 && !legal(most)) --most;
  if (most == 0) {
    legal(std::min(shape.rows, 2U));
    setting.fail(concat(
        "a block of ", shape.name(), " needs at least ", shape.shared_bytes() + spare_shared_bytes,
        " bytes of shared memory, but device.shared_bytes is ", target.device().shared_bytes));
  }
  if (const uint32_t chosen = setting.number(most); chosen > most || !legal(chosen)) {
    setting.fail(concat("must be from ", std::min(most, 2U), " to ", most,
                        ", and even unless it equals the rows, not ", chosen));
  }
}

BlockShape read_block_shape(const Target& target, const Setting& setting, uint32_t words,
                            uint32_t spare_shared_bytes) {
  const DeviceLimits& device = target.device();
  const uint32_t most_slabs = std::min(kMaxSlabs, device.max_invocations / device.lanes);
  const uint32_t usual_slabs = std::min({most_slabs, words <= 2 ? 16U : 8U, 256 / device.lanes});
  BlockShape shape{device.lanes, setting["rows"].number(words == 1 ? 16 : 8),
                   setting["slabs"].number(usual_slabs), 0, words};
  if (shape.slabs > most_slabs) {
    setting["slabs"].fail(concat("must be from 1 to ", most_slabs, ", not ", shape.slabs,
                                 ", since device.max_invocations is ", device.max_invocations));
  }
  shape.unroll = setting["unroll"].flag();
  fit_shared_rows(target, setting["shared_rows"], shape, spare_shared_bytes);
  return shape;
}

}  // namespace hotsort::gen
