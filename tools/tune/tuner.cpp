#include "tools/tune/tuner.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>
#include <utility>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/tune/algorithm_search.h"

namespace hotsort::tools {
namespace {

using Clock = std::chrono::steady_clock;

// Pairs are tuned for stable ties. The time with ties by value counts to this power in the choice
// of bands, which settles a close race.
constexpr double kByValueWeight = 0.1;

bool is_named(const Algorithm& algorithm, const std::string& name) {
  return algorithm.name == name || (algorithm.family != nullptr && algorithm.family == name);
}

class Tuner {
 public:
  Tuner(std::unique_ptr<Trials> trials, const gen::Config& start, TuneOptions options)
      : options_(std::move(options)),
        trials_(std::move(trials)),
        sizes_(trials_->sizes()),
        loans_(start),
        random_(options_.seed),
        best_(loans_.stated()),
        result_{loans_.without_needless(best_)} {}

  TuneResult run() {
    if (!begin()) return result_;
    first_times_ = config_times();
    choose_bands();
    while (has_knobs_to_turn() && judge_one()) {
      choose_bands();
      if (Clock::now() > followers_timed_ + 10 * followers_took_) time_followers();
    }
    time_followers();
    trials_->free_memory();
    return result_;
  }

 private:
  bool tunes_bands() const { return options_.algorithms.empty(); }

  bool is_tuned(const Algorithm& algorithm) const {
    const auto names_it = [&](const std::string& name) { return is_named(algorithm, name); };
    return tunes_bands() || std::ranges::any_of(options_.algorithms, names_it);
  }

  // Whether it works only with a section that the start lacks.
  bool is_new(const Algorithm& algorithm) const {
    return is_follower(algorithm) && value_at(loans_.stated(), algorithm.section).isNull();
  }

  // Those that are not tuned may still be rivals. A start for a CPU may lack a section because of
  // lavapipe's limit on loops.
  bool is_timed(const Algorithm& algorithm) const {
    if (is_new(algorithm)) return is_tuned(algorithm) && !trials_->on_cpu();
    return &algorithm == &yardstick() ||
           std::ranges::any_of(gen::sort_algorithms(), [&](const Algorithm* other) {
             return is_tuned(*other) &&
                    is_named(algorithm, other->family ? other->family : other->name);
           });
  }

  // An algorithm that is no rung, if it is named alone, gets only its band.
  bool has_knobs_to_turn() const {
    return std::ranges::any_of(tuned_, [](const AlgorithmSearch* search) {
      return is_rung(search->algorithm()) && search->time(0) != kUntimed;
    });
  }

  bool should_stop() const {
    return options_.interrupted() || Clock::now() + followers_took_ >= options_.end;
  }

  // Times the start. Returns false if it was stopped first.
  bool begin() {
    std::vector<AlgorithmSearch*> in_turn;
    for (const Algorithm* algorithm : gen::sort_algorithms()) {
      if (!is_timed(*algorithm)) continue;
      AlgorithmSearch& search =
          searches_.emplace_back(*trials_, *algorithm, best_, options_.owns_shared_knobs);
      if (is_tuned(*algorithm)) tuned_.push_back(&search);
      in_turn.insert(algorithm == &yardstick() ? in_turn.begin() : in_turn.end(), &search);
    }
    yardstick_ = in_turn.front();
    std::vector<SharedSorter> sorters(in_turn.size());
    parallel_for(sorters.size(), 0,
                 [&](size_t index) { sorters[index] = in_turn[index]->build(); });
    for (size_t index = 0; index < sorters.size(); ++index) {
      if (should_stop()) return false;
      const Algorithm& algorithm = in_turn[index]->algorithm();
      if (!in_turn[index]->time_all(sorters[index]) && is_rung(algorithm) && !is_new(algorithm)) {
        throw Error("The starting config's ", algorithm.name,
                    " sort does not work on this device; see `hotsort check`.");
      }
      share_yardstick();
    }
    for (const AlgorithmSearch* search : tuned_) {
      if (!tunes_bands() && !is_rung(search->algorithm())) time_start_bands(*search);
    }
    return true;
  }

