#include "tools/tune/trials.h"

#include <cmath>
#include <utility>

#include "tools/harness/plans.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/distributions.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {
namespace {

constexpr const char* kUsualKeys[] = {"uniform", "depth", "sparse-bits"};
constexpr const char* kHardKeys[] = {"zipf", "morton", "sparse-bits", "clumps"};
// Those and ties by value are timed up to this size, 2^22, and taken to cost in proportion beyond.
// That spares most of their memory.
constexpr size_t kLastFullSize = 12;

std::vector<format::Dispatch> dispatches_of(const ReadySorter& sorter, uint64_t count) {
  format::Inputs inputs;
  inputs[format::Input::kCount] = count;
  return evaluate_plan(sorter.plan(), out_of_place(inputs)).dispatches;
}

}  // namespace

Trials::Trials(const Gpu& gpu, const ElementType& type, uint64_t max_count, gen::BuildOptions build)
    : gpu_(gpu), type_(type), build_(std::move(build)), timer_(gpu, /*quick=*/true) {
  for (uint64_t power = 1 << 10; power <= max_count || sizes_.empty(); power *= 2) {
    sizes_.push_back(power <= kLargestExact ? power : power + power / 16);
  }
}

std::deque<gen::Target> Trials::plan(Json::Value config, const Algorithm* alone) const {
  for (const Algorithm* algorithm : gen::sort_algorithms()) {
    if (!is_rung(*algorithm)) place(config, algorithm->section)[width()]["up_to"] = 0;
  }
  // With a larger number in the config, the runtime could end a band before the timed sizes.
  if (const uint32_t known = gpu_.abilities().multiprocessors)
    config["device"]["multiprocessors"] = known;
  std::vector<std::string> families;
  if (alone != nullptr) {
    (config["auto"][width()] = Json::arrayValue)[0]["algorithm"] = alone->name;
    families = {alone->family ? alone->family : yardstick().family};
  }
  return gen::plan_targets({{as_config(config)}, {type_.name()}, {"sort"}, families});
}

uint32_t Trials::max_count(const gen::Target& target, const Algorithm* alone) const {
  if (alone == nullptr || alone->max_count == nullptr) return sizes_.back();
  const gen::SortRequest timed{
      .element = target.element, .count = 0, .alone = 1, .out_of_place = 1};
  return std::min(sizes_.back(), alone->max_count(target, timed).constant().value_or(0));
}

bool Trials::is_legal(const Json::Value& config, const Algorithm& alone) const try {
  plan(config, &alone);
  return true;
} catch (const Error&) {
  return false;
}

SharedSorter Trials::build(const Json::Value& config, const Algorithm* alone,
                           bool in_background) const try {
  gen::BuildOptions options = build_;
  if (!in_background) options.threads = 0;
  const std::deque<gen::Target> targets = plan(config, alone);
  const auto bundle = std::make_shared<const std::string>(gen::build_bundle(targets, options));
  return std::make_shared<const ReadySorter>(make_untested_sorter(
      gpu_, gpu_.target_info(), bundle,
      {type_, format::Operation::kSort, "auto", max_count(targets.front(), alone)}));
} catch (const Error&) {
  return nullptr;
}

uint64_t Trials::fingerprint(const ReadySorter& sorter, size_t size) const {
  const format::Bundle bundle = open_bundle(*sorter.bundle);
  const format::Plan plan = sorter.plan();
  std::vector<uint32_t> words = {static_cast<uint32_t>(size)};
  for (const format::Dispatch& dispatch : dispatches_of(sorter, sizes_[size])) {
    const format::PackedSpirv spirv = bundle.kernel(plan.kernel_id(dispatch.kernel_slot)).spirv;
    words.resize(words.size() + spirv.size());
    spirv.unpack(&words[words.size() - spirv.size()]);
    words.insert(words.end(), dispatch.push, dispatch.push + dispatch.push_words);
    words.push_back(static_cast<uint32_t>(dispatch.grid[0] * dispatch.grid[1]));
  }
  return format::checksum({words.data(), words.size()});
}

Runner& Trials::load(const ReadySorter& sorter, size_t size, const std::string& name) {
  const Distribution& keys = find_distribution(name == kByValue ? "uniform" : name);
  HotSortSort order = request_for(keys, type_);
  if (name == kByValue) order.flags |= HOTSORT_SORT_TIES_BY_VALUE;
  // Not the benchmark's seed.
  const auto key_at = [this, &keys, size](uint64_t index) {
    return keys.key({index, sizes_[size], type_.key->bits, 1});
  };
  const auto [entry, is_new] = loads_.try_emplace(
      {size, name}, gpu_, sorter, SortLoad{type_, order, sizes_[size], key_at}, Guards::kOff);
  Runner& run = entry->second;
  is_new ? run.upload() : run.use(sorter);
  return run;
}

