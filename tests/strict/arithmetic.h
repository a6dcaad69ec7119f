// SPIR-V's operations on words. Where it leaves a result undefined, these give noise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <spirv/unified1/spirv.hpp>

namespace hotsort::strict {

// `out` overlaps no input. Booleans are 0 or 1.
using Lanewise = void (*)(uint32_t* out, const uint32_t* a, const uint32_t* b, const uint32_t* c,
                          size_t count);

constexpr uint32_t noise(uint32_t seed) {
  seed = (seed ^ seed >> 15 ^ 0x9E3779B9) * 0x2C1B3C6D;
  return seed ^ seed >> 13;
}

// These return null for an operation that they do not know. That of an atomic gives the new word
// from the old, that of a subgroup joins two lanes, and those with two results give the second.
Lanewise core_operation(spv::Op opcode);
Lanewise glsl_operation(uint32_t instruction);

// The low word of `b` above `a`, shifted right by `c`.
Lanewise shift_pair_right();

}  // namespace hotsort::strict
