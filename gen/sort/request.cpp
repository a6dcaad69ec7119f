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

Value expect(const Value& count, const Value& typical) {
  return select(typical, min(typical, count), count);
}

}  // namespace

SortRequest::SortRequest(PlanBuilder& plan, ElementWidth element, const Value& output_multiple)
    : element(element),
      count(plan.count()),
      count_on_device(plan.flag(Input::kCountOnDevice)),
      expected_count(expect(count, plan.input(Input::kTypicalCount, UINT32_MAX))),
      key_kind(plan.input(Input::kKeyKind, static_cast<uint64_t>(format::KeyKind::kFloat))),
      descending(plan.flag(Input::kDescending)),
      argsort(plan.input(Input::kArgsort, element.value_bytes == 4)),
      key_output(!plan.input(Input::kNoKeyOutput, element.value_bytes == 4)),
      ties_by_value(plan.input(Input::kTiesByValue, element.value_bytes > 0)),
      value_bits(element.value_words() * uint64_t{32} -
                 plan.input(Input::kUnusedValueBits, element.value_words() * uint64_t{32})),
      low_bit(plan.input(Input::kIgnoredLowBits, element.key_bits)),
      high_bit(element.key_bits - plan.input(Input::kIgnoredHighBits, element.key_bits)),
      no_scratch(plan.flag(Input::kNoScratch)),
      count_word(plan.array(Input::kCountAddress, count_on_device * 4)),
      keys_in(plan.array(Input::kKeysIn, count * element.key_bytes())),
      keys_out(plan.array(Input::kKeysOut,
                          key_output * round_up(count, output_multiple) * element.key_bytes())),
      values_in(plan.array(Input::kValuesIn, (!argsort) * count * element.value_bytes)),
      values_out(
          plan.array(Input::kValuesOut, round_up(count, output_multiple) * element.value_bytes)) {}

SortRequest::SortRequest(const SortRequest& request, const Value& other_count)
    : element(request.element),
      count(other_count),
      count_on_device(request.count_on_device),
      expected_count(min(request.expected_count, other_count)),
      key_kind(request.key_kind),
      descending(request.descending),
      argsort(request.argsort),
      key_output(request.key_output),
      ties_by_value(request.ties_by_value),
      value_bits(request.value_bits),
      low_bit(request.low_bit),
      high_bit(request.high_bit),
      no_scratch(request.no_scratch),
      count_word(request.count_word),
      keys_in(request.keys_in),
      keys_out(request.keys_out),
      values_in(request.values_in),
      values_out(request.values_out) {}

Value SortRequest::out_of_place() const {
  const auto apart = [](const Array& in, const Array& out) {
    return !in.bytes || !out.bytes || in.address != out.address;
  };
  return apart(keys_in, keys_out) && apart(values_in, values_out);
}

Value SortRequest::word() const {
  return key_kind << kKeyKind | descending << kDescending | argsort << kArgsort |
         key_output << kKeyOutput | ties_by_value << kTiesByValue |
         count_on_device << kCountOnDevice | low_bit << kLowBit | high_bit << kHighBit |
         value_bits << kValueBits;
}

Arguments SortRequest::arguments() const {
  return {{"count_address", reads(count_word)}, {"count", count}, {"request", word()}};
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
