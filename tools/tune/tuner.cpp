#include "tools/tune/tuner.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

#include "gen/algorithms/algorithms.h"
#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/host/table.h"
#include "tools/tune/algorithm_search.h"

namespace hotsort::tools {
namespace {

using Clock = std::chrono::steady_clock;

// No keys may cost a tier of the partition sort more than this many radix sorts of uniform ones.
constexpr double kWorstCase = 1.27;
constexpr const char* kHardKeys[] = {"zipf", "morton", "sparse-bits", "clumps"};
// Beyond its tiers the partition sort is the radix sort, but for some requests a faster one. So it
// wins a tie.
constexpr double kBeyondTiersBonus = 0.98;

class Tuner {
 public:
  Tuner(const Gpu& gpu, const gen::Config& start, const TuneOptions& options)
      : options_(options),
        trials_(gpu, options.type, options.max_count, options.build),
        random_(options.seed),
        search_end_(options.end) {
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
    double saved_score = first_score;
    while (!should_stop()) {
      start_builds();
      judge_one();
      result_.speedup = std::exp(first_score - score());
      if (score() == saved_score) continue;
      saved_score = score();
      write_sections();
      write_bands();
      options_.save(result_.config);
    }
    write_sections();
    for (AlgorithmSearch& search : searches_) {
      if (search.is_open_ended() && !options_.interrupted()) end_tiers(search);
    }
    write_bands();
    trials_.free_memory();
    return result_;
  }

 private:
  void write_sections() {
    for (const AlgorithmSearch& search : searches_) search.write(result_.config);
  }

  void write_bands() {
    if (!options_.algorithms.empty()) return;
    const std::string element = gen::parse_element_type(options_.type.name()).name();
    const std::vector<Choice> choices = algorithms();
    const size_t max_bands = gen::SchemaRule()["auto"][element].json()["maxItems"].asUInt();
    result_.config["auto"][element] =
        ladder_as_list(choices, best_ladder(choices, max_bands), trials_.sizes());
  }

  bool should_stop() const { return options_.interrupted() || Clock::now() >= search_end_; }

  // Times the start. Returns false if it was stopped first.
  bool begin() {
    options_.show("timing the start");
    std::vector<Candidate> firsts;
    for (const AlgorithmSearch& search : searches_) firsts.push_back(search.first_candidate());
    parallel_for(firsts.size(), 0, [&](size_t index) {
      firsts[index].sorter = trials_.build(firsts[index].config, searches_[index].algorithm());
    });
    for (size_t index = 0; index < firsts.size(); ++index) {
      if (should_stop()) return false;
      AlgorithmSearch& search = searches_[index];
      if (search.is_open_ended()) {
        const Clock::time_point began = Clock::now();
        time_beyond(search, firsts[index].config);
        search_end_ -= 3 * (Clock::now() - began);  // For end_tiers().
      }
      if (firsts[index].sorter && search.begin(firsts[index])) continue;
      throw Error("The starting config's ", search.algorithm(),
                  " sort does not work on this device; see `hotsort check`.");
    }
    return true;
  }

  void time_beyond(AlgorithmSearch& search, const Json::Value& config) {
    const auto sorter = trials_.build(search.without_tiers(config), search.algorithm());
    std::vector<double> times(trials_.sizes().size(), kUntimed);
    for (size_t size = 0; sorter && size < times.size(); ++size) {
      times[size] = trials_.time_us(*sorter, size) * kBeyondTiersBonus;
    }
    search.set_times_beyond(times);
  }

  // Adds the sort by prefix if it works. The bands then take it where it wins.
  void offer_prefix(AlgorithmSearch& search) {
    Json::Value config = result_.config;
    if (trials_.on_cpu() || trials_.type().key_bytes() + trials_.type().value_bytes == 4 ||
        config[search.algorithm()].isMember("prefix"))
      return;
    config[search.algorithm()]["prefix"] = Json::objectValue;
    const auto sorter = trials_.build(search.without_tiers(config), search.algorithm());
    if (sorter && trials_.sorts_correctly(*sorter, trials_.sizes().size() - 1))
      result_.config = config;
  }

  // The radix sort has been tuned meanwhile. The tiers end where its passes beat them, or before,
  // if hard keys would slow them too much.
  void end_tiers(AlgorithmSearch& search) {
    options_.show("timing the result");
    offer_prefix(search);
    time_beyond(search, result_.config);
    const auto radix = trials_.build(result_.config, gen::kRadixSort.name);
    const auto tiers = trials_.build(search.first_candidate().config, search.algorithm());
    const auto is_unsteady = [&](size_t size) {
      const double limit = kWorstCase * trials_.time_us(*radix, size, "uniform");
      return std::ranges::any_of(
          kHardKeys, [&](const char* keys) { return trials_.time_us(*tiers, size, keys) > limit; });
    };
    while (radix && tiers && search.reach() > 1 && is_unsteady(search.reach() - 1)) {
      search.limit_reach(search.reach() - 1);
    }
    search.write_tiers(result_.config);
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
      const double time = search.tier_times()[size];
      const double closeness = time == kUntimed ? 0 : std::min(best_time(size) / time, 1.0);
      if (random_.fraction() < closeness * closeness + 0.001) return {&search, size};
    }
  }

  // Each core builds a candidate, from a copy of its search. A CPU device needs the cores for
  // timing, so there the two take turns.
  void start_builds() {
    if (trials_.on_cpu() && !builds_.empty()) return;
    while (builds_.size() < std::max(1U, std::thread::hardware_concurrency())) {
      const auto [search, size] = choose_place();
      const auto build = [this, size = size, seed = random_.bits()](const AlgorithmSearch& parent) {
        Random random(seed);
        std::optional<Candidate> candidate = parent.propose(random, size);
        if (candidate) candidate->sorter = trials_.build(candidate->config, parent.algorithm());
        return candidate;
      };
      builds_.push_back({search, std::async(std::launch::async, build, *search)});
    }
    if (!trials_.on_cpu()) return;
    for (const Build& build : builds_) build.candidate.wait();
  }

  void judge_one() {
    using namespace std::chrono_literals;
    const auto ready = std::ranges::find_if(builds_, [](const Build& build) {
      return build.candidate.wait_for(100us) == std::future_status::ready;
    });
    if (ready == builds_.end()) return;
    AlgorithmSearch& search = *ready->search;
    const std::optional<Candidate> candidate = ready->candidate.get();
    builds_.erase(ready);
    if (!candidate || !candidate->sorter) return;
    ++result_.tried;
    if (!search.judge(*candidate)) ++result_.wrong;
    options_.show(concat(result_.tried, " tried, ", fixed(result_.speedup, 3), "x the start"));
  }

  struct Build {
    AlgorithmSearch* search;
    std::future<std::optional<Candidate>> candidate;
  };

  const TuneOptions options_;
  Trials trials_;
  Random random_;
  Clock::time_point search_end_;
  std::deque<AlgorithmSearch> searches_;
  TuneResult result_;
  std::vector<Build> builds_;  // Last, since they use the others until they end.
};

}  // namespace

TuneResult tune(const Gpu& gpu, const gen::Config& start, const TuneOptions& options) {
  const auto tuner = std::make_shared<Tuner>(gpu, start, options);
  TuneResult result = tuner->run();
  result.unfinished = tuner;
  return result;
}

}  // namespace hotsort::tools
