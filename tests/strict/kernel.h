// A compute shader, as steps on single words. A register has a word for each invocation.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tests/strict/arithmetic.h"

namespace hotsort::strict {

using Register = uint32_t;

// The registers that a workgroup fills before it begins. The vectors take three each.
enum BuiltIn : Register {
  kZero,
  kLane,
  kSubgroup,
  kLanes,
  kSubgroups,
  kLocalIndex,
  kLocalId,
  kGlobalId = kLocalId + 3,
  kWorkgroupId = kGlobalId + 3,
  kWorkgroups = kWorkgroupId + 3,
  kBuiltInEnd = kWorkgroups + 3,
};

enum class Action : uint8_t {
  kCompute,  // In every invocation, whether it runs the block or not.
  kKeep,     // Copies in[0], in those that do.
  // The address, or a texel's x and y, is in[2] and in[3].
  kLoad,
  kStore,
  kAtomicLoad,
  kAtomic,  // Stores compute(old, in[0], in[1]).
  kInclusiveScan,
  kReduce,
  kShuffle,  // From lane in[1].
  kSubgroupBarrier,
  kBarrier,
  kMemoryBarrier,  // For buffers.
};

enum class Space : uint8_t { kDevice, kBuffer, kImage, kShared, kPrivate, kPush };

constexpr uint32_t binding_key(uint32_t set, uint32_t binding) { return set << 8 | binding; }

struct Place {
  Space space = Space::kDevice;
  uint32_t first = 0;  // A variable's first word in its space, or else its binding_key().
  uint32_t words = 0;  // Of the variable.
  uint32_t extra_bytes = 0;
  uint32_t alignment = 4;  // Of the address without those.
};

struct Step {
  Action action = Action::kCompute;
  Register out = kZero;  // If it has no result.
  std::array<Register, 4> in{};
  Lanewise compute = nullptr;
  Place place;
  uint32_t origin = 0;
};

constexpr uint32_t kPushWords = 32;
constexpr uint32_t kNoBlock = UINT32_MAX;

struct Block {
  struct Case {
    uint32_t selected;
    uint32_t target;
  };
  std::vector<Step> steps;
  Register selector = kZero;
  std::vector<Case> cases;
  uint32_t otherwise = kNoBlock;  // With none, the invocation ends.
  uint32_t merge = kNoBlock;
  uint32_t continue_target = kNoBlock;
};

struct Kernel {
  struct Constant {
    Register holder;
    uint32_t word;
  };
  // A construct's blocks come before its continue target, and that before its merge block.
  std::vector<Block> blocks;
  std::vector<Constant> constants;
  uint32_t registers = kBuiltInEnd;
  std::vector<uint32_t> push_addresses;  // The words of the push block at which an address begins.
  std::vector<uint32_t> buffers;         // The binding_key() of each.
  uint32_t invocations = 0;
  uint32_t shared_words = 0;
  uint32_t private_words = 0;
  bool has_addresses = false;
  bool is_coherent = false;  // Kernels declare all their buffers so, or none.
  // The lines of source that steps come from, if the SPIR-V has them.
  std::vector<std::string> origins = {"A kernel without --source-lines"};
};

// Takes valid SPIR-V with one function. Throws at an instruction that it does not know.
Kernel decode(std::span<const uint32_t> spirv, const std::set<uint32_t>& true_constants);

// Puts the blocks in the order above. The first stays first.
void order_blocks(Kernel& kernel);

// Until then each result has a register of its own, and counts in every invocation.
void allocate_registers(Kernel& kernel);

}  // namespace hotsort::strict
