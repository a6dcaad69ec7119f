#include <cstring>
#include <iostream>
#include <set>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tools/cli/command.h"
#include "tools/harness/kernel_statistics.h"
#include "tools/harness/plans.h"
#include "tools/harness/table.h"

namespace hotsort::tools {
namespace {

void run();

Command command("inspect", "Show a bundle's targets, kernels and plans", run);
cl::opt<std::string> path(cl::Positional, cl::Required, cl::sub(command), cl::desc("BUNDLE"));
cl::opt<std::string> count(
    "count", cl::sub(command), cl::value_desc("N"),
    cl::desc("Also show the steps and the scratch of a sort of N, out of place"));
cl::opt<bool> stats("stats", cl::sub(command),
                    cl::desc("Also show each kernel's registers, spills and instructions, as the "
                             "device's driver reports them"));
cl::opt<unsigned> device("device", cl::sub(command), cl::value_desc("N"),
                         cl::desc("The device for --stats (default: the first GPU)"));

std::string describe_requirements(const format::Requirements& needs) {
  std::vector<std::string> parts = {
      needs.lanes == 0 ? "any subgroup size" : concat("subgroups of ", needs.lanes, " lanes"),
      concat(needs.invocations, " invocations"),
      with_commas(needs.shared_bytes) + " bytes of shared memory"};
  const bool wgsl = (needs.features & format::kWgsl) != 0;
  if (wgsl) parts.insert(parts.begin(), "WebGPU");
  if (needs.features & format::kBufferDeviceAddress) parts.emplace_back("bufferDeviceAddress");
  if (needs.features & format::kBindings) parts.push_back(concat(needs.slots, " storage buffers"));
  if (needs.features & format::kShaderInt64) parts.emplace_back("shaderInt64");
  if (needs.lanes != 0) parts.emplace_back(wgsl ? "subgroup_id" : "computeFullSubgroups");
  return join(parts);
}

std::string describe_match(const format::Target& target) {
  if (target.vendor_id == 0) return "any device";
  std::string match = concat(std::hex, std::uppercase, "vendor 0x", target.vendor_id);
  for (size_t i = 0; i + 1 < target.device_ids.size(); i += 2) {
    match += concat(std::hex, std::uppercase, i == 0 ? ", devices 0x" : ", 0x",
                    target.device_ids[i], "-0x", target.device_ids[i + 1]);
  }
  return match;
}

void show_kernels(const format::Bundle& bundle, const format::Target& target) {
  std::set<uint32_t> ids;
  std::vector<std::string> plans;
  uint64_t bytes = target.sections.bytes();
  for (const format::Plan plan : target.plans()) {
    const std::string operation = format::name_of(plan.operation);
    plans.push_back(operation == plan.name ? operation : concat(operation, " (", plan.name, ")"));
    for (uint32_t slot = 0; slot < plan.kernel_count(); ++slot) ids.insert(plan.kernel_id(slot));
  }
  const bool wgsl = (target.requirements.features & format::kWgsl) != 0;
  const std::vector<int> widths = {0, -32, 11, 12, 12};
  std::cout << "  plans:  " << join(plans) << std::endl;
  print_row(widths,
            {"", "kernel", "invocations", "shared bytes", wgsl ? "WGSL bytes" : "SPIR-V bytes"});
  for (const uint32_t id : ids) {
    const format::Kernel kernel = bundle.kernel(id);
    const size_t code_bytes = wgsl ? std::strlen(kernel.wgsl) : kernel.spirv.bytes();
    bytes += code_bytes;
    print_row(widths, {"", kernel.name, concat(kernel.invocations),
                       with_commas(kernel.shared_bytes), with_commas(code_bytes)});
  }
  print_row(widths, {"", "all, with the plans", "", "", with_commas(bytes)});
}

void show_steps(const format::Bundle& bundle, const format::Plan& plan, uint64_t asked) {
  format::Inputs inputs;
  inputs[format::Input::kCount] = asked;
  std::cout << "  " << plan.name << ", for " << with_commas(asked) << ": ";
  if (plan.misunderstood(inputs) != format::Input::kEnd) {
    std::cout << "refused; the most is " << with_commas(plan.limit(format::Input::kCount))
              << std::endl;
    return;
  }
  const Evaluation evaluation = evaluate_plan(plan, out_of_place(inputs));
  std::cout << (evaluation.refusal.empty()
                    ? with_commas(evaluation.scratch_bytes) + " bytes of scratch"
                    : "refused. " + evaluation.refusal)
            << std::endl;
  for (const format::Dispatch& dispatch : evaluation.dispatches) {
    const uint64_t workgroups = dispatch.grid[0] * dispatch.grid[1] * dispatch.grid[2];
    print_row({2, -8, -32, 12},
              {"", dispatch.barrier == format::Barrier::kNone ? "" : "barrier,",
               bundle.kernel(plan.kernel_id(dispatch.kernel_slot)).name,
               dispatch.indirect ? "indirect" : with_commas(workgroups), "workgroups"});
  }
}

std::unique_ptr<Gpu> open_gpu_for_statistics() {
  GpuOptions options;
  if (device.getNumOccurrences() > 0) options.device = device;
  options.kernel_statistics = true;
  return std::make_unique<Gpu>(std::make_shared<Instance>(), options);
}

void show_statistics(const Gpu& gpu, const format::Bundle& bundle, const format::Target& target) {
  std::cout << "  on " << gpu.properties().deviceName << ":";
  if (runtime::Sentence why; !gpu.abilities().meets(target.requirements, why, true)) {
    std::cout << " does not fit; it " << why.text() << std::endl;
    return;
  }
  std::cout << std::endl;
  for (const KernelStatistics& kernel : compile_for_statistics(gpu, bundle, target)) {
    std::vector<std::string> figures;
    figures.reserve(kernel.figures.size());
    for (const auto& [name, value] : kernel.figures) figures.push_back(concat(name, ": ", value));
    print_row({0, -32, 0}, {"", kernel.name, join(figures, "; ")});
  }
}

void run() {
  const uint64_t asked = count.getNumOccurrences() > 0 ? parse_number("--count", count) : 0;
  const std::string bytes = read_file(path, UINT32_MAX);
  const format::Bundle bundle = open_bundle(bytes);
  const std::unique_ptr<Gpu> gpu = stats ? open_gpu_for_statistics() : nullptr;
  const uint32_t version = bundle.generator_version();
  std::cout << path << ": " << with_commas(bytes.size()) << " bytes, from hotsort-gen "
            << (version >> 16) << "." << (version >> 8 & 0xFF) << "." << (version & 0xFF) << "\n";
  for (const format::Target target : bundle.targets()) {
    std::cout << "\n"
              << target.name << ": " << target.key_bits << "-bit keys"
              << (target.value_bytes != 0 ? concat(" with ", target.value_bytes, "-byte values")
                                          : "")
              << "\n  for:    " << describe_match(target)
              << "\n  needs:  " << describe_requirements(target.requirements) << "\n";
    show_kernels(bundle, target);
    if (gpu) show_statistics(*gpu, bundle, target);
    for (const format::Plan plan : target.plans()) {
      if (count.getNumOccurrences() > 0 && plan.operation == format::Operation::kSort) {
        show_steps(bundle, plan, asked);
      }
    }
  }
}

}  // namespace
}  // namespace hotsort::tools
