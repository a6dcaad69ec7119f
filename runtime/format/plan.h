// A plan: a loop-free list of integer operations over the inputs, and a list of guarded steps.
// docs/bundle-format.md gives the layout. All numbers here are append-only.
#pragma once

#include "runtime/format/inputs.h"
#include "runtime/format/words.h"

namespace hotsort::format {

constexpr uint32_t kMaxValues = 4096;  // Evaluation keeps them on the stack.
constexpr uint32_t kMaxPushWords = 32;
constexpr uint32_t kMaxRepeats = 64;
constexpr uint32_t kMaxBindings = 8;
constexpr uint32_t kMaxSlots = 16;  // Storage buffers, of a target with bindings.

enum class Opcode : uint32_t {
  kConstant,
  kInput,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kLess,
  kEqual,
  kSelect,
  kBitWidth,
  kEnd
};

// Any opcode but the first two. Total: it wraps, x / 0 is 0, and a long shift gives 0.
uint64_t apply(Opcode opcode, uint64_t a, uint64_t b, uint64_t c);

enum class StepKind : uint32_t {
  kRefuse,            // a text
  kBarrier,           // nothing
  kIndirectBarrier,   // nothing; also makes written grids visible to indirect dispatches
  kDispatch,          // kernel slot; then values: x, y, z, push words
  kDispatchIndirect,  // kernel slot; then values: the grid's offset in scratch, push words
  kDispatchKind,      // one of the app's kinds of job; then a value: the grid's offset in scratch
  kEnd
};

enum class Property : uint32_t { kSlabLanes, kSlabRows, kBlockCount, kSlots, kRepeats };

enum class Barrier { kNone, kCompute, kIndirect };

class Values {
 public:
  uint64_t& operator[](uint32_t index) { return values_[index]; }
  uint64_t operator[](uint32_t index) const { return values_[index]; }

 private:
  uint64_t values_[kMaxValues];
};

// A live dispatch step, with its operands evaluated.
struct Dispatch {
  uint32_t step = 0;                 // Its place among all the plan's steps.
  Barrier barrier = Barrier::kNone;  // What must come between it and the live dispatch before it.
  bool by_app = false;               // Whether it runs a pipeline of the app's, not a kernel.
  uint32_t kernel_slot = 0;          // Or the app's kind.
  bool indirect = false;
  uint64_t grid[3] = {};
  uint64_t grid_offset = 0;
  uint32_t push_words = 0;
  uint32_t push[kMaxPushWords] = {};
};

struct Plan {
  Words words;  // All of it, for copying.
  Operation operation = Operation::kEnd;
  const char* name = "";
  uint32_t scratch_value = 0;
  Words bindings;      // A VkDescriptorType for each binding of set 0.
  Words properties;    // Indexed by Property.
  Words input_limits;  // Indexed by Input, 64 bits each: the largest value understood.
  Words kernels;       // For each slot: the kernel's id, and the first count at which it can run.
  Words instructions;  // Two words each: opcode, a, b and c in 16 bits apiece.
  Words steps;         // Each: kind, guard value, list of operands.

  // Splits `words` into the fields above. Everything below needs a plan that passed check().
  explicit Plan(Words words = {});
  Fault check() const;

  uint32_t kernel_count() const { return static_cast<uint32_t>(kernels.size() / 2); }
  uint32_t kernel_id(uint32_t slot) const { return kernels[size_t{slot} * 2]; }
  uint32_t first_count(uint32_t slot) const { return kernels[size_t{slot} * 2 + 1]; }
  uint32_t property(Property which) const { return properties[static_cast<uint32_t>(which)]; }
  uint32_t slot_count() const { return property(Property::kSlots); }
  uint64_t limit(Input input) const { return input_limits.wide(static_cast<size_t>(input) * 2); }

  // Whether any request may read a grid from its scratch.
  bool has_indirect_step() const;
  // The first input that is past its limit, or Input::kEnd.
  Input misunderstood(const Inputs& inputs) const;
  void evaluate(const Inputs& inputs, Values& values) const;
  // How often the steps run side by side, each time with the next Input::kRepeat.
  uint32_t repeats(const Values& values) const;
  // The sentence of the first live refusal, or null.
  const char* refusal(const Values& values) const;

 private:
  Fault check_instructions() const;
  Fault check_step(StepKind kind, Words operands) const;

  bool intact_ = false;
};

// Yields the live dispatches in order. A barrier waits for the next live dispatch, so that it
// outlasts a dead one, and is dropped before the first and after the last.
class LiveDispatches {
 public:
  LiveDispatches(const Plan& plan, const Values& values) : steps_(plan.steps), values_(values) {}
  bool next(Dispatch& dispatch);

 private:
  Cursor steps_;
  const Values& values_;
  uint32_t step_ = 0;
  bool any_ = false;
};

// How many operands of a dispatch step come before its push words.
constexpr uint32_t operands_before_push(StepKind kind) {
  return kind == StepKind::kDispatch ? 4 : 2;
}

struct Step {
  StepKind kind;
  uint32_t guard;
  Words operands;

  explicit Step(Cursor& steps)
      : kind(static_cast<StepKind>(steps.word())), guard(steps.word()), operands(steps.list()) {}
  bool dispatches() const {
    return kind == StepKind::kDispatch || kind == StepKind::kDispatchIndirect ||
           kind == StepKind::kDispatchKind;
  }
};

}  // namespace hotsort::format
