#include "tools/tune/algorithm_search.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "tools/tune/mutation.h"

namespace hotsort::tools {
namespace {

// A newcomer must win by more than the noise of the timer.
constexpr double kHandicap = 1.01;
// A tier that is this close to the best at one size is timed at the next.
constexpr double kKeepsUp = 1.08;
// In a list that may end, one that is this far behind the yardstick is timed no further.
constexpr double kHopeless = 1.5;
// No keys may cost an algorithm more than this many of the yardstick's sorts of uniform ones.
constexpr double kWorstCase = 1.27;

std::vector<std::string> keys_at(const std::string& path) {
  return rule_at(path).json()["properties"].getMemberNames();
}

bool is_tier_list(const gen::SchemaRule& rule) {
  return rule.json()["type"] == "array" && rule.item().json()["properties"].isMember("up_to");
}

}  // namespace

AlgorithmSearch::AlgorithmSearch(Trials& trials, const Algorithm& algorithm, Json::Value start,
                                 bool owns_shared_knobs)
    : trials_(trials),
      algorithm_(algorithm),
      owns_shared_knobs_(owns_shared_knobs),
      shared_keys_(keys_at(algorithm.section)),
      config_(std::move(start)) {
  const std::string within = std::string(algorithm.section) + ".";
  std::erase_if(shared_keys_, [&](const std::string& key) {
    return std::isdigit(key[0]) != 0 ||
           std::ranges::count(gen::sort_algorithms(), within + key, &Algorithm::section) > 0;
  });
  if (!is_follower(algorithm)) {
    entry_path_ = within + trials.width();
    entry_keys_ = keys_at(entry_path_);
    if (is_tier_list(rule_at(entry_path_))) tiers_path_ = entry_path_;
    std::erase_if(entry_keys_, [&](const std::string& key) {
      if (is_tier_list(rule_at(entry_path_)[key])) tiers_path_ = entry_path_ + "." + key;
      return tiers_path_.ends_with("." + key);
    });
  }

  Json::Value& own = place(config_, entry_path_.empty() ? algorithm.section : entry_path_);
  const bool is_list = has_tiers() && tiers_path_ == entry_path_;
  if (own.isNull() && !is_list) own = Json::objectValue;

  Json::Value tiers = has_tiers() ? value_at(config_, tiers_path_) : Json::nullValue;
  if (tiers.empty()) tiers.append(Json::objectValue);
  for (const Json::Value& tier : tiers) {
    pool_.push_back({tier, std::vector<Timing>(trials.sizes().size())});
    pool_.back().item.removeMember("up_to");
  }
  Json::ArrayIndex tier = 0;
  for (const uint64_t size : trials.sizes()) {
    while (tier + 1 < tiers.size() && tiers[tier]["up_to"].asUInt64() < size) ++tier;
    ladder_.push_back(tier);
  }
  if (!has_tiers()) return;
  Json::Value ended = config_;
  (place(ended, tiers_path_) = Json::arrayValue).append(tiers[0])["up_to"] = 1;
  may_end_ = trials.is_legal(ended, algorithm);
  place(config_, tiers_path_) = tiers;
}

std::vector<Timing> AlgorithmSearch::timings() const {
  std::vector<Timing> timings;
  timings.reserve(ladder_.size());
  for (const size_t tier : ladder_) timings.push_back(pool_[tier].timings[timings.size()]);
  return timings;
}

// A smaller count may fit one workgroup of the yardstick, which says nothing of larger ones.
bool AlgorithmSearch::is_hopeless(double time, size_t size) const {
  return may_end_ && !yardstick_.empty() && trials_.sizes()[size] > Trials::kLargestExact &&
         time > yardstick_[size].usual * kHopeless;
}

// An unsteady tier loses to the yardstick by its excess, so that a steadier one is a step forward.
double AlgorithmSearch::cost(const Timing& timing, size_t size) const {
  if (yardstick_.empty() || timing.usual == kUntimed) return timing.usual;
  const Timing& rival = yardstick_[size];
  if (timing.work == rival.work) return rival.usual;
  const double excess = timing.worst / (kWorstCase * rival.uniform);
  return excess > 1 ? std::max(timing.usual, rival.usual * excess) : timing.usual;
}

std::vector<Choice> AlgorithmSearch::choices() const {
  std::vector<Choice> choices;
  for (const Tier& tier : pool_) {
    std::vector<double>& times = choices.emplace_back(Choice{tier.item, {}}).times;
    for (const Timing& timing : tier.timings) times.push_back(cost(timing, times.size()));
  }
  return choices;
}

void AlgorithmSearch::copy_section(const Json::Value& from, Json::Value& to) const {
  Json::Value& section = place(to, algorithm_.section);
  if (section.isNull()) section = Json::objectValue;
  for (const std::string& key : shared_keys_) {
    const Json::Value& value = value_at(from, algorithm_.section)[key];
    section.removeMember(key);
    if (!value.isNull()) section[key] = value;
  }
  if (!entry_path_.empty()) place(to, entry_path_) = value_at(from, entry_path_);
}

void AlgorithmSearch::follow(Json::Value config) {
  copy_section(config_, config);
  config_ = std::move(config);
}

// On a CPU the default end stands, since it keeps within lavapipe's limit on loops.
void AlgorithmSearch::set_tiers(Json::Value& config, Json::Value tiers, size_t last_size) const {
  if (may_end_ && !trials_.on_cpu())
    tiers[tiers.size() - 1]["up_to"] = Json::UInt64{trials_.sizes()[last_size]};
  place(config, tiers_path_) = tiers;
}

void AlgorithmSearch::write(Json::Value& config, size_t sizes) const {
  copy_section(config_, config);
  if (!has_tiers()) return;
  std::vector<size_t> ladder = ladder_;
  if (may_end_) ladder.resize(std::clamp<size_t>(sizes, 1, ladder.size()));
  set_tiers(config, ladder_as_list(choices(), ladder, trials_.sizes()), ladder.size() - 1);
}

Candidate AlgorithmSearch::unchanged(size_t size) const {
  Candidate candidate{size, std::nullopt, config_, nullptr, version_, pool_, ladder_};
  write(candidate.config);
  return candidate;
}

bool AlgorithmSearch::time_all(const SharedSorter& sorter) {
  ++version_;
  bool is_right = sorter != nullptr;
  for (size_t size = 0; is_right && trials_.serves(*sorter, size); ++size) {
    Tier& tier = pool_[ladder_[size]];
    const bool is_new_tier = std::exchange(tier.sorter, sorter) != sorter;
    if (tier.timings[size].work == trials_.fingerprint(*sorter, size)) continue;
    const Timing timing = trials_.time_twice(*sorter, size);
    if (timing.usual == kUntimed || is_hopeless(timing.usual, size)) {
      is_right = size > 0;
      break;
    }
    if (is_new_tier || !has_tiers()) is_right = trials_.sorts_correctly(*sorter, size);
    tier.timings[size] = timing;
    tried_.insert(timing.work);
  }
  if (!is_right) give_up();
  return is_right;
}

void AlgorithmSearch::give_up() {
  ++version_;
  for (Tier& tier : pool_) tier.timings.assign(ladder_.size(), {});
}

void AlgorithmSearch::mutate_common(Random& random, Json::Value& config) const {
  if (owns_shared_knobs_ && random.one_in(2)) {
    // One at a time, or a harmful one could ride on another's gain.
    mutate(random, rule_at(algorithm_.section), place(config, algorithm_.section), shared_keys_,
           /*most_turns=*/1);
  } else if (!entry_keys_.empty()) {
    mutate(random, rule_at(entry_path_), place(config, entry_path_), entry_keys_);
  }
}

void AlgorithmSearch::set_tier_alone(Candidate& candidate) const {
  Json::Value alone;
  alone.append(*candidate.tier);
  set_tiers(candidate.config, alone, ladder_.size() - 1);
}

// Gives a tier that is a tile as many rows as are legal. The largest tile that fits is often the
// best, and for other invocations it lies beyond a valley of smaller ones.
void AlgorithmSearch::fill_tile(Candidate& candidate) const {
  if (!rule_at(tiers_path_).item().json()["properties"].isMember("invocations")) return;
  for (int rows = kMostRows; rows > 0; --rows) {
    (*candidate.tier)["rows"] = rows;
    set_tier_alone(candidate);
    if (trials_.is_legal(candidate.config, algorithm_)) return;
  }
}

std::optional<Candidate> AlgorithmSearch::propose(Random& random, size_t size) const {
  const Candidate parent = unchanged(size);
  for (int attempt = 0; attempt < 30; ++attempt) {
    Candidate candidate = parent;
    if (!has_tiers() || random.one_in(5)) {
      mutate_common(random, candidate.config);
    } else {
      // Sometimes the parent is a neighbour's best, so that good shapes spread.
      const size_t nearby = size + (random.one_in(4) ? random.below(5) : 2);
      const size_t from = std::clamp<size_t>(nearby, 2, ladder_.size() + 1) - 2;
      const auto cost_there = [&](const Tier& tier) { return cost(tier.timings[from], from); };
      candidate.tier = std::ranges::min_element(pool_, {}, cost_there)->item;
      const gen::SchemaRule rule = rule_at(tiers_path_).item();
      mutate(random, rule, *candidate.tier, rule.json()["properties"].getMemberNames());
      set_tier_alone(candidate);
      if (random.one_in(4)) fill_tile(candidate);
    }
    if (candidate.config != parent.config && trials_.is_legal(candidate.config, algorithm_))
      return candidate;
  }
  return std::nullopt;
}

bool AlgorithmSearch::judge(const Candidate& candidate) {
  const size_t size = candidate.size;
  if (candidate.parent_version != version_ || !trials_.serves(*candidate.sorter, size) ||
      !tried_.insert(trials_.fingerprint(*candidate.sorter, size)).second ||
      trials_.crawls(*candidate.sorter, size, time(size)))
    return true;
  return candidate.tier ? judge_tier(candidate) : judge_common(candidate);
}

Timing AlgorithmSearch::time_beside_best(const ReadySorter& sorter, size_t size) {
  Tier& best = pool_[ladder_[size]];
  if (best.timings[size].usual != kUntimed)
    best.timings[size] = trials_.time(*best.sorter, size, /*in_full=*/true);
  return trials_.time(sorter, size, /*in_full=*/true);
}

bool AlgorithmSearch::judge_tier(const Candidate& candidate) {
  const size_t sizes = ladder_.size();
  std::vector<size_t> timed;
  bool wins = false;
  const auto keeps_up = [&](size_t size) {
    const double first = trials_.time(*candidate.sorter, size).usual * kHandicap;
    if (is_hopeless(first, size)) return false;
    timed.push_back(size);
    wins |= first < time(size);
    return first < time(size) * kKeepsUp;
  };
  if (!keeps_up(candidate.size)) return true;
  for (size_t size = candidate.size + 1; size < sizes && keeps_up(size);) ++size;
  for (size_t size = candidate.size; size > 0 && keeps_up(size - 1);) --size;
  if (!wins) return true;

  Tier tier{*candidate.tier, std::vector<Timing>(sizes), candidate.sorter};
  wins = false;
  for (const size_t size : timed) {
    tier.timings[size] = time_beside_best(*candidate.sorter, size);
    tier.timings[size].usual *= kHandicap;
    wins |= cost(tier.timings[size], size) < time(size);
  }
  if (!wins) return true;
  if (!trials_.sorts_correctly(*candidate.sorter, candidate.size)) return false;
  pool_.push_back(tier);
  ladder_ = best_ladder(choices(), rule_at(tiers_path_).json()["maxItems"].asUInt());
  return true;
}

// It has the ladder of when it was proposed. If it wins, the search goes on from that.
bool AlgorithmSearch::judge_common(const Candidate& candidate) {
  const auto before = [&](size_t size) {
    return candidate.pool[candidate.ladder[size]].timings[size].usual;
  };
  const double first_time = trials_.time(*candidate.sorter, candidate.size).usual;
  if (first_time * kHandicap >= before(candidate.size)) return true;
  const size_t sizes = ladder_.size();
  std::vector<Tier> pool = candidate.pool;
  for (Tier& tier : pool) tier = {tier.item, std::vector<Timing>(sizes), candidate.sorter};
  // Such gains are a few percent at some sizes, which a handicap at every size would swallow. So it
  // has none, and must win twice instead.
  for (int round = 0; round < 2; ++round) {
    double gain = 0;
    for (size_t size = 0; size < sizes && before(size) != kUntimed; ++size) {
      const Timing after = time_beside_best(*candidate.sorter, size);
      pool[candidate.ladder[size]].timings[size] = after;
      gain += weight_of(size, sizes) * std::log(time(size) / cost(after, size));
    }
    if (std::isnan(gain) || gain <= std::log(kKeepsUp)) return true;
  }
  if (!trials_.sorts_correctly(*candidate.sorter, candidate.size)) return false;
  Json::Value changed = config_;
  copy_section(candidate.config, changed);
  const bool is_shared = std::ranges::any_of(shared_keys_, [&](const std::string& key) {
    return value_at(changed, algorithm_.section)[key] != value_at(config_, algorithm_.section)[key];
  });
  if (is_shared && !trials_.suits_all_widths(config_, changed, algorithm_)) return true;
  config_ = changed;
  pool_ = pool;
  ladder_ = candidate.ladder;
  ++version_;
  return true;
}

}  // namespace hotsort::tools
