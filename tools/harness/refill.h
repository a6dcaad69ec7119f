#pragma once

#include "tools/harness/app_shader.h"
#include "tools/harness/device_arrays.h"

namespace hotsort::tools {

// Puts inputs back that work in place has overwritten. A kernel does it, as in an app's frame,
// since a transfer command would slow the dispatches next to it.
class Refiller {
 public:
  explicit Refiller(const Gpu& gpu) : gpu_(gpu), shader_(AppShader::of_tool(gpu, "refill.comp")) {}

  // Keeps a copy of the inputs as they are now, and returns work that restores them and ends with a
  // barrier. The arrays must have no guards.
  Work keep(const DeviceArrays& arrays) const;

 private:
  const Gpu& gpu_;
  AppShader shader_;
};

}  // namespace hotsort::tools
