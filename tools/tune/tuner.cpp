#include "tools/tune/tuner.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>
#include <utility>

#include "gen/sort/algorithms.h"
#include "gen/sort/bitonic.h"
#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/tune/algorithm_search.h"
#include "tools/tune/rank_search.h"

namespace hotsort::tools {
namespace {

// No keys may cost a tier of the partition sort more than this many radix sorts of uniform ones.
constexpr double kWorstCase = 1.27;
// Beyond its tiers the partition sort is the radix sort, but for some requests a faster one. So it
// wins a tie.
constexpr double kBeyondTiersBonus = 0.98;

// Pairs of 32-bit words take the entries of 64-bit keys, where they have none of their own. They
// keep those of `start`, since they were not what was timed.
void keep_pairs_as_they_were(const gen::Config& start, Json::Value& config) {
  const gen::Target pairs{start, gen::parse_element_type("u32+u32")};
  Json::Value defaults;
  defaults[gen::kBitonicSort.name] = defaults[gen::kRadixSort.name] = Json::objectValue;
  defaults[gen::kRankSort.section] = Json::objectValue;
  defaults[gen::kSampleSort.family][0] = Json::objectValue;
  defaults["auto"][0]["algorithm"] = gen::kBitonicSort.name;
  defaults["auto"][0]["up_to"] = gen::largest_block(pairs).keys();
  for (const std::string& section : defaults.getMemberNames()) {
    const Json::Value& tuned = std::as_const(config)[section];
    if (tuned.isMember("32+32") ||
        config_text(tuned["64"]) == config_text(start.root[section]["64"].json()))
      continue;
    const gen::Setting before = pairs.settings(section);
    config[section]["32+32"] = before.present() ? before.json() : defaults[section];
  }
}

class Tuner {
 public:
  Tuner(const Gpu& gpu, gen::Config start, TuneOptions options)
      : options_(std::move(options)),
        start_(std::move(start)),
        trials_(gpu, options_.type, options_.max_count, options_.build),
        random_(options_.seed) {
    result_.config = start_.root.json();
    result_.config.removeMember("extends");
  }

  TuneResult run() {
    if (!begin()) return result_;
    const double first_score = score();
    while (true) {
      if (rank_) rank_->choose([this](size_t size) { return best_time(size); });
      result_.speedup = std::exp(first_score - score());
      write_config();
      options_.report(result_);
      if (tuned_.empty() || !judge_one()) break;
      follow_radix();
    }
    trials_.free_memory();
    return result_;
  }

 private:
  bool is_tuned(const std::string& algorithm) const {
    return options_.algorithms.empty() || std::ranges::count(options_.algorithms, algorithm) > 0;
  }

  bool should_stop() const {
    return options_.interrupted() || std::chrono::steady_clock::now() >= options_.end;
  }

  // Times the start. Returns false if it was stopped first.
  bool begin() {
    const gen::Config start = is_tuned(gen::kSampleSort.family) ? with_prefix() : start_;
    std::vector<Candidate> firsts;
    for (const gen::SortAlgorithm* algorithm :
         {&gen::kBitonicSort, &gen::kRadixSort, &gen::kSampleSort}) {
      const bool is_rival = algorithm == &gen::kRadixSort && is_tuned(gen::kSampleSort.family);
      if (!is_tuned(algorithm->family) && !is_rival) continue;
      AlgorithmSearch& search =
          searches_.emplace_back(trials_, algorithm->family, start, options_.owns_shared_knobs);
      if (is_tuned(algorithm->family)) tuned_.push_back(&search);
      if (algorithm == &gen::kRadixSort) radix_ = &search;
      if (algorithm == &gen::kSampleSort) partition_ = &search;
      firsts.push_back(search.first_candidate());
    }
    parallel_for(firsts.size(), 0, [&](size_t index) {
      firsts[index].sorter = trials_.build(firsts[index].config, searches_[index].algorithm());
    });
    for (size_t index = 0; index < firsts.size(); ++index) {
      if (should_stop()) return false;
      AlgorithmSearch& search = searches_[index];
      if (&search == partition_) time_beyond_tiers();
      if (firsts[index].sorter && search.begin(firsts[index])) continue;
      throw Error("The starting config's ", search.algorithm(),
                  " sort does not work on this device; see `hotsort check`.");
    }
    if (!is_tuned(gen::kRankSort.section) || should_stop()) return true;
    if (!options_.algorithms.empty()) {
      start_times_ = time_rank_rival(trials_, start_);
      if (start_times_.empty())
        throw Error("The starting config does not work on this device; see `hotsort check`.");
    }
    rank_.emplace(trials_, start_);
    return true;
  }

  // The start, with the sort by prefix if that works. The bands then take it where it wins.
  gen::Config with_prefix() {
    const std::string section = gen::kSampleSort.family;
    if (trials_.on_cpu() || options_.type.key_bytes() + options_.type.value_bytes == 4 ||
        start_.root[section]["prefix"].present())
      return start_;
    Json::Value config = result_.config;
    config[section]["prefix"] = Json::objectValue;
    const SharedSorter sorter = trials_.build(config, section);
    if (!sorter || !trials_.sorts_correctly(*sorter, trials_.sizes().size() - 1)) return start_;
    return as_config(config);
  }

