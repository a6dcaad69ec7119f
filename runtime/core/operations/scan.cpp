// Scan, select and unique, which share the outputs of their total.
#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

bool is_given(const HotSortMemory& memory) {
  return memory.buffer != VK_NULL_HANDLE || memory.offset != 0 || memory.bytes != 0;
}

HotSortResult translate_total(const Sorter& sorter, const Reporter& reporter, const char* name,
                              const HotSortMemory& total, const HotSortMemory& grid,
                              uint32_t workgroup_size, Call& call) {
  if (is_given(total)) {
    call.inputs[Input::kTotal] = 1;
    call.add({name, total, Input::kTotalOut, 4, 4, Use::kWritten});
  }
  if (workgroup_size != 0) {
    call.inputs[Input::kWorkgroupSize] = workgroup_size;
    call.inputs[Input::kGridLimitX] = sorter.abilities.grid[0];
    call.add(
        {"grid_out", grid, Input::kGridOut, sizeof(VkDispatchIndirectCommand), 4, Use::kWritten});
  } else if (is_given(grid)) {
    return reporter.fail(kInvalid, "grid_out is given without a workgroup_size.");
  }
  return HOTSORT_SUCCESS;
}

HotSortResult translate_scan(const Sorter& sorter, const Reporter& reporter, const void* problem,
                             Call& call) {
  HotSortScan scan;
  HOTSORT_TRY(read_sized(reporter, "HotSortScan", problem,
                         HOTSORT_SIZE_THROUGH(HotSortScan, grid_out), &scan, sizeof scan));
  if (scan.flags >= HOTSORT_SCAN_INCLUSIVE * 2) {
    return reporter.fail(kInvalid, "The scan flags 0x%X are unknown.", scan.flags);
  }
  HOTSORT_TRY(translate_count(reporter, scan.count, scan.flags & HOTSORT_SCAN_COUNT_ON_DEVICE,
                              scan.device_count, "HOTSORT_SCAN_COUNT_ON_DEVICE", call));
  call.inputs[Input::kInclusive] = (scan.flags & HOTSORT_SCAN_INCLUSIVE) != 0;
  const uint64_t bytes = uint64_t{scan.count} * 4;
  call.add({"words_in", scan.words_in, Input::kKeysIn, bytes, 4, Use::kRead});
  call.add({"sums_out", scan.sums_out, Input::kKeysOut, bytes, 4, Use::kWritten, Input::kKeysIn});
  call.scratch = scan.scratch;
  return translate_total(sorter, reporter, "total_out", scan.total_out, scan.grid_out,
                         scan.workgroup_size, call);
}

// A forgotten flag or a sorter of the wrong type would otherwise leave an output unwritten.
HotSortResult check_select(const Sorter& sorter, const Reporter& reporter,
                           const HotSortSelect& select) {
  if (select.flags >= HOTSORT_SELECT_POSITIONS * 2) {
    return reporter.fail(kInvalid, "The select flags 0x%X are unknown.", select.flags);
  }
  if (!(select.flags & HOTSORT_SELECT_POSITIONS) && select.positions_out.bytes != 0) {
    return reporter.fail(kInvalid, "positions_out is given without HOTSORT_SELECT_POSITIONS.");
  }
  if (sorter.value_bytes == 0 && !(select.flags & HOTSORT_SELECT_NO_VALUES) &&
      select.values_out.bytes != 0) {
    return reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE,
                         "values_out needs a sorter with value_bytes 4 or 8, not 0.");
  }
  return HOTSORT_SUCCESS;
}

