// The runtime's core as a WebAssembly module. web/src/core.ts is the other side of these functions.
#include <cstdlib>
#include <initializer_list>
#include <new>

#include "runtime/core/operations/operations.h"
#include "runtime/core/selection.h"
#include "runtime/core/steps.h"

using namespace hotsort;           // NOLINT(google-build-using-namespace)
using namespace hotsort::runtime;  // NOLINT(google-build-using-namespace)

#define EXPORTED extern "C" __attribute__((visibility("default")))

// Imported. Offsets and sizes cross as doubles, which JavaScript takes as plain numbers.
extern "C" {
void take_error(HotSortResult result, const char* message);
void take_target(const char* name, uint32_t lanes, const char* portable_reason);
void take_kernel(bool self_test, const char* name, const char* wgsl, uint32_t slots);
// One for each slot that the next dispatch uses, in order.
void take_binding(uint32_t buffer, double begin, double end);
// The grid is at `grid_offset` of `grid_buffer`, unless that is 0.
void take_dispatch(uint32_t kernel, const uint32_t* push, uint32_t push_words, uint32_t x,
                   uint32_t y, uint32_t z, uint32_t grid_buffer, double grid_offset);
}

// web/src/program.ts fills it in, word by word.
struct Request {
  uint32_t operation;  // One HOTSORT_OPERATION_* bit.
  uint32_t key_type;
  uint32_t value_bytes;
  uint32_t max_count;
  uint32_t multiprocessors;
  uint32_t portable;
  uint32_t lanes;
  uint32_t invocations;
  uint32_t shared_bytes;
  uint32_t grid;
  uint32_t slots;
  uint32_t binding_bytes;
  uint32_t cuts_loops;
  uint32_t vendor_id;
};

// A sorter of one operation. Its plans point into the bundle's bytes, which must outlast it.
// The PushLayouts of their kernels follow it.
struct Program {
  Sorter sorter;
  const Translator* translator;
};

namespace {

const Translator* translator_for(uint32_t operation) {
  for (const Translator* translator :
       {&kSort, &kSegmentedSort, &kRunTable, &kTopK, &kScan, &kSelect, &kGather, &kUnique}) {
    if (operation_bit(translator->operation) == operation) return translator;
  }
  return nullptr;
}

Abilities abilities_of(const Request& request) {
  Abilities device{.supported_features = HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS,
                   .features = HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS,
                   .invocations = request.invocations,
                   .shared_bytes = request.shared_bytes,
                   .grid = {request.grid, request.grid, request.grid},
                   .lanes = request.lanes,
                   .subgroup_operations = ~0U,  // WebGPU's one feature has them all.
                   .cuts_loops = request.cuts_loops != 0,
                   .slots = request.slots,
                   .binding_bytes = request.binding_bytes,
                   .takes_wgsl = true};
  device.vendor_id = request.vendor_id;
  device.offer_multiprocessors(request.multiprocessors, "the app");
  return device;
}

void give_kernels(const format::Bundle& bundle, const format::Plan& plan, PushLayout* push,
                  Sorter& sorter) {
  uint32_t count = 0;
  for (; count < plan.kernel_count() && plan.first_count(count) <= sorter.max_count; ++count) {
    const format::Kernel kernel = bundle.kernel(plan.kernel_id(count));
    push[count].read_slots(kernel);
    uint32_t slots = 0;
    for (const uint16_t mask : push[count].slot_masks) slots |= mask;
    take_kernel(plan.operation == format::Operation::kSelfTest, kernel.name, kernel.wgsl, slots);
  }
  sorter.plans[static_cast<uint32_t>(plan.operation)] = {plan, count, push};
}

void give_dispatch(void* /*self*/, const format::Dispatch& dispatch, const Call& call,
                   const Slots& slots) {
  for (uint32_t slot = 0; slot < format::kMaxSlots; ++slot) {
    if ((slots.used >> slot & 1) == 0) continue;
    const Binding& binding = slots.bindings[slot];
    take_binding(static_cast<uint32_t>(binding.buffer), static_cast<double>(binding.begin),
                 static_cast<double>(binding.end));
  }
  uint64_t grid_buffer = 0;
  if (dispatch.indirect) std::memcpy(&grid_buffer, &call.scratch.buffer, sizeof grid_buffer);
  take_dispatch(dispatch.kernel_slot, dispatch.push, dispatch.push_words,
                static_cast<uint32_t>(dispatch.grid[0]), static_cast<uint32_t>(dispatch.grid[1]),
                static_cast<uint32_t>(dispatch.grid[2]), static_cast<uint32_t>(grid_buffer),
                static_cast<double>(call.scratch.offset + dispatch.grid_offset));
}

// WebGPU orders dispatches by itself.
constexpr Backend kBackend{nullptr, nullptr, [](void*, format::Barrier) {}, give_dispatch};

}  // namespace

EXPORTED void* allocate(size_t bytes) { return std::calloc(bytes, 1); }
EXPORTED void release(void* memory) { std::free(memory); }

// Gives the target and its kernels, or an error and null. `algorithm` may be null. The result is
// one allocation.
EXPORTED Program* open_program(const Request* request, const void* bundle, size_t bundle_bytes,
                               const char* algorithm) {
  HotSortTargetInfo info{sizeof info, 0, bundle, bundle_bytes};
  if (request->portable != 0) info.flags = HOTSORT_TARGET_PORTABLE;
  info.key_type = request->key_type;
  info.value_bytes = request->value_bytes;
  info.operations = request->operation;
  info.on_error = [](void*, HotSortResult result, const char* text) { take_error(result, text); };
  const Translator* translator = translator_for(request->operation);
  Selection selection;
  format::Plan plan;
  format::Plan self_test;
  if (selection.read(&info) || selection.pick(abilities_of(*request)) ||
      selection.find_plan(translator->operation, algorithm, plan) ||
      selection.find_plan(format::Operation::kSelfTest, nullptr, self_test)) {
    return nullptr;
  }
  const size_t kernel_count = size_t{plan.kernel_count()} + self_test.kernel_count();
  void* memory = allocate(sizeof(Program) + kernel_count * sizeof(PushLayout));
  if (memory == nullptr) {
    selection.reporter.fail(HOTSORT_ERROR_OUT_OF_MEMORY, "WebAssembly's memory is full.");
    return nullptr;
  }
  auto* program = new (memory) Program{selection.sorter(request->max_count), translator};
  auto* push = reinterpret_cast<PushLayout*>(program + 1);
  const HotSortTarget target = selection.describe();
  take_target(target.config_name, target.subgroup_lanes, target.portable_reason);
  give_kernels(selection.bundle, plan, push, program->sorter);
  give_kernels(selection.bundle, self_test, push + plan.kernel_count(), program->sorter);
  return program;
}

// Each of these gives an error, or does its job.

EXPORTED double size_scratch(const Program* program, const void* problem) {
  VkDeviceSize bytes = 0;
  scratch_bytes(&program->sorter, *program->translator, problem, &bytes);
  return static_cast<double>(bytes);
}

EXPORTED void plan_problems(const Program* program, uint32_t count, const void* problems) {
  give_steps(program->sorter, *program->translator, kBackend, count, problems);
}

// The verdict is the first word of buffer 1.
EXPORTED void plan_self_test(const Program* program) {
  HotSortMemory verdict{.bytes = 4};
  const uint64_t buffer = 1;
  std::memcpy(&verdict.buffer, &buffer, sizeof buffer);
  const SelfTest problem{sizeof problem, &verdict};
  give_steps(program->sorter, kSelfTest, kBackend, 1, &problem);
}
