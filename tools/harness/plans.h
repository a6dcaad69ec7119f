// Looking into a bundle's plans, without a device.
#pragma once

#include <string>
#include <vector>

#include "runtime/format/bundle.h"

namespace hotsort::tools {

// Throws if the bytes are damaged. The result points into them.
format::Bundle open_bundle(const std::string& bytes);

// Its sort algorithms, without "auto".
std::vector<std::string> algorithms_of(const format::Target& target);

struct Evaluation {
  std::string refusal;  // If there is one, nothing else counts.
  uint64_t scratch_bytes = 0;
  std::vector<format::Dispatch> dispatches;
};

Evaluation evaluate_plan(const format::Plan& plan, const format::Inputs& inputs);

// With no addresses a sort is in place. This one is out of place, and alone in its call.
format::Inputs out_of_place(format::Inputs inputs);

// The counts up to `max_count` whose steps differ from those of the count before.
std::vector<uint64_t> find_thresholds(const format::Plan& plan, format::Inputs inputs,
                                      uint64_t max_count);

}  // namespace hotsort::tools
