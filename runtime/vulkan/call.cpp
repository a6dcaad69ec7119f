#include "runtime/vulkan/call.h"

#include "runtime/vulkan/arrays.h"

namespace hotsort::runtime {
namespace {

using format::Input;

constexpr HotSortResult kInvalid = HOTSORT_ERROR_INVALID_ARGUMENT;

// The problems of one API call. With no heap to keep them in, each is worked out again whenever
// it is needed; only the latest is held.
class Batch {
 public:
  Batch(const HotSortSorter& sorter, const Translator& translator, uint32_t count,
        const void* problems)
      : sorter_(sorter),
        translator_(translator),
        program_(sorter.program(translator.operation)),
        count_(count),
        problems_(static_cast<const unsigned char*>(problems)) {}

  // Evaluates the plan with every address 0, which is enough for refusals and the scratch size.
  HotSortResult size(uint32_t index, Call& call) {
    const Reporter reporter = reporter_for(index);
    if (!program_.exists()) {
      return reporter.fail(kInvalid, "The sorter was made without the %s operation.",
                           format::name_of(translator_.operation));
    }
    if (problems_ != nullptr && size_of(problem(index)) != size_of(problems_)) {
      return reporter.fail(kInvalid, "Its size differs from the first problem's.");
    }
    HOTSORT_TRY(translate(reporter, index, call));
    HOTSORT_TRY(check_array_sizes(reporter, call));
    if (call.inputs[Input::kCount] > sorter_.max_count) {
      return reporter.fail(kInvalid, "The count is %llu, but the sorter's max_count is %u.",
                           Long(call.inputs[Input::kCount]), sorter_.max_count);
    }
    HOTSORT_TRY(check_understood(reporter, call));
    plan().evaluate(call.inputs, values_);
    if (const char* refusal = plan().refusal(values_))
      return reporter.fail(kInvalid, "%s", refusal);
    return HOTSORT_SUCCESS;
  }

  uint64_t scratch_bytes() const { return values_[plan().scratch_value]; }

  HotSortResult check() {
    Footprint earlier;
    for (uint32_t index = 0; index < count_; ++index) {
      Call call;
      HOTSORT_TRY(resolve(index, call));
      const bool spare_scratch = scratch_bytes() == 0 && call.scratch.bytes > 0;
      if (earlier.may_collide(call)) HOTSORT_TRY(check_independent(index, call));
      earlier.add(call);
      HOTSORT_TRY(check_understood(reporter_for(index), call));
      // recall() gives an address even to scratch that is not needed, and the steps that are
      // checked must be those that are recorded.
      if (spare_scratch) call.inputs[Input::kScratch] = address_of(sorter_.device, call.scratch);
      plan().evaluate(call.inputs, values_);
      HOTSORT_TRY(check_dispatches(reporter_for(index), call));
      held_ = index;
      held_call_ = call;
    }
    return HOTSORT_SUCCESS;
  }

  void record(VkCommandBuffer commands, uint32_t rounds) {
    Recorder recorder(sorter_.device, program_, commands);
    for (uint32_t round = 0; round < rounds; ++round) {
      if (round > 0) recorder.barrier(format::Barrier::kCompute);
      record_round(recorder);
    }
  }

 private:
  static uint32_t size_of(const unsigned char* problem) {
    uint32_t size = 0;
    std::memcpy(&size, problem, sizeof size);
    return size;
  }
  const unsigned char* problem(uint32_t index) const {
    return index == 0 ? problems_ : problems_ + size_t{index} * size_of(problems_);
  }
  const format::Plan& plan() const { return program_.plan(); }
  Reporter reporter_for(uint32_t index) const {
    return {sorter_.reporter.callback, sorter_.reporter.user, count_ > 1 ? int64_t{index} : -1};
  }

  HotSortResult translate(const Reporter& reporter, uint32_t index, Call& call) const {
    call.inputs[Input::kAlone] = count_ == 1 && plan().limit(Input::kAlone) > 0;
    return translator_.translate(sorter_, reporter, problem(index), call);
  }

