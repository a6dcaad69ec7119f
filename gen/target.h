// A target in the making: one config, for one element width.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gen/config/config.h"
#include "gen/plan/builder.h"

namespace hotsort::gen {

// Key type and direction are run-time arguments, so kernels vary only by these.
struct ElementWidth {
  uint32_t key_bits = 32;
  uint32_t value_bytes = 0;

  uint32_t key_bytes() const { return key_bits / 8; }
  uint32_t key_words() const { return (key_bits + 31) / 32; }
  uint32_t value_words() const { return value_bytes / 4; }
  uint32_t words() const { return key_words() + value_words(); }
  // As HAS_RECORDS in templates/lib/records.glsl.
  bool has_records() const { return key_words() == 1 && value_bytes == 4; }
  // Whether the caller's elements can be records, or its two arrays hold as many.
  bool fills_records() const { return key_bits == 32 && value_bytes == 4; }
  // Each array stays under 4 GiB.
  uint64_t max_count() const { return UINT32_MAX / std::max(key_bytes(), value_bytes); }
  std::string name() const;  // "32", or "32+32" with values.

  bool operator==(const ElementWidth&) const = default;
};

// From "u32", "f32+u32" and the like.
ElementWidth parse_element_type(const std::string& type);

// How kernels reach memory.
enum class Addressing { kAddresses, kBindings };

struct Target {
  Config config;
  ElementWidth element;
  std::vector<std::string> algorithms;  // The sort algorithms to include; none means all.
  std::deque<PlanBuilder> plans;
  Addressing addressing = Addressing::kAddresses;
  Macros more_macros;  // For every kernel.
  // For a plan whose caller binds the buffers itself: the array in each slot.
  std::vector<format::Input> own_slots;

  bool binds() const { return addressing == Addressing::kBindings; }
  const DeviceLimits& device() const { return config.device; }

  // The part of a config section for elements of `words` 32-bit words: section["64"], say.
  Setting settings(const std::string& section, uint32_t words) const;
  // For this target's elements. A key such as "32+32" takes the place of "64".
  Setting settings(const std::string& section) const;

  // A template, with the macros that templates/lib/kernel.glsl lists. `variant` tells it from
  // others of the same template in reports.
  KernelSource kernel(const std::string& path, const std::string& variant, uint32_t invocations,
                      const Macros& macros = {}) const;

  // The workgroup size nearest to `wanted` that is whole subgroups within the device's limit.
  uint32_t invocations(uint32_t wanted) const;
  // Reads a workgroup size, which must be such a one.
  uint32_t invocations(const Setting& setting, uint32_t fallback) const;

  PlanBuilder& add_plan(format::Operation operation, const std::string& name, uint64_t max_count) {
    return plans.emplace_back(operation, name, max_count);
  }
};

// The device's number if the runtime knows it, or else the config's. A plan must be correct for any
// from 1 to format::kMaxMultiprocessors.
Value multiprocessors(const Target& target, PlanBuilder& plan);

}  // namespace hotsort::gen