  // Bands that are not tuned are still the rival of an algorithm that lies over them.
  void time_start_bands(const AlgorithmSearch& search) {
    const SharedSorter sorter = trials_->build(best_, nullptr, /*in_background=*/false);
    for (size_t size = start_times_.size(); size < sizes_.size() && search.time(size) != kUntimed;
         ++size) {
      if (!sorter || !trials_->sorts_correctly(*sorter, size))
        throw Error("The starting config does not work on this device; see `hotsort check`.");
      start_times_.push_back(trials_->time_twice(*sorter, size).usual);
    }
  }

  void share_yardstick() {
    for (AlgorithmSearch& search : searches_) {
      if (&search != yardstick_) search.set_yardstick(yardstick_->timings());
    }
  }

  // They run on other sections' tiers, so their times go out of date.
  void time_followers() {
    if (!std::exchange(followers_are_stale_, false)) return;
    const Clock::time_point began = Clock::now();
    for (AlgorithmSearch& search : searches_) {
      if (!is_follower(search.algorithm()) || search.time(0) == kUntimed) continue;
      if (!search.time_all(search.build())) ++result_.wrong;
    }
    choose_bands();
    followers_timed_ = Clock::now();
    followers_took_ = followers_timed_ - began;
  }

  // Makes the best config so far, and reports it.
  void choose_bands() {
    share_yardstick();
    Json::Value config = loans_.stated();
    write_rungs(config);
    for (AlgorithmSearch* search : tuned_) {
      const Algorithm& algorithm = search->algorithm();
      if (!is_rung(algorithm)) write_own_band(*search, config);
      const bool is_added = is_new(algorithm) && value_at(best_, algorithm.section).isNull() &&
                            !value_at(config, algorithm.section).isNull();
      if (!is_added || trials_->suits_all_widths(best_, config, algorithm)) continue;
      search->give_up();
      return choose_bands();
    }
    if (config != best_) {
      best_ = config;
      result_.config = loans_.without_needless(config);
      followers_are_stale_ = true;
      for (AlgorithmSearch& search : searches_) search.follow(config);
    }
    const std::vector<double> times = config_times();
    double gain = 0;
    size_t timed = 0;
    for (; timed < times.size() && first_times_[timed] != kUntimed; ++timed)
      gain += std::log(first_times_[timed] / times[timed]);
    result_.speedup = std::exp(gain / static_cast<double>(std::max<size_t>(timed, 1)));
    options_.report(result_);
  }

  void write_rungs(Json::Value& config) const {
    std::vector<const AlgorithmSearch*> rungs;
    std::vector<Choice> choices;
    for (const AlgorithmSearch& search : searches_) {
      if (!is_rung(search.algorithm())) continue;
      rungs.push_back(&search);
      Choice& choice = choices.emplace_back();
      choice.item["algorithm"] = search.algorithm().name;
      for (const Timing& timing : search.timings()) {
        choice.times.push_back(search.time(choice.times.size()) *
                               std::pow(timing.by_value, kByValueWeight));
      }
    }
    const std::string path = "auto." + trials_->width();
    const std::vector<size_t> ladder =
        best_ladder(choices, rule_at(path).json()["maxItems"].asUInt());
    for (size_t index = 0; index < rungs.size(); ++index) {
      const Algorithm& algorithm = rungs[index]->algorithm();
      const size_t end = ladder.rend() - std::find(ladder.rbegin(), ladder.rend(), index);
      if (is_tuned(algorithm) && (end > 0 || !is_new(algorithm))) rungs[index]->write(config, end);
    }
    if (!tunes_bands()) return;
    Json::Value& bands = place(config, path) = ladder_as_list(choices, ladder, sizes_);
    // Where the last algorithm ends, beyond the sizes, the rest of its family goes on.
    const Algorithm& last = rungs[ladder.back()]->algorithm();
    if (last.max_count) bands[bands.size() - 1]["algorithm"] = last.family;
  }

  void write_own_band(const AlgorithmSearch& search, Json::Value& config) const {
    std::vector<double> times, rivals;
    for (size_t size = 0; size < sizes_.size(); ++size) {
      times.push_back(search.time(size));
      rivals.push_back(best_rung_time(size));
    }
    const auto [first, end] = best_run(times, rivals);
    search.write(config);
    Json::Value& entry = place(config, search.algorithm().section)[trials_->width()];
    entry.removeMember("above");
    if (first > 0) entry["above"] = Json::UInt64{sizes_[first - 1]};
    entry["up_to"] = Json::UInt64{end > 0 ? sizes_[end - 1] : 0};
  }

