#include "gen/plan/builder.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hotsort::gen {
namespace {

using format::StepKind;

// Finds the first count at which a guard may hold, by halving ranges of counts that may hold it.
class CountSearch {
 public:
  explicit CountSearch(const Graph& graph) : graph_(graph) {}

  std::optional<uint64_t> first(uint32_t guard, Range counts) {
    std::vector<bool>& possible = known_[{counts.low, counts.high}];
    if (possible.empty()) {
      for (const Range range : graph_.bound(counts)) possible.push_back(range.high > 0);
    }
    if (!possible[guard]) return std::nullopt;
    // Loose bounds could keep every half possible, so the search has a limit; early is safe.
    if (counts.low == counts.high || known_.size() > kMaxRanges) return counts.low;
    const uint64_t middle = counts.low + (counts.high - counts.low) / 2;
    if (const auto found = first(guard, {counts.low, middle})) return found;
    return first(guard, {middle + 1, counts.high});
  }

 private:
  static constexpr size_t kMaxRanges = 4096;
  const Graph& graph_;
  std::map<std::pair<uint64_t, uint64_t>, std::vector<bool>> known_;
};

}  // namespace

Arguments operator+(Arguments first, const Arguments& second) {
  for (const Argument& argument : second) first.push_back(argument);
  return first;
}

Array Scratch::take(const Value& bytes) {
  // Whole cache lines, where the caller's scratch begins on one.
  constexpr uint64_t kAlignment = 128;
  const Value offset = *used_;
  used_.emplace(offset + round_up(bytes, kAlignment));
  return {address_ + offset, bytes};
}

PlanBuilder::PlanBuilder(format::Operation operation, std::string name, uint64_t max_count)
    : operation_(operation),
      name_(std::move(name)),
      max_count_(max_count),
      guards_{Value(1)},
      scratch_bytes_(graph_.node_of(0)) {}

Value PlanBuilder::input(format::Input input, uint64_t limit) {
  const auto id = static_cast<size_t>(input);
  input_limits_.resize(std::max(input_limits_.size(), id + 1));
  input_limits_[id] = limit;
  return graph_.input(input, limit);
}

Array PlanBuilder::array(format::Input input, const Value& bytes) {
  const Value address = this->input(input, UINT64_MAX);
  caller_arrays_.push_back(
      {format::describe(input), graph_.node_of(address), graph_.node_of(bytes), false});
  return {address, bytes};
}

void PlanBuilder::when(const Value& condition, const std::function<void()>& body) {
  guards_.push_back(guards_.back() && condition);
  body();
  guards_.pop_back();
}

void PlanBuilder::as_way(uint32_t way, const std::function<void()>& body) {
  const uint32_t outer = std::exchange(way_, way);
  body();
  way_ = outer;
}

void PlanBuilder::refuse_when(const Value& condition, const std::string& sentence) {
  when(condition, [&] { add_step(StepKind::kRefuse).refusal = sentence; });
}

void PlanBuilder::barrier() { add_step(StepKind::kBarrier); }

void PlanBuilder::indirect_barrier() { add_step(StepKind::kIndirectBarrier); }

void PlanBuilder::dispatch(const KernelSource& kernel, const Value& workgroups,
                           const Arguments& arguments) {
  const Value width = select(workgroups > kMaxGridAxis, kGridWidth, workgroups);
  add_dispatch(StepKind::kDispatch, kernel, arguments).grid = {
      graph_.node_of(width), graph_.node_of(ceil_div(workgroups, width)), graph_.node_of(1)};
}

void PlanBuilder::dispatch_indirect(const KernelSource& kernel, const Array& grid,
                                    const Arguments& arguments) {
  set_indirect_grid(add_dispatch(StepKind::kDispatchIndirect, kernel, arguments), grid);
}

void PlanBuilder::dispatch_kind(uint32_t kind, const Array& grid, const Array& queue) {
  Step& step = add_step(StepKind::kDispatchKind);
  step.app_kind = kind;
  set_indirect_grid(step, grid);
  step.touches.push_back(
      {"the queue", graph_.node_of(queue.address), graph_.node_of(queue.bytes), false});
}

void PlanBuilder::set_indirect_grid(Step& step, const Array& grid) {
  step.grid = {graph_.node_of(grid.address - input(format::Input::kScratch, UINT64_MAX))};
  step.touches.push_back(
      {"the grid", graph_.node_of(grid.address), graph_.node_of(12), false, true});
}

void PlanBuilder::set_property(format::Property property, uint32_t value) {
  const auto id = static_cast<size_t>(property);
  properties_.resize(std::max(properties_.size(), id + 1));
  properties_[id] = value;
}

PlanBuilder::Step& PlanBuilder::add_step(StepKind kind) {
  steps_.push_back({kind, graph_.node_of(guards_.back())});
  return steps_.back();
}

PlanBuilder::Step& PlanBuilder::add_dispatch(StepKind kind, const KernelSource& kernel,
                                             const Arguments& arguments) {
  const auto [place, fresh] =
      kernel_indices_.try_emplace(kernel.path + kernel.macros.text(), kernels_.size());
  if (fresh) kernels_.push_back(kernel);
  Step& step = add_step(kind);
  step.kernel = place->second;
  for (const Argument& argument : arguments) {
    const uint32_t low = graph_.node_of(argument.value);
    step.push.push_back({argument.name, low});
    if (!argument.access) continue;
    step.push.back().high = graph_.node_of(argument.value >> 32);
    step.touches.push_back({argument.name, low, graph_.node_of(argument.access->array.bytes),
                            argument.access->writes, false,
                            way_ != 0 ? way_ : argument.access->share});
  }
  return step;
}

void PlanBuilder::finish() {
  CountSearch search(graph_);
  std::vector<uint64_t> firsts(kernels_.size(), UINT64_MAX);
  std::erase_if(steps_, [&](const Step& step) {
    const std::optional<uint64_t> first = search.first(step.guard, {0, max_count_});
    if (first && step.kernel != kNone) firsts[step.kernel] = std::min(firsts[step.kernel], *first);
    return !first;
  });

  std::vector<uint32_t> order(kernels_.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](uint32_t kernel) { return firsts[kernel] == UINT64_MAX; });
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return firsts[a] < firsts[b]; });
  std::vector<uint32_t> slots(kernels_.size());
  std::vector<KernelSource> ordered;
  for (const uint32_t kernel : order) {
    slots[kernel] = static_cast<uint32_t>(ordered.size());
    ordered.push_back(kernels_[kernel]);
    first_counts_.push_back(static_cast<uint32_t>(firsts[kernel]));
  }
  kernels_ = std::move(ordered);
  for (Step& step : steps_) {
    if (step.kernel != kNone) step.kernel = slots[step.kernel];
  }
}

}  // namespace hotsort::gen
