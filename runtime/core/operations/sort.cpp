#include "runtime/core/operations/operations.h"

namespace hotsort::runtime {
namespace {

HotSortResult check_flags(const Sorter& sorter, const Reporter& reporter, uint32_t flags) {
  if (flags >= HOTSORT_SORT_SLAB_ORDER * 2) {
    return reporter.fail(kInvalid, "The sort flags 0x%X are unknown.", flags);
  }
  if ((flags & HOTSORT_SORT_ARGSORT) && sorter.value_bytes != 4) {
    return reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE,
                         "HOTSORT_SORT_ARGSORT needs a sorter with value_bytes 4, not %u.",
                         sorter.value_bytes);
  }
  if ((flags & HOTSORT_SORT_NO_KEY_OUTPUT) && !(flags & HOTSORT_SORT_ARGSORT)) {
    return reporter.fail(kInvalid, "Only an argsort may leave out the key output.");
  }
  return HOTSORT_SUCCESS;
}

HotSortResult check_records(const Reporter& reporter, const HotSortSort& sort) {
  if (sort.flags & HOTSORT_SORT_ARGSORT) {
    return reporter.fail(kInvalid, "A sorter of records takes no HOTSORT_SORT_ARGSORT.");
  }
  if (sort.values_in.bytes != 0 || sort.values_out.bytes != 0) {
    return reporter.fail(kInvalid,
                         "Records hold their values, so values_in and values_out must be zeroed.");
  }
  return HOTSORT_SUCCESS;
}

HotSortResult translate_order(const Sorter& sorter, const Reporter& reporter,
                              const HotSortSort& sort, format::Inputs& inputs) {
  const uint32_t key_bits = sorter.key_type->bits;
  if (sort.flags & HOTSORT_SORT_BIT_RANGE) {
    if (sort.low_bit > sort.high_bit || sort.high_bit > key_bits) {
      return reporter.fail(kInvalid, "The bit range [%u, %u) is not within the key's [0, %u).",
                           sort.low_bit, sort.high_bit, key_bits);
    }
    inputs[Input::kIgnoredLowBits] = sort.low_bit;
    inputs[Input::kIgnoredHighBits] = key_bits - sort.high_bit;
    if (sort.high_bit - sort.low_bit < key_bits) inputs[Input::kNumpyOrder] = 0;
  } else if (sort.low_bit != 0 || sort.high_bit != 0) {
    return reporter.fail(kInvalid, "A bit range is given without HOTSORT_SORT_BIT_RANGE.");
  }
  const uint32_t value_bits = sorter.value_bytes * 8;
  if ((sort.flags & HOTSORT_SORT_TIES_BY_VALUE) && value_bits > 0 &&
      !(sort.flags & HOTSORT_SORT_ARGSORT)) {
    if (sort.value_bits > value_bits) {
      return reporter.fail(kInvalid, "value_bits is %u, but the values have %u bits.",
                           sort.value_bits, value_bits);
    }
    inputs[Input::kTiesByValue] = 1;
    inputs[Input::kUnusedValueBits] = sort.value_bits != 0 ? value_bits - sort.value_bits : 0;
  }
  inputs[Input::kDescending] = (sort.flags & HOTSORT_SORT_DESCENDING) != 0;
  return HOTSORT_SUCCESS;
}

void add_arrays(const Sorter& sorter, const HotSortSort& sort, Call& call) {
  const uint64_t count = sort.count;
  uint64_t room = count;
  if (sort.flags & HOTSORT_SORT_SLAB_ORDER) {
    const format::Plan& plan = sorter.ready(format::Operation::kSort).plan;
    const uint64_t slab = uint64_t{plan.property(format::Property::kSlabLanes)} *
                          plan.property(format::Property::kSlabRows);
    if (slab > 0) room = (count + slab - 1) / slab * slab;
  }
  const bool records = call.inputs[Input::kRecords] != 0;
  const uint32_t key_bytes = records ? 8 : sorter.key_type->bits / 8;
  const uint32_t value_bytes = records ? 0 : sorter.value_bytes;
  call.add({"keys_in", sort.keys_in, Input::kKeysIn, count * key_bytes, key_bytes, Use::kRead});
  if (!(sort.flags & HOTSORT_SORT_NO_KEY_OUTPUT)) {
    call.add({"keys_out", sort.keys_out, Input::kKeysOut, room * key_bytes, key_bytes,
              Use::kWritten, Input::kKeysIn});
  }
  if (!(sort.flags & HOTSORT_SORT_ARGSORT)) {
    call.add({"values_in", sort.values_in, Input::kValuesIn, count * value_bytes, value_bytes,
              Use::kRead});
  }
  call.add({"values_out", sort.values_out, Input::kValuesOut, room * value_bytes, value_bytes,
            Use::kWritten, Input::kValuesIn});
  if (sort.flags & HOTSORT_SORT_COUNT_ON_DEVICE) {
    call.add({"device_count", sort.device_count, Input::kCountAddress, 4, 4, Use::kRead});
  }
  call.scratch = sort.scratch;
}

HotSortResult translate_sort(const Sorter& sorter, const Reporter& reporter, const void* problem,
                             Call& call) {
  HotSortSort sort;
  HOTSORT_TRY(read_sized(reporter, "HotSortSort", problem,
                         HOTSORT_SIZE_THROUGH(HotSortSort, value_bits), &sort, sizeof sort));
  HOTSORT_TRY(check_flags(sorter, reporter, sort.flags));
  HOTSORT_TRY(translate_key_type(sorter, reporter, sort.key_type, call));
  HOTSORT_TRY(translate_order(sorter, reporter, sort, call.inputs));
  if (sorter.flags & HOTSORT_SORTER_RECORDS) {
    HOTSORT_TRY(check_records(reporter, sort));
    call.inputs[Input::kRecords] = 1;
  }
  // A forgotten flag or a sorter of the wrong type would otherwise give a quietly wrong result.
  if (sorter.value_bytes == 0 && sort.values_out.bytes != 0) {
    return reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE,
                         "values_out needs a sorter with value_bytes 4 or 8, not 0.");
  }
  if (sort.flags & HOTSORT_SORT_COUNT_ON_DEVICE) {
    call.inputs[Input::kCountOnDevice] = 1;
    call.inputs[Input::kTypicalCount] = sort.typical_count;
  } else if (sort.device_count.bytes != 0) {
    return reporter.fail(kInvalid, "device_count is given without HOTSORT_SORT_COUNT_ON_DEVICE.");
  }
  call.inputs[Input::kCount] = sort.count;
  call.inputs[Input::kArgsort] = (sort.flags & HOTSORT_SORT_ARGSORT) != 0;
  call.inputs[Input::kNoKeyOutput] = (sort.flags & HOTSORT_SORT_NO_KEY_OUTPUT) != 0;
  call.inputs[Input::kNoScratch] = (sort.flags & HOTSORT_SORT_NO_SCRATCH) != 0;
  call.inputs[Input::kSlabOrder] = (sort.flags & HOTSORT_SORT_SLAB_ORDER) != 0;
  add_arrays(sorter, sort, call);
  return HOTSORT_SUCCESS;
}

}  // namespace

HotSortResult translate_key_type(const Sorter& sorter, const Reporter& reporter, uint32_t key_type,
                                 Call& call) {
  const KeyType* type = key_type == 0 ? sorter.key_type : find_key_type(key_type);
  if (type == nullptr) return reporter.fail(kInvalid, "Key type %u is unknown.", key_type);
  if (type->bits != sorter.key_type->bits) {
    return reporter.fail(kInvalid, "The keys are %s, but the sorter was made for %u-bit keys.",
                         type->name, sorter.key_type->bits);
  }
  call.inputs[Input::kKeyKind] = static_cast<uint64_t>(type->kind);
  call.inputs[Input::kNumpyOrder] = (sorter.flags & HOTSORT_SORTER_NUMPY_ORDER) && type->is_float();
  return HOTSORT_SUCCESS;
}

const Translator kSort{format::Operation::kSort, translate_sort};

}  // namespace hotsort::runtime
