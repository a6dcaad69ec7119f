#pragma once

#include <json/value.h>

#include <chrono>
#include <functional>

#include "tools/tune/trials.h"

namespace hotsort::tools {

// Throws if one is neither an algorithm's name nor a family's.
void check_algorithm_names(const std::vector<std::string>& names);

struct TuneResult {
  Json::Value config;
  size_t tried = 0;
  size_t wrong = 0;    // Dropped, because they did not sort.
  double speedup = 1;  // Over the start: a geometric mean over the sizes.
  // Builds cannot be stopped, and one may take minutes. Letting go of this waits for them.
  std::shared_ptr<void> unfinished;
};

struct TuneOptions {
  std::vector<std::string> algorithms;  // None means all, and then the `auto` bands are tuned too.
  uint64_t seed = 1;
  bool owns_shared_knobs = true;
  std::chrono::steady_clock::time_point end;
  std::function<bool()> interrupted;
  std::function<void(const TuneResult& so_far)> report;  // After each candidate.
};

// Searches until the end or an interrupt, and returns the best config so far.
TuneResult tune(std::unique_ptr<Trials> trials, const gen::Config& start,
                const TuneOptions& options);

}  // namespace hotsort::tools
