// What a driver's compiler made of each kernel: registers, spills, instructions and the like.
#pragma once

#include "tools/harness/gpu.h"

namespace hotsort::tools {

struct KernelStatistics {
  std::string name;
  std::vector<std::pair<std::string, std::string>> figures;  // Each driver has its own names.
};

// Makes a pipeline for each of the target's kernels, as a sorter would. Nothing runs. `gpu` needs
// GpuOptions::kernel_statistics, and must meet the target's requirements.
std::vector<KernelStatistics> compile_for_statistics(const Gpu& gpu, const format::Bundle& bundle,
                                                     const format::Target& target);

}  // namespace hotsort::tools
