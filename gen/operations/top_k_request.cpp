#include "gen/operations/top_k_request.h"

namespace hotsort::gen {
namespace {

using format::Input;

// Images take the place of the buffers of keys and indices.
Array buffer_of(const TopKRequest& request, Input input, const Value& bytes) {
  return request.images ? Array{0, 0} : request.plan.array(input, bytes);
}

}  // namespace

TopKRequest::TopKRequest(const Target& target, PlanBuilder& plan)
    : target(target),
      plan(plan),
      images(plan.operation() == format::Operation::kTopKImages),
      key_bytes(target.element.key_words() * 4),
      key_bits(images ? 32 : target.element.key_bits),
      settings(target, key_bytes / 4 + 1),
      length(plan.count()),
      rows(plan.input(Input::kRowCount, UINT32_MAX)),
      k(plan.input(Input::kK, UINT32_MAX)),
      filled(min(k, length)),
      writes_keys(!plan.flag(Input::kNoKeyOutput)),
      writes_indices(!plan.flag(Input::kNoValueOutput)),
      unsorted(plan.flag(Input::kUnsorted)) {
  plan.flag(Input::kNumpyOrder);  // The kernels know it by lib/options.glsl.
}

KernelSource TopKRequest::kernel(const std::string& name, const std::string& shape,
                                 uint32_t invocations, const Macros& macros) const {
  const std::string variant = !images ? shape : shape.empty() ? "images" : shape + " images";
  const Macros image_macros =
      Macros()
          .choice("IMAGES", 1)
          .code("KEY_FORMAT", target.element.key_bits == 16 ? "rgba16f" : "rgba32f");
  return target.kernel("top_k/" + name + ".comp", variant, invocations,
                       Macros(macros)
                           .choice("KEY_BITS", key_bytes * 8)
                           .choice("VALUE_WORDS", 1)
                           .choice("STORED_BITS", key_bits)
                           .add(images ? image_macros : Macros()));
}

Macros TopKRequest::row_macros(uint32_t held) const {
  return BlockShape{target.device().lanes, held, 1, held, key_bytes / 4 + 1}.macros();
}

Arguments TopKRequest::common_arguments(const Value& pushed_k) const {
  const auto last_kind = key_bits == 16 ? format::KeyKind::kBrainFloat : format::KeyKind::kFloat;
  return {{"key_kind", plan.input(Input::kKeyKind, static_cast<uint64_t>(last_kind))},
          {"largest", plan.flag(Input::kDescending)},
          {"row_count", rows},
          {"k", pushed_k}};
}

Arguments TopKRequest::input_arguments() const {
  const Value given_stride = plan.input(Input::kRowStride, UINT32_MAX);
  const Value stride = select(given_stride, given_stride, length);
  const Value has_begins = plan.flag(Input::kRowBeginsOnDevice);
  const Value has_lengths = plan.flag(Input::kRowLengthsOnDevice);
  const Value keys = (rows - 1) * stride + length;
  return {{"keys_in", reads(buffer_of(*this, Input::kKeysIn, keys * target.element.key_bytes()))},
          {"row_begins", reads(plan.array(Input::kBegins, has_begins * rows * 4))},
          {"row_lengths", reads(plan.array(Input::kRowLengths, has_lengths * rows * 4))},
          {"begins_on_device", has_begins},
          {"lengths_on_device", has_lengths},
          {"row_length", length},
          {"row_stride", stride}};
}

Arguments TopKRequest::output_arguments() const {
  return {{"keys_out", writes(keys_out())},
          {"indices_out", writes(indices_out())},
          {"writes_keys", writes_keys},
          {"writes_indices", writes_indices}};
}

Array TopKRequest::keys_out() const {
  return buffer_of(*this, Input::kKeysOut, writes_keys * rows * k * target.element.key_bytes());
}

Array TopKRequest::indices_out() const {
  return buffer_of(*this, Input::kValuesOut, writes_indices * rows * k * 4);
}

}  // namespace hotsort::gen
