// What a planner writes to. Its C++ loops unroll now; its conditions become guards on steps.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gen/compile/source.h"
#include "gen/plan/value.h"

namespace hotsort::gen {

struct Array {
  Value address;
  Value bytes;

  Array part(const Value& offset, const Value& size) const { return {address + offset, size}; }
};

inline Array select(const Value& condition, const Array& then, const Array& otherwise) {
  return {select(condition, then.address, otherwise.address),
          select(condition, then.bytes, otherwise.bytes)};
}

// What a step does to an array. The plan checker finds missing barriers and overruns from these, so
// an address reaches a kernel in no other way.
struct Access {
  Array array;
  bool writes;
  // If not 0, the device gives the step a share of the array, which no other number's overlaps.
  uint32_t share = 0;
};
inline Access reads(const Array& array) { return {array, false}; }
inline Access writes(const Array& array) { return {array, true}; }  // It may read as well.

// The member of a kernel's push block with that name: a uint, or an Address.
struct Argument {
  Argument(std::string name, const Value& word) : name(std::move(name)), value(word) {}
  Argument(std::string name, const Access& access)
      : name(std::move(name)), value(access.array.address), access(access) {}

  std::string name;
  Value value;
  std::optional<Access> access;
};
using Arguments = std::vector<Argument>;

Arguments operator+(Arguments first, const Arguments& second);

// Carves the caller's scratch into arrays; bytes() is then the size to ask for.
class Scratch {
 public:
  explicit Scratch(const Value& address) : address_(address), used_(0) {}

  Array take(const Value& bytes);
  // Takes what is left of the first `bytes`.
  void cover(const Value& bytes) { used_.emplace(max(*used_, bytes)); }
  Value bytes() const { return *used_; }

 private:
  Value address_;
  std::optional<Value> used_;
};

class PlanBuilder {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;
  static constexpr uint64_t kMaxGridAxis = 65535;  // The least that Vulkan allows.
  static constexpr uint64_t kGridWidth = 4096;     // Of a grid that is too long for one axis.

  // Everything here is a node of graph().
  struct Word {
    std::string name;
    uint32_t low;
    uint32_t high = kNone;  // For an address.
  };
  struct Touch {
    std::string name;
    uint32_t address;
    uint32_t bytes;
    bool writes;
    bool by_indirect_stage = false;
    uint32_t share = 0;
  };
  struct Step {
    format::StepKind kind;
    uint32_t guard;
    std::string refusal;
    uint32_t kernel = kNone;  // An index into kernels().
    uint32_t app_kind = kNone;
    std::vector<uint32_t> grid;  // x, y and z; or an offset in scratch.
    std::vector<Word> push;
    std::vector<Touch> touches;
  };

  // `max_count` bounds Input::kCount, and the planner's loops.
  PlanBuilder(format::Operation operation, std::string name, uint64_t max_count);

  // Declares that the plan understands `input`, up to `limit`.
  Value input(format::Input input, uint64_t limit);
  Value flag(format::Input input) { return this->input(input, 1); }
  // An array of the caller's. An empty one has no address.
  Array array(format::Input input, const Value& bytes);
  Value count() { return input(format::Input::kCount, max_count_); }
  uint64_t max_count() const { return max_count_; }
  Scratch scratch() { return Scratch(input(format::Input::kScratch, UINT64_MAX)); }

  // Steps added by `body` run only if `condition` holds.
  void when(const Value& condition, const std::function<void()>& body);
  // The device lets the steps of only one way, a number above 0, touch memory.
  void as_way(uint32_t way, const std::function<void()>& body);
  // Fails the call with `sentence` if `condition` holds.
  void refuse_when(const Value& condition, const std::string& sentence);
  void barrier();
  void indirect_barrier();
  // Workgroups are numbered by workgroup_index() in lib/kernel.glsl. Above kMaxGridAxis the grid is
  // folded onto a second axis and rounded up, so a kernel must bound that index itself.
  void dispatch(const KernelSource& kernel, const Value& workgroups, const Arguments& arguments);
  // `grid` is three words of scratch.
  void dispatch_indirect(const KernelSource& kernel, const Array& grid, const Arguments& arguments);
  // The same with the app's pipeline for a kind of job, which reads `queue`. What such pipelines
  // write there, they may write at the same time.
  void dispatch_kind(uint32_t kind, const Array& grid, const Array& queue);

  void set_scratch_bytes(const Value& bytes) { scratch_bytes_ = graph_.node_of(bytes); }
  // The steps run so often, side by side, and Input::kRepeat tells the times apart.
  void set_repeats(const Value& repeats) { repeats_ = graph_.node_of(repeats); }
  void set_property(format::Property property, uint32_t value);
  // The VkDescriptorType of each binding of set 0.
  void set_bindings(std::vector<uint32_t> types) { bindings_ = std::move(types); }

  // Drops the steps that can never run, and orders the kernels by their first counts.
  void finish();

  format::Operation operation() const { return operation_; }
  const std::string& name() const { return name_; }
  const Graph& graph() const { return graph_; }
  std::vector<Step>& steps() { return steps_; }
  const std::vector<Step>& steps() const { return steps_; }
  const std::vector<KernelSource>& kernels() const { return kernels_; }
  // For each kernel, a count below which it never runs.
  const std::vector<uint32_t>& first_counts() const { return first_counts_; }
  // The arrays that the planner declared with array().
  const std::vector<Touch>& caller_arrays() const { return caller_arrays_; }
  const std::vector<uint64_t>& input_limits() const { return input_limits_; }
  const std::vector<uint32_t>& properties() const { return properties_; }
  const std::vector<uint32_t>& bindings() const { return bindings_; }
  uint32_t scratch_bytes() const { return scratch_bytes_; }
  uint32_t repeats() const { return repeats_; }

 private:
  Step& add_step(format::StepKind kind);
  void set_indirect_grid(Step& step, const Array& grid);
  Step& add_dispatch(format::StepKind kind, const KernelSource& kernel, const Arguments& arguments);

  format::Operation operation_;
  std::string name_;
  uint64_t max_count_;
  Graph graph_;
  std::vector<Value> guards_;
  uint32_t way_ = 0;
  std::vector<Step> steps_;
  std::vector<KernelSource> kernels_;
  std::map<std::string, uint32_t> kernel_indices_;
  std::vector<uint32_t> first_counts_;
  std::vector<Touch> caller_arrays_;
  std::vector<uint64_t> input_limits_;
  std::vector<uint32_t> properties_;
  std::vector<uint32_t> bindings_;
  uint32_t scratch_bytes_;
  uint32_t repeats_ = kNone;
};

}  // namespace hotsort::gen