HotSortResult translate_select(const Sorter& sorter, const Reporter& reporter, const void* problem,
                               Call& call) {
  HotSortSelect select;
  HOTSORT_TRY(read_sized(reporter, "HotSortSelect", problem,
                         HOTSORT_SIZE_THROUGH(HotSortSelect, grid_out), &select, sizeof select));
  HOTSORT_TRY(check_select(sorter, reporter, select));
  HOTSORT_TRY(translate_count(reporter, select.count, select.flags & HOTSORT_SELECT_COUNT_ON_DEVICE,
                              select.device_count, "HOTSORT_SELECT_COUNT_ON_DEVICE", call));
  const bool keys = !(select.flags & HOTSORT_SELECT_NO_KEYS);
  const bool values = !(select.flags & HOTSORT_SELECT_NO_VALUES);
  const bool positions = select.flags & HOTSORT_SELECT_POSITIONS;
  call.inputs[Input::kNoKeyOutput] = !keys;
  call.inputs[Input::kNoValues] = !values;
  call.inputs[Input::kPositions] = positions;

  const auto add = [&](const char* name, const HotSortMemory& memory, Input input, uint32_t width,
                       Use use) {
    call.add({name, memory, input, uint64_t{select.count} * width, width, use});
  };
  const uint32_t key_bytes = keys ? sorter.key_type->bits / 8 : 0;
  const uint32_t value_bytes = values ? sorter.value_bytes : 0;
  add("keep", select.keep, Input::kKeep, 4, Use::kRead);
  add("keys_in", select.keys_in, Input::kKeysIn, key_bytes, Use::kRead);
  add("keys_out", select.keys_out, Input::kKeysOut, key_bytes, Use::kWritten);
  add("values_in", select.values_in, Input::kValuesIn, value_bytes, Use::kRead);
  add("values_out", select.values_out, Input::kValuesOut, value_bytes, Use::kWritten);
  add("positions_out", select.positions_out, Input::kPositionsOut, positions ? 4 : 0,
      Use::kWritten);
  call.scratch = select.scratch;
  return translate_total(sorter, reporter, "count_out", select.count_out, select.grid_out,
                         select.workgroup_size, call);
}

HotSortResult translate_compared_bits(const Reporter& reporter, const HotSortUnique& unique,
                                      uint32_t key_bits, format::Inputs& inputs) {
  if (unique.flags & HOTSORT_UNIQUE_BIT_RANGE) {
    if (unique.low_bit > unique.high_bit || unique.high_bit > key_bits) {
      return reporter.fail(kInvalid, "The bit range [%u, %u) is not within the key's [0, %u).",
                           unique.low_bit, unique.high_bit, key_bits);
    }
    inputs[Input::kIgnoredLowBits] = unique.low_bit;
    inputs[Input::kIgnoredHighBits] = key_bits - unique.high_bit;
  } else if (unique.low_bit != 0 || unique.high_bit != 0) {
    return reporter.fail(kInvalid, "A bit range is given without HOTSORT_UNIQUE_BIT_RANGE.");
  }
  return HOTSORT_SUCCESS;
}

HotSortResult translate_unique(const Sorter& sorter, const Reporter& reporter, const void* problem,
                               Call& call) {
  HotSortUnique unique;
  HOTSORT_TRY(read_sized(reporter, "HotSortUnique", problem,
                         HOTSORT_SIZE_THROUGH(HotSortUnique, grid_out), &unique, sizeof unique));
  if (unique.flags >= HOTSORT_UNIQUE_NO_BOUNDARY_OUTPUT * 2) {
    return reporter.fail(kInvalid, "The unique flags 0x%X are unknown.", unique.flags);
  }
  HOTSORT_TRY(translate_compared_bits(reporter, unique, sorter.key_type->bits, call.inputs));
  HOTSORT_TRY(translate_count(reporter, unique.count, unique.flags & HOTSORT_UNIQUE_COUNT_ON_DEVICE,
                              unique.device_count, "HOTSORT_UNIQUE_COUNT_ON_DEVICE", call));
  const bool keys = !(unique.flags & HOTSORT_UNIQUE_NO_KEY_OUTPUT);
  const bool boundaries = !(unique.flags & HOTSORT_UNIQUE_NO_BOUNDARY_OUTPUT);
  call.inputs[Input::kNoKeyOutput] = !keys;
  call.inputs[Input::kPositions] = boundaries;

  const uint64_t count = unique.count;
  const uint32_t key_bytes = sorter.key_type->bits / 8;
  call.add({"keys_in", unique.keys_in, Input::kKeysIn, count * key_bytes, key_bytes, Use::kRead});
  call.add({"keys_out", unique.keys_out, Input::kKeysOut, keys ? count * key_bytes : 0, key_bytes,
            Use::kWritten});
  call.add({"boundaries_out", unique.boundaries_out, Input::kPositionsOut,
            boundaries ? (count + 1) * 4 : 0, 4, Use::kWritten});
  call.scratch = unique.scratch;
  return translate_total(sorter, reporter, "count_out", unique.count_out, unique.grid_out,
                         unique.workgroup_size, call);
}

}  // namespace

const Translator kScan{format::Operation::kScan, translate_scan};
const Translator kSelect{format::Operation::kSelect, translate_select};
const Translator kUnique{format::Operation::kUnique, translate_unique};

}  // namespace hotsort::runtime
