#include "gen/target.h"

#include <filesystem>

#include "gen/sort/request.h"
#include "gen/support/error.h"

namespace hotsort::gen {

std::string ElementWidth::name() const {
  return value_bytes == 0 ? concat(key_bits) : concat(key_bits, "+", value_bytes * 8);
}

ElementWidth parse_element_type(const std::string& type) {
  const auto bits_of = [](const std::string& name) -> uint32_t {
    if (name == "u16" || name == "i16" || name == "f16" || name == "bf16") return 16;
    if (name == "u32" || name == "i32" || name == "f32") return 32;
    return name == "u64" || name == "i64" || name == "f64" ? 64 : 0;
  };
  const size_t plus = type.find('+');
  const bool paired = plus != std::string::npos;
  const ElementWidth width{bits_of(type.substr(0, plus)),
                           paired ? bits_of(type.substr(plus + 1)) / 8 : 0};
  if (width.key_bits == 0 || (paired && width.value_bytes < 4)) {
    throw Error("The type \"", type,
                "\" is unknown; keys are u16, i16, f16, bf16, u32, i32, f32, u64, i64 or f64, and "
                "+u32 or +u64 adds values.");
  }
  return width;
}

Setting Target::settings(const std::string& section, uint32_t words) const {
  return config.root[section][concat(words * 32)];
}

Setting Target::settings(const std::string& section) const {
  const Setting exact =
      config.root[section][ElementWidth{element.key_words() * 32, element.value_bytes}.name()];
  const Setting by_words = settings(section, element.words());
  if (element.value_bytes > 0) exact.borrow(by_words, by_words.json());
  return exact.present() ? exact : by_words;
}

KernelSource Target::kernel(const std::string& path, const std::string& variant,
                            uint32_t invocations, const Macros& macros) const {
  const std::string stem = std::filesystem::path(path).stem().string();
  const bool sorts = path.starts_with("sort/") || path.starts_with("segmented/");
  // Only a sorter of the C API has options.
  const bool has_options = !device().webgpu && own_slots.empty();
  return {variant.empty() ? stem : stem + " " + variant, path,
          request_macros()
              .number("INVOCATIONS", invocations)
              .number("MAX_GRID_AXIS", PlanBuilder::kMaxGridAxis)
              .number("GRID_WIDTH", PlanBuilder::kGridWidth)
              .number("LANES", device().lanes)
              .choice("EMULATED_SUBGROUPS", device().emulated)
              // Targets for 32-bit keys must do without shaderInt64.
              .choice("INT64", device().int64 && element.key_bits == 64)
              .choice("KEY_BITS", element.key_words() * 32)
              .choice("STORED_BITS", element.key_bits)
              .choice("VALUE_WORDS", element.value_words())
              .choice("WORDS_ONLY", device().webgpu)
              .choice("NARROW_KEYS", sorts && element.key_bits == 16)
              .choice("MAY_TIE_FLOATS", has_options && (sorts || path.starts_with("top_k/")))
              .choice("MAY_INTERLEAVE", has_options && sorts && element.fills_records())
              .add(binds() ? Macros().choice("BINDINGS", 1) : Macros())
              .add(more_macros)
              .add(macros)};
}

uint32_t Target::invocations(uint32_t wanted) const {
  const uint32_t lanes = device().lanes;
  return std::max(std::min(wanted, device().max_invocations) / lanes * lanes, lanes);
}

uint32_t Target::invocations(const Setting& setting, uint32_t fallback) const {
  const uint32_t lanes = device().lanes;
  const uint32_t most = invocations(UINT32_MAX);
  const uint32_t chosen = setting.number(invocations(fallback));
  if (chosen % lanes != 0 || chosen > most) {
    setting.fail(
        concat("must be a multiple of device.lanes from ", lanes, " to ", most, ", not ", chosen));
  }
  return chosen;
}

Value multiprocessors(const Target& target, PlanBuilder& plan) {
  const Value known = plan.input(format::Input::kMultiprocessors, format::kMaxMultiprocessors);
  return select(known, known, target.device().multiprocessors);
}

}  // namespace hotsort::gen
