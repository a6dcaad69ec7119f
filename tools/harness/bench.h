// `hotsort bench`: each operation registers a suite, which times it and checks what it timed.
#pragma once

#include <map>

#include "gen/support/progress.h"
#include "tools/harness/measurement.h"
#include "tools/harness/sorter_source.h"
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
  bool profile = false;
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

  // Times `call`, lets `verify` throw if its result is wrong, and prints a row.
  void measure(Measurement row, const Work& call, const std::function<void()>& verify);

 private:
  const Gpu& gpu_;
  std::vector<std::pair<std::string, SorterSource>> sources_;
  BenchFilters filters_;
  Timer timer_;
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
