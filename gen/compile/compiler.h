// GLSL to optimized, validated SPIR-V 1.3, which Vulkan 1.1 takes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotsort::gen {

using Spirv = std::vector<uint32_t>;

// A shader that ends in this keeps its source lines too.
constexpr const char* kKeepLines = "\n#pragma debug(on)\n";

// The result keeps its names, for reflection. Threads may call this at once.
Spirv compile_shader(const std::string& glsl);

// The same, through a folder of earlier results. An empty `folder`, or one that cannot be written,
// only costs time.
Spirv compile_shader_cached(const std::string& glsl, const std::string& folder);

// Drops names, and validates what is left.
Spirv strip_names(const Spirv& spirv);

// Changes whenever the same GLSL could give other SPIR-V.
std::string compiler_identity();

}  // namespace hotsort::gen
