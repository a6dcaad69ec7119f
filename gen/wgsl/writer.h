// A kernel's optimized SPIR-V, as WGSL. docs/architecture.md gives the interface that it has.
#pragma once

#include "gen/compile/slots.h"

namespace hotsort::gen {

// What the writer may add to a kernel's shared memory, if that is a multiple of 16 bytes.
constexpr uint32_t kMostWgslSharedBytes = 16;

struct WgslKernel {
  std::string text;
  uint32_t shared_bytes = 0;  // As WebGPU counts them.
};

// Refuses what it cannot translate, by name.
WgslKernel write_wgsl(const Module& module, const SlotMasks& masks, const Reflection& needs);

// The same text with its lines indented, for people.
std::string indent_wgsl(const std::string& text);

}  // namespace hotsort::gen
