// Writes the bundle format; runtime/format reads it.
#pragma once

#include <string>
#include <vector>

#include "gen/compile/reflect.h"
#include "gen/plan/word_writer.h"
#include "gen/target.h"
#include "runtime/format/bundle.h"

namespace hotsort::gen {

struct CompiledKernel {
  Spirv spirv;
  Reflection needs;
  std::vector<uint32_t> slot_masks;  // With bindings: for each push word.
  std::string wgsl;                  // For WebGPU, in place of the SPIR-V.
};

class BundleWriter {
 public:
  // Returns its id. Equal kernels are stored once.
  uint32_t add_kernel(const std::string& name, const CompiledKernel& kernel);
  void add_target(const Config& config, ElementWidth element, const format::Requirements& needs,
                  const std::vector<WordWriter>& plans);

  // The bundle, after the runtime's reader has accepted it.
  std::string bytes() const;

 private:
  std::map<std::vector<uint32_t>, uint32_t> kernel_ids_;
  WordWriter kernels_;
  WordWriter targets_;
};

// A C file that defines `symbol` as the bundle, and `symbol`_bytes as its size.
std::string bundle_as_c(const std::string& bundle, const std::string& symbol);

}  // namespace hotsort::gen
