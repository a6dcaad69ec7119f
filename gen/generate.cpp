#include "gen/generate.h"

#include <algorithm>
#include <bit>
#include <set>

#include "gen/operations/operations.h"
#include "gen/plan/encode.h"
#include "gen/plan/slot_rules.h"
#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "gen/support/progress.h"
#include "gen/wgsl/writer.h"

namespace hotsort::gen {
namespace {

struct Use {
  const Target* target;
  const KernelSource* source;
  std::optional<SlotRules> slots;

  Use(const Target& target, const PlanBuilder& plan, uint32_t kernel)
      : target(&target), source(&plan.kernels()[kernel]) {
    if (target.binds()) slots = slot_rules(target, plan, kernel);
  }

  std::string label() const {
    return concat(source->name, " (", target->config.name, ", ", target->element.name(), " bits)");
  }
  std::string identity() const {
    std::string text = source->path + source->macros.text();
    if (!slots) return text;
    for (const auto& [member, slot] : slots->pinned) text += concat(member, " ", slot, " ");
    return concat(text, slots->most, " ", slots->set, " ", slots->exclusive);
  }
};

// The first use of each distinct kernel.
std::vector<Use> distinct_kernels(const std::deque<Target>& targets) {
  std::vector<Use> uses;
  std::set<std::string> seen;
  for (const Target& target : targets) {
    for (const PlanBuilder& plan : target.plans) {
      for (uint32_t kernel = 0; kernel < plan.kernels().size(); ++kernel) {
        const Use use(target, plan, kernel);
        if (seen.insert(use.identity()).second) uses.push_back(use);
      }
    }
  }
  return uses;
}

std::map<std::string, CompiledKernel> compile_all(const std::vector<Use>& uses,
                                                  const BuildOptions& options) {
  std::map<std::string, CompiledKernel> compiled;
  for (const Use& use : uses) compiled[use.identity()];
  Progress progress("Compiling", uses.size());
  parallel_for(uses.size(), options.threads, [&](size_t index) {
    const Use& use = uses[index];
    if (!options.quiet) progress.advance(use.label());
    try {
      compiled.at(use.identity()) = use.target->device().webgpu
                                        ? compile_wgsl_kernel(*use.source, options, *use.slots)
                                        : compile_kernel(*use.source, options, use.slots);
    } catch (const Error& error) {
      throw Error("Cannot compile ", use.label(), ": ", error.what());
    }
  });
  return compiled;
}

void check_fits(const Use& use, const Reflection& needs) {
  const DeviceLimits& limits = use.target->device();
  const Setting device = use.target->config.root["device"];
  if (needs.invocations > limits.max_invocations || needs.invocations % limits.lanes != 0) {
    device["max_invocations"].fail(concat(use.label(), " has ", needs.invocations,
                                          " invocations, not whole subgroups within ",
                                          limits.max_invocations));
  }
  if (needs.shared_bytes > limits.shared_bytes) {
    device["shared_bytes"].fail(concat(use.label(), " needs ", needs.shared_bytes,
                                       " bytes of shared memory, more than ", limits.shared_bytes));
  }
  if (limits.emulated && needs.subgroup_operations != 0) {
    throw Error(use.label(), " uses subgroup operations, although they should be emulated.");
  }
}

void pack_target(const Target& target, const std::map<std::string, CompiledKernel>& compiled,
                 BundleWriter& writer) {
  format::Requirements all{target.device().emulated ? 0 : target.device().lanes};
  if (target.device().outlasts_lavapipe) all.features |= format::kLongLoops;
  if (target.binds()) all.features |= format::kBindings;
  if (target.device().webgpu) all.features |= format::kWgsl;
  std::vector<WordWriter> plans;
  for (const PlanBuilder& plan : target.plans) {
    std::vector<KernelSlot> slots;
    uint32_t used_slots = 0;
    for (uint32_t index = 0; index < plan.kernels().size(); ++index) {
      const Use use(target, plan, index);
      const CompiledKernel& kernel = compiled.at(use.identity());
      check_fits(use, kernel.needs);
      slots.push_back({writer.add_kernel(use.source->name, kernel), kernel.needs.push});
      if (target.own_slots.empty()) {
        for (const uint32_t mask : kernel.slot_masks) used_slots |= mask;
      }
      all.subgroup_operations |= kernel.needs.subgroup_operations;
      all.features |= kernel.needs.features;
      all.invocations = std::max(all.invocations, kernel.needs.invocations);
      all.shared_bytes = std::max(all.shared_bytes, kernel.needs.shared_bytes);
    }
    plans.push_back(encode_plan(plan, slots, std::bit_width(used_slots)));
  }
  writer.add_target(target.config, target.element, all, plans);
}

// A shipped config's shapes change from release to release, so those that no longer fit a config
// which extends it give way.
void add_target(std::deque<Target>& targets, Config config, ElementWidth width,
                Addressing addressing, const Order& order) {
  for (;;) {
    Target& target = targets.emplace_back(Target{config, width, order.algorithms, {}, addressing});
    try {
      plan_operations(target, order.operations);
      for (PlanBuilder& plan : target.plans) plan.finish();
      return;
    } catch (const InheritedMisfit& misfit) {
      config = without(config, misfit);
      targets.pop_back();
    }
  }
}

}  // namespace

std::deque<Target> plan_targets(const Order& order) {
  std::vector<ElementWidth> widths;
  for (const std::string& type : order.types) {
    const ElementWidth width = parse_element_type(type);
    if (std::count(widths.begin(), widths.end(), width) == 0) widths.push_back(width);
  }
  std::deque<Target> targets;
  std::set<std::string> names;
  for (const Config& config : order.configs) {
    if (!names.insert(config.name).second) {
      config.root["name"].fail(concat("another config of this bundle is also named ", config.name));
    }
    std::set<Addressing> addressings(order.addressings.begin(), order.addressings.end());
    if (config.device.webgpu) addressings = {Addressing::kBindings};
    for (const ElementWidth width : widths) {
      for (const Addressing addressing : addressings) {
        add_target(targets, config, width, addressing, order);
      }
    }
  }
  return targets;
}

std::string build_bundle(const std::deque<Target>& targets, const BuildOptions& options) {
  const auto compiled = compile_all(distinct_kernels(targets), options);
  BundleWriter writer;
  for (const Target& target : targets) pack_target(target, compiled, writer);
  return writer.bytes();
}

std::string list_kernels(const std::deque<Target>& targets, const BuildOptions& options) {
  std::string text;
  for (const Use& use : distinct_kernels(targets)) {
    text += concat("// ==== ", use.label(), " ====\n", shader_text(*use.source, *options.templates),
                   "\n");
  }
  return text;
}

std::string list_wgsl_kernels(const std::deque<Target>& targets, const BuildOptions& options) {
  for (const Target& target : targets) {
    if (target.device().webgpu) continue;
    throw Error("WGSL needs a config for WebGPU, such as webgpu/portable, but ", target.config.name,
                " is for Vulkan.");
  }
  const std::vector<Use> uses = distinct_kernels(targets);
  const auto compiled = compile_all(uses, options);
  std::string text;
  for (const Use& use : uses) {
    text += concat("// ==== ", use.label(), " ====\n",
                   indent_wgsl(compiled.at(use.identity()).wgsl), "\n");
  }
  return text;
}

CompiledKernel compile_kernel(const KernelSource& source, const BuildOptions& options,
                              const std::optional<SlotRules>& slots) {
  const std::string glsl =
      shader_text(source, *options.templates) + (options.keep_lines ? kKeepLines : "");
  CompiledKernel kernel{compile_shader_cached(glsl, options.cache_folder)};
  kernel.needs = reflect(kernel.spirv);
  if (slots) {
    const Module module(kernel.spirv);
    const SlotMasks masks = assign_slots(module, kernel.needs.push, *slots);
    kernel.slot_masks = masks.of_push_word;
    kernel.spirv = branch_on_slots(module, masks, slots->set);
  }
  if (!options.keep_lines) kernel.spirv = strip_names(kernel.spirv);
  return kernel;
}

CompiledKernel compile_wgsl_kernel(const KernelSource& source, const BuildOptions& options,
                                   const SlotRules& slots) {
  const Spirv spirv =
      compile_shader_cached(shader_text(source, *options.templates), options.cache_folder);
  const Module module(spirv);
  Reflection needs = reflect(spirv);
  const SlotMasks masks = assign_slots(module, needs.push, slots);
  WgslKernel written = write_wgsl(module, masks, needs);
  needs.shared_bytes = written.shared_bytes;
  return {{}, needs, masks.of_push_word, std::move(written.text)};
}

}  // namespace hotsort::gen
