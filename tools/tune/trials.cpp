#include "tools/tune/trials.h"

#include <json/writer.h>

#include <cmath>

#include "tools/harness/plans.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/distributions.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {
namespace {

constexpr const char* kUsualKeys[] = {"uniform", "depth", "sparse-bits"};
constexpr const char* kHardKeys[] = {"zipf", "morton", "sparse-bits", "clumps"};

}  // namespace

std::string config_text(const Json::Value& config) {
  Json::StreamWriterBuilder writer;
  writer["indentation"] = "  ";
  writer["commentStyle"] = "None";
  writer["enableYAMLCompatibility"] = true;  // No space before a colon.
  return Json::writeString(writer, config) + "\n";
}

gen::Config as_config(const Json::Value& config) {
  return gen::config_from_text(config_text(config));
}

Trials::Trials(const Gpu& gpu, const ElementType& type, uint64_t max_count, gen::BuildOptions build)
    : gpu_(gpu), type_(type), build_(std::move(build)), timer_(gpu, /*quick=*/true) {
  for (uint64_t power = 1 << 10; power <= max_count || sizes_.empty(); power *= 2) {
    sizes_.push_back(power <= kLargestExact ? power : power + power / 16);
  }
}

bool Trials::is_legal(const Json::Value& config, const std::string& algorithm) const try {
  gen::plan_targets({{as_config(config)}, {type_.name()}, {"sort"}, {algorithm}});
  return true;
} catch (const Error&) {
  return false;
}

SharedSorter Trials::build(const Json::Value& config, const std::string& algorithm,
                           bool in_background) const try {
  gen::BuildOptions options = build_;
  if (!in_background) options.threads = 0;
  gen::Order order{{as_config(config)}, {type_.name()}, {"sort"}};
  if (algorithm != "auto") order.algorithms = {algorithm};
  const auto bundle =
      std::make_shared<const std::string>(gen::build_bundle(gen::plan_targets(order), options));
  return std::make_shared<const ReadySorter>(make_untested_sorter(
      gpu_, gpu_.target_info(), bundle,
      {type_, format::Operation::kSort, algorithm, static_cast<uint32_t>(sizes_.back())}));
} catch (const Error&) {
  return nullptr;
}

uint64_t Trials::fingerprint(const ReadySorter& sorter, size_t size) const {
  const format::Bundle bundle = open_bundle(*sorter.bundle);
  const format::Plan plan = sorter.plan();
  format::Inputs inputs;
  inputs[format::Input::kCount] = sizes_[size];
  std::vector<uint32_t> words = {static_cast<uint32_t>(size)};
  for (const format::Dispatch& dispatch : evaluate_plan(plan, inputs).dispatches) {
    const format::PackedSpirv spirv = bundle.kernel(plan.kernel_id(dispatch.kernel_slot)).spirv;
    words.resize(words.size() + spirv.size());
    spirv.unpack(&words[words.size() - spirv.size()]);
    words.insert(words.end(), dispatch.push, dispatch.push + dispatch.push_words);
    words.push_back(static_cast<uint32_t>(dispatch.grid[0] * dispatch.grid[1]));
  }
  return format::checksum({words.data(), words.size()});
}

Runner& Trials::load(const ReadySorter& sorter, size_t size, const std::string& distribution) {
  const Distribution& keys = find_distribution(distribution);
  // Not the benchmark's seed.
  const auto key_at = [this, &keys, size](uint64_t index) {
    return keys.key({index, sizes_[size], type_.key->bits, 1});
  };
  const auto [entry, is_new] = loads_.try_emplace(
      {size, distribution}, gpu_, sorter,
      SortLoad{type_, request_for(keys, type_), sizes_[size], key_at}, Guards::kOff);
  Runner& run = entry->second;
  is_new ? run.upload() : run.use(sorter);
  return run;
}

double Trials::time_us(const ReadySorter& sorter, size_t size,
                       const std::string& distribution) try {
  return timer_.median_us(sizes_[size], load(sorter, size, distribution).call().work);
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

Timing Trials::time(const ReadySorter& sorter, size_t size, bool with_hard_keys) {
  Timing timing{1};
  for (const std::string keys : kUsualKeys) {
    const double time = time_us(sorter, size, keys);
    timing.usual *= std::pow(time, 1.0 / std::size(kUsualKeys));
    if (keys == "uniform") timing.uniform = time;
  }
  if (!with_hard_keys) return timing;
  for (const char* keys : kHardKeys)
    timing.worst = std::max(timing.worst, time_us(sorter, size, keys));
  return timing;
}

Timing Trials::time_twice(const ReadySorter& sorter, size_t size, bool with_hard_keys) {
  const Timing first = time(sorter, size, with_hard_keys);
  const Timing second = time(sorter, size, with_hard_keys);
  return {std::min(first.usual, second.usual), std::min(first.uniform, second.uniform),
          std::min(first.worst, second.worst)};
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

}  // namespace hotsort::tools
