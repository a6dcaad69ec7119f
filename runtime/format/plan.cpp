#include "runtime/format/plan.h"

#include <bit>

namespace hotsort::format {
namespace {

struct Instruction {
  Opcode opcode;
  uint32_t a, b, c;
  uint64_t constant;  // a, b and c as one signed number.

  explicit Instruction(uint64_t bits)
      : opcode(static_cast<Opcode>(bits & 0xFFFF)),
        a(bits >> 16 & 0xFFFF),
        b(bits >> 32 & 0xFFFF),
        c(bits >> 48 & 0xFFFF),
        constant(static_cast<int64_t>(bits) >> 16) {}
};

}  // namespace

uint64_t apply(Opcode opcode, uint64_t a, uint64_t b, uint64_t c) {
  switch (opcode) {
    case Opcode::kAdd: return a + b;
    case Opcode::kSubtract: return a - b;
    case Opcode::kMultiply: return a * b;
    case Opcode::kDivide: return b == 0 ? 0 : a / b;
    case Opcode::kAnd: return a & b;
    case Opcode::kOr: return a | b;
    case Opcode::kXor: return a ^ b;
    case Opcode::kShiftLeft: return b < 64 ? a << b : 0;
    case Opcode::kShiftRight: return b < 64 ? a >> b : 0;
    case Opcode::kLess: return a < b;
    case Opcode::kEqual: return a == b;
    case Opcode::kSelect: return a != 0 ? b : c;
    case Opcode::kBitWidth: return std::bit_width(a);
    default: return 0;
  }
}

Plan::Plan(Words words) : words(words) {
  Cursor cursor(words);
  operation = static_cast<Operation>(cursor.word());
  name = cursor.text();
  scratch_value = cursor.word();
  bindings = cursor.list();
  properties = cursor.list();
  input_limits = cursor.list();
  kernels = cursor.list();
  instructions = cursor.list();
  steps = cursor.list();
  intact_ = cursor.intact();
}

Fault Plan::check() const {
  if (!intact_) return Fault::damaged("a plan is cut short");
  if (bindings.size() > kMaxBindings) return Fault::newer("a plan has too many bindings");
  if (const Fault fault = check_instructions()) return fault;
  const size_t value_count = instructions.size() / 2;
  if (scratch_value >= value_count) return Fault::damaged("a plan has no scratch size");
  if (limit(Input::kRepeat) > kMaxRepeats) return Fault::newer("a plan has too many repeats");
  if (property(Property::kRepeats) >= value_count)
    return Fault::damaged("a plan has no number of repeats");
  for (Cursor cursor(steps); !cursor.done();) {
    const Step step(cursor);
    if (!cursor.intact()) return Fault::damaged("a step is cut short");
    if (step.guard >= value_count) return Fault::damaged("a step has no guard");
    if (const Fault fault = check_step(step.kind, step.operands)) return fault;
  }
  return {};
}

Fault Plan::check_instructions() const {
  if (instructions.size() / 2 > kMaxValues) return Fault::newer("a plan is too long");
  for (size_t index = 0; index < instructions.size() / 2; ++index) {
    const Instruction instruction(instructions.wide(index * 2));
    if (instruction.opcode >= Opcode::kEnd) return Fault::newer("a plan has an unknown opcode");
    if (instruction.opcode <= Opcode::kInput) continue;
    if (instruction.a >= index || instruction.b >= index || instruction.c >= index) {
      return Fault::damaged("a plan uses a value before it is computed");
    }
  }
  return {};
}

Fault Plan::check_step(StepKind kind, Words operands) const {
  switch (kind) {
    case StepKind::kRefuse:
      if (operands.size() > 0 && operands.data()[operands.bytes() - 1] == 0) return {};
      return Fault::damaged("a refusal has no text");
    case StepKind::kBarrier:
    case StepKind::kIndirectBarrier: return {};
    case StepKind::kDispatch:
    case StepKind::kDispatchIndirect:
    case StepKind::kDispatchKind: break;
    default: return Fault::newer("a plan has an unknown kind of step");
  }
  const size_t fixed = operands_before_push(kind);
  if (operands.size() < fixed || operands.size() > fixed + kMaxPushWords) {
    return Fault::damaged("a dispatch has the wrong number of operands");
  }
  if (kind != StepKind::kDispatchKind && operands[0] >= kernel_count()) {
    return Fault::damaged("a dispatch has no kernel");
  }
  for (size_t i = 1; i < operands.size(); ++i) {
    if (operands[i] >= instructions.size() / 2) return Fault::damaged("a dispatch lacks a value");
  }
  return {};
}

bool Plan::has_indirect_step() const {
  for (Cursor cursor(steps); !cursor.done();) {
    const Step step(cursor);
    if (step.dispatches() && step.kind != StepKind::kDispatch) return true;
  }
  return false;
}

Input Plan::misunderstood(const Inputs& inputs) const {
  for (uint32_t id = 0; id < static_cast<uint32_t>(Input::kEnd); ++id) {
    const auto input = static_cast<Input>(id);
    if (inputs[input] > limit(input)) return input;
  }
  return Input::kEnd;
}

void Plan::evaluate(const Inputs& inputs, Values& values) const {
  for (uint32_t index = 0; index < instructions.size() / 2; ++index) {
    const Instruction step(instructions.wide(size_t{index} * 2));
    if (step.opcode == Opcode::kConstant) {
      values[index] = step.constant;
    } else if (step.opcode == Opcode::kInput) {
      // An input of a later release is one that this runtime's callers cannot ask for.
      const auto input = static_cast<Input>(step.a);
      values[index] = input < Input::kEnd ? inputs[input] : 0;
    } else {
      values[index] = apply(step.opcode, values[step.a], values[step.b], values[step.c]);
    }
  }
}

uint32_t Plan::repeats(const Values& values) const {
  const uint64_t wanted = values[property(Property::kRepeats)];
  return wanted > 1 && wanted <= limit(Input::kRepeat) ? static_cast<uint32_t>(wanted) : 1;
}

const char* Plan::refusal(const Values& values) const {
  for (Cursor cursor(steps); !cursor.done();) {
    const Step step(cursor);
    if (step.kind == StepKind::kRefuse && values[step.guard] != 0) {
      return reinterpret_cast<const char*>(step.operands.data());
    }
  }
  return nullptr;
}

bool LiveDispatches::next(Dispatch& dispatch) {
  Barrier pending = Barrier::kNone;
  while (!steps_.done()) {
    const Step step(steps_);
    ++step_;
    if (values_[step.guard] == 0) continue;
    if (step.kind == StepKind::kIndirectBarrier) pending = Barrier::kIndirect;
    if (step.kind == StepKind::kBarrier && pending == Barrier::kNone) pending = Barrier::kCompute;
    if (!step.dispatches()) continue;

    const auto operand = [&](uint32_t index) { return values_[step.operands[index]]; };
    dispatch.step = step_ - 1;
    dispatch.barrier = any_ ? pending : Barrier::kNone;
    dispatch.kernel_slot = step.operands[0];
    dispatch.by_app = step.kind == StepKind::kDispatchKind;
    dispatch.indirect = step.kind != StepKind::kDispatch;
    dispatch.grid_offset = dispatch.indirect ? operand(1) : 0;
    for (uint32_t axis = 0; axis < 3; ++axis) {
      dispatch.grid[axis] = dispatch.indirect ? 0 : operand(1 + axis);
    }
    const uint32_t first = operands_before_push(step.kind);
    dispatch.push_words = static_cast<uint32_t>(step.operands.size()) - first;
    for (uint32_t word = 0; word < dispatch.push_words; ++word) {
      dispatch.push[word] = static_cast<uint32_t>(operand(first + word));
    }
    any_ = true;
    return true;
  }
  return false;
}

}  // namespace hotsort::format