  void time_beyond_tiers() {
    const SharedSorter sorter = trials_.build(partition_->without_tiers(), partition_->algorithm());
    beyond_by_radix_.assign(trials_.sizes().size(), kUntimed);
    for (size_t size = 0; sorter && size < beyond_by_radix_.size(); ++size) {
      const Tier& radix = radix_->best_tier(size);
      if (radix.timings[size].usual == kUntimed) break;
      beyond_by_radix_[size] = kBeyondTiersBonus * trials_.time_twice(*sorter, size).usual /
                               trials_.time_twice(*radix.sorter, size).usual;
    }
    follow_radix();
  }

  // What lies beyond the partition sort's tiers gains as the radix sort does.
  void follow_radix() {
    if (partition_ == nullptr) return;
    std::vector<Beyond> beyond(beyond_by_radix_.size());
    for (size_t size = 0; size < beyond.size(); ++size) {
      const Timing& radix = radix_->best_tier(size).timings[size];
      beyond[size] = {beyond_by_radix_[size] * radix.usual, kWorstCase * radix.uniform};
    }
    partition_->set_beyond(beyond);
  }

  void write_config() {
    std::vector<Choice> algorithms;
    for (const AlgorithmSearch* search : tuned_) {
      search->write(result_.config);
      algorithms.push_back({Json::objectValue, search->times()});
      algorithms.back().item["algorithm"] = search->algorithm();
    }
    if (options_.algorithms.empty()) {
      const std::string element = gen::parse_element_type(options_.type.name()).name();
      const size_t max_bands = gen::SchemaRule()["auto"][element].json()["maxItems"].asUInt();
      result_.config["auto"][element] =
          ladder_as_list(algorithms, best_ladder(algorithms, max_bands), trials_.sizes());
    }
    if (rank_) rank_->write(result_.config);
    keep_pairs_as_they_were(start_, result_.config);
  }

  // Without the rank sort.
  double best_time(size_t size) const {
    double best = kUntimed;
    if (size < start_times_.size()) best = start_times_[size];
    for (const AlgorithmSearch* search : tuned_) best = std::min(best, search->times()[size]);
    return best;
  }

  // The mean logarithm of the best times.
  double score() const {
    double sum = 0;
    size_t timed = 0;
    for (; timed < trials_.sizes().size() && best_time(timed) != kUntimed; ++timed) {
      const double ranked = rank_ ? rank_->time(timed) : kUntimed;
      sum += std::log(ranked != kUntimed ? ranked : best_time(timed));
    }
    return sum / static_cast<double>(std::max<size_t>(timed, 1));
  }

  // An algorithm and a size that it has been timed at: the closer it is to winning, the likelier.
  std::pair<AlgorithmSearch*, size_t> choose_place() {
    while (true) {
      AlgorithmSearch* search = tuned_[random_.below(tuned_.size())];
      const size_t size = random_.below(trials_.sizes().size());
      const double time = search->tier_times()[size];
      if (time == kUntimed) continue;
      const double closeness = std::min(best_time(size) / time, 1.0);
      if (random_.fraction() < closeness * closeness) return {search, size};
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
        if (!candidate) return candidate;
        candidate->sorter =
            trials_.build(candidate->config, parent.algorithm(), /*in_background=*/true);
        return candidate;
      };
      builds_.push_back({search, std::async(std::launch::async, build, *search)});
    }
    if (!trials_.on_cpu()) return;
    for (const Build& build : builds_) build.candidate.wait();
  }

  // Returns false if it was stopped before a candidate was ready.
  bool judge_one() {
    using namespace std::chrono_literals;
    while (!should_stop()) {
      start_builds();
      const auto ready = std::ranges::find_if(builds_, [](const Build& build) {
        return build.candidate.wait_for(100us) == std::future_status::ready;
      });
      if (ready == builds_.end()) continue;
      AlgorithmSearch& search = *ready->search;
      const std::optional<Candidate> candidate = ready->candidate.get();
      builds_.erase(ready);
      if (!candidate || !candidate->sorter) continue;
      ++result_.tried;
      if (!search.judge(*candidate)) ++result_.wrong;
      return true;
    }
    return false;
  }

  struct Build {
    AlgorithmSearch* search;
    std::future<std::optional<Candidate>> candidate;
  };

  const TuneOptions options_;
  const gen::Config start_;
  Trials trials_;
  Random random_;
  std::deque<AlgorithmSearch> searches_;
  std::vector<AlgorithmSearch*> tuned_;  // The radix sort's may be only the partition sort's rival.
  AlgorithmSearch* radix_ = nullptr;
  AlgorithmSearch* partition_ = nullptr;
  std::optional<RankSearch> rank_;
  std::vector<double> start_times_;  // Of `auto`, if the rank sort is tuned and the bands are not.
  std::vector<double> beyond_by_radix_;  // For each size, the ratio of their times.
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
