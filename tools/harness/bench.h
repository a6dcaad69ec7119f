// `hotsort bench`: each operation registers a suite, which times it and checks what it timed.
#pragma once

#include <map>

#include "gen/support/progress.h"
#include "tools/harness/measurement.h"
#include "tools/harness/refill.h"
#include "tools/harness/runner.h"
#include "tools/harness/timer.h"

namespace hotsort::tools {

// What the command line asks for. An empty list leaves the choice to the suite.
struct BenchFilters {
  std::vector<std::string> types;
  std::vector<std::string> distributions;
  std::vector<std::string> algorithms;
  std::vector<uint64_t> sizes;

  std::string keys_file;  // Takes the place of distributions and sizes.
  std::string case_name;  // Takes the place of the usual one.
  HotSortSort request{};  // Its flags, its bit range and its value_bits.
  uint32_t capacity = 0;  // If not 0, the count is on the device.
  uint32_t arrays = 1;    // In one call.
  bool in_place = false;
  bool refill = false;  // Even out of place.
  bool profile = false;

  bool frames = false;  // That suite of sorts takes the place of types and distributions.
  std::vector<std::string> frame_keys;  // SHAPE:FILE, for its shapes that have real keys.

  std::vector<std::string> top_k_shapes;  // ROWSxLENGTHxK, in place of the usual ones.
  bool sweep = false;                     // A sweep takes the place of the usual shapes.
  uint64_t seed = 1;
};

// A sorter to time, and what the table calls it.
struct Contender {
  std::string label;
  ReadySorter sorter;
};

class Bench {
 public:
  // Several sources are timed side by side, on the same inputs.
  Bench(const Gpu& gpu, std::vector<std::pair<std::string, SorterSource>> sources,
        BenchFilters filters);

  const Gpu& gpu() const { return gpu_; }
  const BenchFilters& filters() const { return filters_; }
  const std::vector<Measurement>& measurements() const { return measurements_; }

  // The types of the filters, or else those of `usual` that the sources have.
  std::vector<ElementType> types(format::Operation operation,
                                 const std::vector<std::string>& usual) const;
  // One for each source and algorithm, made in parallel.
  std::vector<Contender> contenders(const ElementType& type, format::Operation operation) const;

  // Uploads a case of `count` elements once. Then times it with each contender, verifies its
  // outputs and prints a row. With `refill`, each call finds the inputs as they were uploaded.
  template <Case C>
  void time(std::span<const Contender> contenders, const std::string& name, uint64_t count, C one,
            bool refill = false) {
    Run<C> run(gpu_, contenders.front().sorter, std::move(one), Guards::kOff);
    time_all(contenders, {"", name, count}, run, refill);
  }

 private:
  void time_all(std::span<const Contender> contenders, Measurement row, Runner& run, bool refill);
  void measure(Measurement row, Runner& run, const Work& refill);

  const Gpu& gpu_;
  std::vector<std::pair<std::string, SorterSource>> sources_;
  BenchFilters filters_;
  Timer timer_;
  std::optional<Refiller> refiller_;
  std::vector<Measurement> measurements_;
};

using BenchSuite = void (*)(Bench& bench);

// Suites add themselves before main.
inline std::map<format::Operation, BenchSuite>& bench_suites() {
  static std::map<format::Operation, BenchSuite> suites;
  return suites;
}

inline bool register_bench(format::Operation operation, BenchSuite suite) {
  return bench_suites().emplace(operation, suite).second;
}

}  // namespace hotsort::tools
