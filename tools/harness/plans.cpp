#include "tools/harness/plans.h"

#include <algorithm>

#include "runtime/core/report.h"
#include "tools/harness/runtime_error.h"

namespace hotsort::tools {

format::Bundle open_bundle(const std::string& bytes) {
  format::Bundle bundle;
  if (const format::Fault fault = bundle.open(bytes.data(), bytes.size())) {
    check_runtime(runtime::Reporter{keep_runtime_message}.fail(fault));
  }
  return bundle;
}

std::vector<std::string> algorithms_of(const format::Target& target) {
  std::vector<std::string> names;
  for (const format::Plan plan : target.plans()) {
    if (plan.operation == format::Operation::kSort) names.emplace_back(plan.name);
  }
  std::erase(names, "auto");
  return names;
}

Evaluation evaluate_plan(const format::Plan& plan, const format::Inputs& inputs) {
  format::Values values;
  plan.evaluate(inputs, values);
  if (const char* refusal = plan.refusal(values)) return {refusal};
  Evaluation evaluation{"", values[plan.scratch_value]};
  format::Dispatch dispatch;
  for (format::LiveDispatches live(plan, values); live.next(dispatch);) {
    evaluation.dispatches.push_back(dispatch);
  }
  return evaluation;
}

format::Inputs out_of_place(format::Inputs inputs) {
  inputs[format::Input::kKeysOut] = uint64_t{1} << 40;
  inputs[format::Input::kValuesOut] = uint64_t{2} << 40;
  inputs[format::Input::kAlone] = 1;
  return inputs;
}

std::vector<uint64_t> find_thresholds(const format::Plan& plan, format::Inputs inputs,
                                      uint64_t max_count) {
  const auto steps_at = [&](uint64_t count) {
    inputs[format::Input::kCount] = count;
    std::vector<uint32_t> steps;
    for (const auto& dispatch : evaluate_plan(plan, inputs).dispatches)
      steps.push_back(dispatch.step);
    return steps;
  };
  // Steps do not come back once they have changed, so each change can be found by bisection.
  std::vector<uint64_t> thresholds;
  const std::vector<uint32_t> last = steps_at(max_count);
  for (uint64_t same = 0; steps_at(same) != last || (same == 0 && max_count > 0);) {
    const std::vector<uint32_t> current = steps_at(same);
    uint64_t different = same == 0 ? 1 : max_count;
    while (different - same > 1) {
      const uint64_t middle = same + (different - same) / 2;
      (steps_at(middle) == current ? same : different) = middle;
    }
    thresholds.push_back(same = different);
  }
  return thresholds;
}

}  // namespace hotsort::tools