  HotSortResult check_understood(const Reporter& reporter, const Call& call) const {
    if (const Input input = plan().misunderstood(call.inputs); input != Input::kEnd) {
      if (plan().limit(input) == 0) {
        return reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE,
                             "The bundle does not know of %s; regenerate it with this release's "
                             "hotsort-gen.",
                             format::describe(input));
      }
      return reporter.fail(
          HOTSORT_ERROR_NOT_IN_BUNDLE, "The bundle takes up to %llu for %s, not %llu.",
          Long(plan().limit(input)), format::describe(input), Long(call.inputs[input]));
    }
    return HOTSORT_SUCCESS;
  }

  void add_scratch(Call& call) const {
    const uint64_t offered = call.scratch.bytes;
    const uint64_t spare = offered < call.stand_in_bytes ? offered : call.stand_in_bytes;
    const bool needed = scratch_bytes() > 0;
    call.add({call.scratch_name, call.scratch, Input::kScratch, needed ? scratch_bytes() : spare,
              HOTSORT_SCRATCH_ALIGNMENT, needed ? Use::kWritten : Use::kRead, Input::kEnd,
              call.inputs[Input::kScratch]});
  }

  // Completes `call` with its scratch and its addresses.
  HotSortResult resolve(uint32_t index, Call& call) {
    const Reporter reporter = reporter_for(index);
    HOTSORT_TRY(size(index, call));
    add_scratch(call);
    HOTSORT_TRY(resolve_arrays(reporter, sorter_.device, call));
    if (scratch_bytes() > 0 && call.scratch_names_buffer && call.scratch.buffer == VK_NULL_HANDLE) {
      return reporter.fail(kInvalid, "This request's %s must name its buffer.", call.scratch_name);
    }
    return HOTSORT_SUCCESS;
  }

  // Gives `call` the addresses of a problem that passed resolve(), with no evaluation. Its scratch
  // is then all the memory offered.
  void recall(uint32_t index, Call& call) const {
    translate(Reporter{}, index, call);
    call.add(
        {call.scratch_name, call.scratch, Input::kScratch, call.scratch.bytes, 1, Use::kWritten});
    find_addresses(sorter_.device, call);
  }

  HotSortResult check_independent(uint32_t index, const Call& call) {
    for (uint32_t other = 0; other < index; ++other) {
      Call offered;
      recall(other, offered);
      if (!find_collision(call, offered)) continue;
      Call used;
      HOTSORT_TRY(resolve(other, used));
      if (const Collision collision = find_collision(call, used)) {
        return reporter_for(index).fail(kInvalid, "%s overlaps %s of problem %u.",
                                        collision.first->name, collision.second->name, other);
      }
    }
    return HOTSORT_SUCCESS;
  }

  HotSortResult check_dispatches(const Reporter& reporter, const Call& call) const {
    format::Dispatch dispatch;
    for (format::LiveDispatches live(plan(), values_); live.next(dispatch);) {
      const bool grid_in_scratch =
          call.scratch.buffer != VK_NULL_HANDLE && dispatch.grid_offset % 4 == 0 &&
          dispatch.grid_offset < scratch_bytes() && scratch_bytes() - dispatch.grid_offset >= 12;
      const bool has_pipeline = dispatch.by_app
                                    ? dispatch.kernel_slot < call.kinds.count
                                    : program_.pipeline(dispatch.kernel_slot) != VK_NULL_HANDLE;
      if (!has_pipeline || (dispatch.indirect && !grid_in_scratch)) {
        return reporter.fail(format::Fault::damaged("a step lacks its kernel or its grid"));
      }
      for (uint32_t axis = 0; axis < 3; ++axis) {
        if (dispatch.grid[axis] <= sorter_.abilities.grid[axis]) continue;
        return reporter.fail(
            HOTSORT_ERROR_DEVICE_UNFIT,
            "A step needs %llu workgroups, but maxComputeWorkGroupCount[%u] is %u.",
            Long(dispatch.grid[axis]), axis, sorter_.abilities.grid[axis]);
      }
    }
    return HOTSORT_SUCCESS;
  }

