#pragma once

#include <json/value.h>

#include <chrono>
#include <functional>

#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

struct TuneResult {
  Json::Value config;
  size_t tried = 0;
  size_t wrong = 0;    // Dropped, because they did not sort.
  double speedup = 1;  // Over the start: a geometric mean over the sizes.
  // Builds cannot be stopped, and one may take minutes. Letting go of this waits for them.
  std::shared_ptr<void> unfinished;
};

struct TuneOptions {
  ElementType type;
  std::vector<std::string> algorithms;  // None means all, and then the `auto` bands are tuned too.
  uint64_t max_count = 0;
  uint64_t seed = 1;
  bool owns_shared_knobs = true;
  gen::BuildOptions build;
  std::chrono::steady_clock::time_point end;
  std::function<bool()> interrupted;
  std::function<void(const TuneResult& so_far)> report;  // After each candidate.
};

// Searches until the end or an interrupt, and returns the best config so far.
TuneResult tune(const Gpu& gpu, const gen::Config& start, const TuneOptions& options);

}  // namespace hotsort::tools
