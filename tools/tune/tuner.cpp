#include "tools/tune/tuner.h"

#include <cmath>
#include <thread>

#include "gen/algorithms/algorithms.h"
#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/host/table.h"
#include "tools/tune/algorithm_search.h"

namespace hotsort::tools {
namespace {

class Tuner {
 public:
  Tuner(const Gpu& gpu, const gen::Config& start, const TuneOptions& options)
      : options_(options),
        trials_(gpu, options.type, options.max_count, options.build),
        random_(options.seed) {
    result_.config = start.root.json();
    result_.config.removeMember("extends");
    std::vector<std::string> names = options.algorithms;
    for (const gen::SortAlgorithm* algorithm : gen::sort_algorithms()) {
      if (options.algorithms.empty()) names.emplace_back(algorithm->name);
    }
    for (const std::string& name : names)
      searches_.emplace_back(trials_, name, start, options.owns_shared_knobs);
  }

  TuneResult run() {
    if (!begin()) return result_;
    const double first_score = score();
    while (!options_.should_stop()) {
      run_round();
      result_.speedup = std::exp(first_score - score());
    }
    for (const AlgorithmSearch& search : searches_) search.write(result_.config);
    if (options_.algorithms.empty()) {
      const std::string element = gen::parse_element_type(options_.type.name()).name();
      const std::vector<Choice> choices = algorithms();
      const size_t max_bands = gen::SchemaRule()["auto"][element].json()["maxItems"].asUInt();
      result_.config["auto"][element] =
          ladder_as_list(choices, best_ladder(choices, max_bands), trials_.sizes());
    }
    return result_;
  }

 private:
  // Times the start. Returns false if it was stopped first.
  bool begin() {
    options_.show("timing the start");
    std::vector<Candidate> firsts;
    for (const AlgorithmSearch& search : searches_) firsts.push_back(search.first_candidate());
    parallel_for(firsts.size(), 0, [&](size_t index) {
      firsts[index].sorter = trials_.build(firsts[index].config, searches_[index].algorithm());
    });
    for (size_t index = 0; index < firsts.size(); ++index) {
      if (options_.should_stop()) return false;
      if (firsts[index].sorter && searches_[index].begin(firsts[index])) continue;
      throw Error("The starting config's ", searches_[index].algorithm(),
                  " sort does not work on this device; see `hotsort check`.");
    }
    return true;
  }

  std::vector<Choice> algorithms() const {
    std::vector<Choice> choices;
    for (const AlgorithmSearch& search : searches_) {
      choices.push_back({Json::objectValue, search.times()});
      choices.back().item["algorithm"] = search.algorithm();
    }
    return choices;
  }

  double best_time(size_t size) const {
    double best = kUntimed;
    for (const AlgorithmSearch& search : searches_) best = std::min(best, search.times()[size]);
    return best;
  }

  // The mean logarithm of the best times.
  double score() const {
    double sum = 0;
    size_t timed = 0;
    for (; timed < trials_.sizes().size() && best_time(timed) != kUntimed; ++timed)
      sum += std::log(best_time(timed));
    return sum / static_cast<double>(std::max<size_t>(timed, 1));
  }

  // An algorithm and a size: the closer it is to winning there, the likelier.
  std::pair<AlgorithmSearch*, size_t> choose_place() {
    while (true) {
      AlgorithmSearch& search = searches_[random_.below(searches_.size())];
      const size_t size = random_.below(trials_.sizes().size());
      const double closeness =
          search.times()[size] == kUntimed ? 0 : best_time(size) / search.times()[size];
      if (random_.fraction() < closeness * closeness + 0.001) return {&search, size};
    }
  }

  // Compiling takes all cores and timing wants none, so they take turns.
  void run_round() {
    struct Entry {
      std::pair<AlgorithmSearch*, size_t> place;
      Random random;
      std::optional<Candidate> candidate;
    };
    std::vector<Entry> entries;
    for (unsigned i = 0; i < 2 * std::max(1U, std::thread::hardware_concurrency()); ++i) {
      entries.push_back({choose_place(), Random(random_.bits()), std::nullopt});
    }
    parallel_for(entries.size(), 0, [&](size_t index) {
      Entry& entry = entries[index];
      const auto [search, size] = entry.place;
      if (!options_.should_stop()) entry.candidate = search->propose(entry.random, size);
      if (entry.candidate)
        entry.candidate->sorter = trials_.build(entry.candidate->config, search->algorithm());
    });
    // Changes to common knobs go first, while their ladders are still the current ones.
    for (const bool tiers : {false, true}) {
      for (const Entry& entry : entries) {
        if (!entry.candidate || !entry.candidate->sorter ||
            entry.candidate->tier.has_value() != tiers)
          continue;
        if (options_.should_stop()) return;
        ++result_.tried;
        if (!entry.place.first->judge(*entry.candidate)) ++result_.wrong;
        options_.show(concat(result_.tried, " tried, ", fixed(result_.speedup, 3), "x the start"));
      }
    }
  }

  const TuneOptions& options_;
  Trials trials_;
  Random random_;
  std::deque<AlgorithmSearch> searches_;
  TuneResult result_;
};

}  // namespace

TuneResult tune(const Gpu& gpu, const gen::Config& start, const TuneOptions& options) {
  return Tuner(gpu, start, options).run();
}

}  // namespace hotsort::tools