  // A phase is what lies between two barriers. All problems go through each phase together.
  void record_round(Recorder& recorder) {
    for (uint32_t phase = 0;; ++phase) {
      format::Barrier next = format::Barrier::kNone;
      for (uint32_t index = 0; index < count_; ++index) {
        const format::Barrier wanted = record_phase(recorder, index, phase);
        if (wanted > next) next = wanted;
      }
      if (next == format::Barrier::kNone) return;
      recorder.barrier(next);
    }
  }

  // Returns the barrier that the problem needs before its next phase, if it has one.
  format::Barrier record_phase(Recorder& recorder, uint32_t index, uint32_t phase) {
    if (held_ != index) {
      held_ = index;
      recall(index, held_call_ = Call());
      plan().evaluate(held_call_.inputs, values_);
      held_call_.array_count -= held_call_.scratch.bytes > 0;  // It gives way to the part in use.
      add_scratch(held_call_);
    }
    uint32_t reached = 0;
    format::Dispatch dispatch;
    for (format::LiveDispatches live(plan(), values_); live.next(dispatch);) {
      if (dispatch.barrier != format::Barrier::kNone && ++reached > phase) return dispatch.barrier;
      if (reached < phase) continue;
      if (!dispatch.by_app) {
        give_stand_ins(held_call_, program_.push_addresses()[dispatch.kernel_slot], dispatch);
      }
      if (held_call_.set != VK_NULL_HANDLE) recorder.bind(held_call_.set);
      recorder.dispatch(dispatch, held_call_.scratch, held_call_.kinds);
    }
    return format::Barrier::kNone;
  }

  const HotSortSorter& sorter_;
  const Translator& translator_;
  const Program& program_;
  uint32_t count_;
  const unsigned char* problems_;

  format::Values values_;
  uint32_t held_ = 0;  // The problem that `values_` belongs to, once check() has passed.
  Call held_call_;
};

}  // namespace

HotSortResult translate_key_type(const HotSortSorter& sorter, const Reporter& reporter,
                                 uint32_t key_type, Call& call) {
  const KeyType* type = key_type == 0 ? sorter.key_type : find_key_type(key_type);
  if (type == nullptr) return reporter.fail(kInvalid, "Key type %u is unknown.", key_type);
  if (type->bits != sorter.key_type->bits) {
    return reporter.fail(kInvalid, "The keys are %s, but the sorter was made for %u-bit keys.",
                         type->name, sorter.key_type->bits);
  }
  call.inputs[Input::kKeyKind] = static_cast<uint64_t>(type->kind);
  return HOTSORT_SUCCESS;
}

HotSortResult scratch_bytes(const HotSortSorter* sorter, const Translator& translator,
                            const void* problem, VkDeviceSize* bytes) {
  if (sorter == nullptr) return kInvalid;
  if (bytes == nullptr) return sorter->reporter.fail(kInvalid, "The place for the size is null.");
  Batch batch(*sorter, translator, 1, problem);
  Call call;
  HOTSORT_TRY(batch.size(0, call));
  *bytes = batch.scratch_bytes() > 0 ? batch.scratch_bytes() : call.stand_in_bytes;
  return HOTSORT_SUCCESS;
}

HotSortResult record(const HotSortSorter* sorter, const Translator& translator,
                     VkCommandBuffer commands, uint32_t problem_count, const void* problems,
                     uint32_t rounds) {
  if (sorter == nullptr) return kInvalid;
  if (commands == VK_NULL_HANDLE) {
    return sorter->reporter.fail(kInvalid, "The command buffer is null.");
  }
  Batch batch(*sorter, translator, problem_count, problems);
  HOTSORT_TRY(batch.check());
  batch.record(commands, rounds);
  return HOTSORT_SUCCESS;
}

}  // namespace hotsort::runtime