  double best_rung_time(size_t size) const {
    double best = kUntimed;
    if (size < start_times_.size()) best = start_times_[size];
    for (const AlgorithmSearch* search : tuned_) {
      if (is_rung(search->algorithm())) best = std::min(best, search->time(size));
    }
    return best;
  }

  // Those of the best config, as far as it is tuned.
  std::vector<double> config_times() const {
    std::vector<double> times;
    for (size_t size = 0; size < sizes_.size(); ++size) {
      double& time = times.emplace_back(best_rung_time(size));
      for (const AlgorithmSearch* search : tuned_) {
        const Json::Value& entry = value_at(best_, search->algorithm().section)[trials_->width()];
        if (!is_rung(search->algorithm()) && sizes_[size] > entry["above"].asUInt64() &&
            sizes_[size] <= entry["up_to"].asUInt64() && search->time(size) != kUntimed)
          time = search->time(size);
      }
    }
    return times;
  }

  // An algorithm and a size that it has been timed at: the closer it is to winning, the likelier.
  // One with no tiers has only common knobs, to which the others give a fifth of their turns.
  std::pair<AlgorithmSearch*, size_t> choose_place() {
    while (true) {
      AlgorithmSearch* search = tuned_[random_.below(tuned_.size())];
      const size_t size = random_.below(sizes_.size());
      if (search->time(size) == kUntimed || !(search->has_tiers() || random_.one_in(5))) continue;
      const double closeness = std::min(best_rung_time(size) / search->time(size), 1.0);
      if (random_.fraction() < closeness * closeness) return {search, size};
    }
  }

  // Each core builds a candidate, from a copy of its search. A CPU device needs the cores for
  // timing, so there the two take turns.
  void start_builds() {
    if (trials_->on_cpu() && !builds_.empty()) return;
    while (builds_.size() < std::max(1U, std::thread::hardware_concurrency())) {
      const auto [search, size] = choose_place();
      const auto build = [this, size = size, seed = random_.bits()](const AlgorithmSearch& parent) {
        Random random(seed);
        std::optional<Candidate> candidate = parent.propose(random, size);
        if (!candidate) return candidate;
        candidate->sorter =
            trials_->build(candidate->config, &parent.algorithm(), /*in_background=*/true);
        return candidate;
      };
      builds_.push_back({search, std::async(std::launch::async, build, *search)});
    }
    if (!trials_->on_cpu()) return;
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
  const std::unique_ptr<Trials> trials_;
  const std::vector<uint64_t>& sizes_;
  const Loans loans_;
  Random random_;
  std::deque<AlgorithmSearch> searches_;  // In the generator's order, in which they win ties.
  std::vector<AlgorithmSearch*> tuned_;   // The others are only rivals.
  AlgorithmSearch* yardstick_ = nullptr;
  std::vector<double> start_times_;  // Of the start's bands, where those are a rival.
  std::vector<double> first_times_;
  bool followers_are_stale_ = false;
  Clock::time_point followers_timed_;
  Clock::duration followers_took_{};
  Json::Value best_;  // With its loans stated.
  TuneResult result_;
  std::vector<Build> builds_;  // Last, since they use the others until they end.
};

}  // namespace

void check_algorithm_names(const std::vector<std::string>& names) {
  std::vector<std::string> known = gen::sort_families();
  for (const Algorithm* algorithm : gen::sort_algorithms()) {
    if (std::ranges::count(known, algorithm->name) == 0) known.emplace_back(algorithm->name);
  }
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      throw Error("The algorithm \"", name, "\" is not one of ", join(known), ".");
  }
}

TuneResult tune(std::unique_ptr<Trials> trials, const gen::Config& start,
                const TuneOptions& options) {
  const auto tuner = std::make_shared<Tuner>(std::move(trials), start, options);
  TuneResult result = tuner->run();
  result.unfinished = tuner;
  return result;
}

}  // namespace hotsort::tools
