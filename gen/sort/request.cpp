#include "gen/sort/request.h"

namespace hotsort::gen {
namespace {

using format::Input;

enum Shift : uint32_t {
  kKeyKind = 0,
  kDescending = 2,
  kArgsort = 3,
  kKeyOutput = 4,
  kTiesByValue = 5,
  kCountOnDevice = 6,
  kLowBit = 8,
  kHighBit = 16,
  kValueBits = 24,
};

// Records count as keys followed by values: see templates/lib/options.glsl.
Elements read_elements(PlanBuilder& plan, Input keys, const Value& key_bytes, Input values,
                       const Value& value_bytes, const Value& records) {
  const Array first = plan.array(keys, key_bytes + records * value_bytes);
  const Array second = plan.array(values, (!records) * value_bytes);
  return {first.part(0, key_bytes),
          {select(records, first.address + key_bytes, second.address), value_bytes}};
}

}  // namespace

Elements take_elements(Scratch& scratch, ElementWidth element, const Value& count) {
  return {scratch.take(count * element.key_bytes()), scratch.take(count * element.value_bytes)};
}

SortRequest read_sort_request(PlanBuilder& plan, ElementWidth element,
                              const Value& output_multiple) {
  const Value count = plan.count(), room = round_up(count, output_multiple);
  const Value on_device = plan.flag(Input::kCountOnDevice);
  const Value argsort = plan.input(Input::kArgsort, element.value_bytes == 4);
  const Value key_output = !plan.input(Input::kNoKeyOutput, element.value_bytes == 4);
  const Value records = plan.input(Input::kRecords, element.fills_records());
  const auto last_kind =
      element.key_bits == 16 ? format::KeyKind::kBrainFloat : format::KeyKind::kFloat;
  return {
      .element = element,
      .count = count,
      .in = read_elements(plan, Input::kKeysIn, count * element.key_bytes(), Input::kValuesIn,
                          (!argsort) * count * element.value_bytes, records),
      .out = read_elements(plan, Input::kKeysOut, key_output * room * element.key_bytes(),
                           Input::kValuesOut, room * element.value_bytes, records),
      .device_count = {on_device, plan.array(Input::kCountAddress, on_device * 4),
                       plan.input(Input::kTypicalCount, UINT32_MAX)},
      .order = {plan.input(Input::kKeyKind, static_cast<uint64_t>(last_kind)),
                plan.flag(Input::kDescending), plan.input(Input::kIgnoredLowBits, element.key_bits),
                plan.input(Input::kIgnoredHighBits, element.key_bits),
                plan.input(Input::kTiesByValue, element.value_bytes > 0),
                plan.input(Input::kUnusedValueBits, element.value_bytes * uint64_t{8}),
                plan.flag(Input::kNumpyOrder)},
      .argsort = argsort,
      .key_output = key_output,
      .no_scratch = plan.flag(Input::kNoScratch),
      .alone = plan.flag(Input::kAlone),
      .known_multiprocessors = plan.input(Input::kMultiprocessors, format::kMaxMultiprocessors)};
}

SortRequest SortRequest::with(const Value& smaller_count, Range usual,
                              const Value& guest_up_to) const {
  const DeviceCount counted{device_count.given, device_count.word, device_count.typical,
                            guest_up_to};
  return {element,
          smaller_count,
          in,
          out,
          counted,
          order,
          argsort,
          key_output,
          no_scratch,
          alone,
          known_multiprocessors,
          out_of_place,
          usual};
}

Value SortRequest::expected_count() const {
  return select(device_count.typical, min(device_count.typical, count), count);
}

Value SortRequest::key_bits() const {
  return element.key_bits - order.ignored_high_bits - order.ignored_low_bits;
}

Value SortRequest::value_bits() const {
  return order.ties_by_value * (element.value_bytes * uint64_t{8} - order.unused_value_bits);
}

Value SortRequest::ties_visible() const {
  return !whole_key() || order.numpy_order || (element.value_bytes > 0 && !order.ties_by_value);
}

Value SortRequest::word() const {
  // A 16-bit key is held in the top of a word.
  const uint32_t held_bits = element.key_words() * 32;
  const Value low_bit = order.ignored_low_bits + (held_bits - element.key_bits);
  return order.key_kind << kKeyKind | order.descending << kDescending | argsort << kArgsort |
         key_output << kKeyOutput | order.ties_by_value << kTiesByValue |
         device_count.given << kCountOnDevice | low_bit << kLowBit |
         (held_bits - order.ignored_high_bits) << kHighBit | value_bits() << kValueBits;
}

Arguments SortRequest::arguments() const {
  return {{"count_address", reads(device_count.word)}, {"count", count}, {"request", word()}};
}

Macros request_macros() {
  return Macros()
      .number("REQUEST_KEY_KIND", kKeyKind)
      .number("REQUEST_DESCENDING", kDescending)
      .number("REQUEST_ARGSORT", kArgsort)
      .number("REQUEST_KEY_OUTPUT", kKeyOutput)
      .number("REQUEST_TIES_BY_VALUE", kTiesByValue)
      .number("REQUEST_COUNT_ON_DEVICE", kCountOnDevice)
      .number("REQUEST_LOW_BIT", kLowBit)
      .number("REQUEST_HIGH_BIT", kHighBit)
      .number("REQUEST_VALUE_BITS", kValueBits)
      .number("KEY_KIND_UNSIGNED", static_cast<uint32_t>(format::KeyKind::kUnsigned))
      .number("KEY_KIND_FLOAT", static_cast<uint32_t>(format::KeyKind::kFloat));
}

}  // namespace hotsort::gen