double Trials::time_us(const ReadySorter& sorter, size_t size, const std::string& keys) try {
  return timer_.median_us(sizes_[size], load(sorter, size, keys).call().work);
} catch (const RuntimeError&) {
  return kUntimed;
}

bool Trials::crawls(const ReadySorter& sorter, size_t size, double best_us) try {
  if (on_cpu()) return false;  // There the first call also compiles.
  const auto is_slow = [&](size_t at) {
    return timer_.once_us(load(sorter, at, "uniform").call().work) > 10 * best_us + 5000;
  };
  return (size >= 4 && is_slow(size - 4)) || is_slow(size);
} catch (const RuntimeError&) {
  return true;
}

Timing Trials::time(const ReadySorter& sorter, size_t size, bool in_full) {
  if (!serves(sorter, size)) return {};
  Timing timing{1};
  for (const std::string keys : kUsualKeys) {
    const double time = time_us(sorter, size, keys);
    timing.usual *= std::pow(time, 1.0 / std::size(kUsualKeys));
    if (keys == "uniform") timing.uniform = time;
  }
  if (!in_full || timing.usual == kUntimed) return timing;
  const size_t at = std::min(size, kLastFullSize);
  const double scale = at == size ? 1 : timing.uniform / time_us(sorter, at, "uniform");
  for (const char* keys : kHardKeys)
    timing.worst = std::max(timing.worst, scale * time_us(sorter, at, keys));
  if (type_.value_bytes > 0) timing.by_value = scale * time_us(sorter, at, kByValue);
  timing.work = fingerprint(sorter, size);
  return timing;
}

Timing Trials::time_twice(const ReadySorter& sorter, size_t size) {
  const Timing first = time(sorter, size, true), second = time(sorter, size, true);
  return {std::min(first.usual, second.usual), std::min(first.uniform, second.uniform),
          std::min(first.worst, second.worst), std::min(first.by_value, second.by_value),
          first.work};
}

bool Trials::sorts_correctly(const ReadySorter& sorter, size_t size) try {
  for (const char* keys : kUsualKeys) {
    Runner& run = load(sorter, size, keys);
    run.arrays().spoil_outputs();
    run.submit();
    run.verify();
  }
  // The CPU reference would be the slow part above this.
  const uint64_t most = std::min<uint64_t>(sizes_[size], 50'000);
  // Ties by value, and each placement, may have kernels of their own.
  for (const bool by_value : {false, sorter.spec.type.value_bytes > 0}) {
    for (const bool in_place : {false, true}) {
      SortCase job;
      do {
        job = random_sort_case(random_, sorter, most - random_.below(most / 2));
      } while (by_value && (!job.has(HOTSORT_SORT_TIES_BY_VALUE) || job.has(HOTSORT_SORT_ARGSORT)));
      job.keys_in_place = job.values_in_place = in_place;
      check_sorts(gpu_, sorter, {job});
    }
  }
  return true;
} catch (const Error&) {
  return false;
}

// Runs it at each size that takes other kernels than the one before.
bool Trials::works(const Json::Value& config, const Algorithm& alone) {
  const SharedSorter sorter = build(config, &alone, /*in_background=*/false);
  std::vector<uint32_t> before;
  for (size_t size = 0; sorter && serves(*sorter, size); ++size) {
    std::vector<uint32_t> kernels;
    for (const format::Dispatch& dispatch : dispatches_of(*sorter, sizes_[size]))
      kernels.push_back(dispatch.kernel_slot);
    if (std::exchange(before, kernels) != kernels && !sorts_correctly(*sorter, size)) return false;
    free_memory();
  }
  return sorter != nullptr;
}

bool Trials::suits_all_widths(const Json::Value& before, const Json::Value& after,
                              const Algorithm& changed) const {
  for (const char* type : kWidths) {
    if (plan_every_operation(as_config(after), type) <
        plan_every_operation(as_config(before), type))
      return false;
    Trials other(gpu_, ElementType::parse(type), sizes_.back(), build_);
    for (const Algorithm* algorithm : gen::sort_algorithms()) {
      const bool follows = is_follower(*algorithm) && !value_at(after, algorithm->section).isNull();
      const bool is_affected = algorithm == &changed || follows;
      if (is_affected && other.is_legal(before, *algorithm) && !other.works(after, *algorithm))
        return false;
    }
  }
  return true;
}

}  // namespace hotsort::tools
