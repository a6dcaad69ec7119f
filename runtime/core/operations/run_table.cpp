#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

HotSortResult check_field(const Reporter& reporter, const HotSortRunTable& table,
                          uint32_t key_bits) {
  if (table.low_bit > table.high_bit || table.high_bit > key_bits) {
    return reporter.fail(kInvalid, "The field [%u, %u) is not within the key's [0, %u).",
                         table.low_bit, table.high_bit, key_bits);
  }
  if (table.high_bit - table.low_bit > HOTSORT_MAX_FIELD_BITS) {
    return reporter.fail(kInvalid, "The field [%u, %u) has %u bits, but the limit is %d.",
                         table.low_bit, table.high_bit, table.high_bit - table.low_bit,
                         HOTSORT_MAX_FIELD_BITS);
  }
  return HOTSORT_SUCCESS;
}

HotSortResult translate_tests(const Reporter& reporter, const HotSortRunTable& table,
                              uint32_t key_bits, format::Inputs& inputs) {
  const bool matches = table.flags & HOTSORT_RUN_TABLE_MATCHES;
  if (!matches && (table.match_mask | table.match_value) != 0) {
    return reporter.fail(kInvalid, "A match is given without HOTSORT_RUN_TABLE_MATCHES.");
  }
  // A mask may be wider than the keys, as ~0 is; a value that no key can have is a mistake.
  if (key_bits == 32 && table.match_value > UINT32_MAX) {
    return reporter.fail(kInvalid, "The match value 0x%llX does not fit a 32-bit key.",
                         Long(table.match_value));
  }
  inputs[Input::kMatches] = matches;
  inputs[Input::kMatchMask] = table.match_mask;
  inputs[Input::kMatchValue] = table.match_value;
  inputs[Input::kSameMask] = table.same_mask;
  inputs[Input::kDifferMask] = table.differ_mask;
  return HOTSORT_SUCCESS;
}

HotSortResult translate_run_table(const Sorter& sorter, const Reporter& reporter,
                                  const void* problem, Call& call) {
  HotSortRunTable table;
  HOTSORT_TRY(read_sized(reporter, "HotSortRunTable", problem,
                         HOTSORT_SIZE_THROUGH(HotSortRunTable, differ_mask), &table, sizeof table));
  HOTSORT_TRY(check_reserved(reporter, "HotSortRunTable", table.reserved));
  if (table.flags >= HOTSORT_RUN_TABLE_MATCHES * 2) {
    return reporter.fail(kInvalid, "The run table flags 0x%X are unknown.", table.flags);
  }
  const uint32_t key_bits = sorter.key_type->bits;
  HOTSORT_TRY(check_field(reporter, table, key_bits));
  HOTSORT_TRY(translate_tests(reporter, table, key_bits, call.inputs));
  HOTSORT_TRY(translate_count(reporter, table.count,
                              table.flags & HOTSORT_RUN_TABLE_COUNT_ON_DEVICE, table.device_count,
                              "HOTSORT_RUN_TABLE_COUNT_ON_DEVICE", call));
  call.inputs[Input::kIgnoredLowBits] = table.low_bit;
  call.inputs[Input::kIgnoredHighBits] = key_bits - table.high_bit;
  const uint32_t key_bytes = key_bits / 8;
  call.add({"keys", table.keys, Input::kKeysIn, uint64_t{table.count} * key_bytes, key_bytes,
            Use::kRead});
  call.add({"table", table.table, Input::kTable,
            uint64_t{sizeof(HotSortRun)} << (table.high_bit - table.low_bit), 4, Use::kWritten});
  call.scratch = table.scratch;
  return HOTSORT_SUCCESS;
}

}  // namespace

const Translator kRunTable{format::Operation::kRunTable, translate_run_table};

}  // namespace hotsort::runtime
