// The generator, as a library: configs to planned targets, and those to a bundle.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "gen/compile/slots.h"
#include "gen/pack.h"
#include "gen/target.h"

namespace hotsort::gen {

struct Order {
  std::vector<Config> configs;
  std::vector<std::string> types = {"u32"};
  std::vector<std::string> operations = {"sort"};
  std::vector<std::string> algorithms;  // None means all.
  std::vector<Addressing> addressings = {Addressing::kAddresses};
};

struct BuildOptions {
  unsigned threads = 0;      // 0 means one for each core.
  std::string cache_folder;  // For compiled kernels; empty for none.
  const FileSet* templates = &shipped_templates();
  bool quiet = false;       // No progress, even on a terminal.
  bool keep_lines = false;  // Kernels then carry their names and source lines.
};

// A target for each config, element width and addressing, with its plans finished. Nothing is
// compiled yet.
std::deque<Target> plan_targets(const Order& order);

// Compiles the targets' kernels and packs them. The same targets give the same bytes.
std::string build_bundle(const std::deque<Target>& targets, const BuildOptions& options = {});

// Every kernel's GLSL, one after another.
std::string list_kernels(const std::deque<Target>& targets, const BuildOptions& options = {});

// Likewise their WGSL. The targets must be for WebGPU.
std::string list_wgsl_kernels(const std::deque<Target>& targets, const BuildOptions& options = {});

// `slots` is for a kernel with bindings.
CompiledKernel compile_kernel(const KernelSource& source, const BuildOptions& options = {},
                              const std::optional<SlotRules>& slots = {});
CompiledKernel compile_wgsl_kernel(const KernelSource& source, const BuildOptions& options,
                                   const SlotRules& slots);

}  // namespace hotsort::gen
