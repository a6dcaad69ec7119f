#include "tools/tune/algorithm_search.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "gen/sort/algorithms.h"
#include "gen/sort/radix_settings.h"
#include "tools/tune/mutation.h"

namespace hotsort::tools {
namespace {

// A newcomer must win by more than the noise of the timer.
constexpr double kHandicap = 1.01;
// A tier that is this close to the best at one size is timed at the next.
constexpr double kKeepsUp = 1.08;
// One that is this far behind what lies beyond the tiers is timed no further.
constexpr double kHopeless = 1.5;

bool is_tier_list(const gen::SchemaRule& rule) {
  return rule.json()["type"] == "array" && rule.item().json()["properties"].isMember("up_to");
}

// The radix sort's single dispatch defaults to the shape of the last tier. A tier that is tried
// alone would then run other kernels than in its list.
void state_one_tile(const gen::Target& target, Json::Value& part) {
  if (part.isMember("one_tile")) return;
  const gen::RadixTile tile = gen::read_radix_settings(target).one_tiles.front();
  part["one_tile"][0]["invocations"] = tile.invocations;
  part["one_tile"][0]["rows"] = tile.rows;
}

}  // namespace

AlgorithmSearch::AlgorithmSearch(Trials& trials, std::string algorithm, const gen::Config& start,
                                 bool owns_shared_knobs)
    : trials_(trials),
      algorithm_(std::move(algorithm)),
      owns_shared_knobs_(owns_shared_knobs),
      config_(start.root.json()) {
  const gen::Target target{start, gen::parse_element_type(trials.type().name())};
  element_ = target.element.name();
  rule_ = gen::SchemaRule()[algorithm_][element_];
  for (const std::string& key : rule_.json()["properties"].getMemberNames()) {
    if (is_tier_list(rule_[key])) tiers_key_ = key;
  }
  config_.removeMember("extends");
  Json::Value& part = config_[algorithm_][element_] = target.settings(algorithm_).json();
  if (algorithm_ == gen::kRadixSort.name) state_one_tile(target, part);
  if (!start.root[algorithm_][element_].present()) inherited_ = part;

  Json::Value tiers = tiers_in(config_);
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
}

Json::Value& AlgorithmSearch::tiers_in(Json::Value& config) const {
  Json::Value& part = config[algorithm_][element_];
  return tiers_key_.empty() ? part : part[tiers_key_];
}

gen::SchemaRule AlgorithmSearch::tiers_rule() const {
  return tiers_key_.empty() ? rule_ : rule_[tiers_key_];
}

bool AlgorithmSearch::is_open_ended() const { return algorithm_ == gen::kSampleSort.family; }

bool AlgorithmSearch::is_contested(size_t size) const {
  return !beyond_.empty() && trials_.sizes()[size] > Trials::kLargestExact;
}

bool AlgorithmSearch::is_hopeless(double time, size_t size) const {
  return is_contested(size) && time > beyond_[size].time * kHopeless;
}

// An unsteady tier loses by its excess, so that a steadier one is a step forward.
double AlgorithmSearch::cost(const Timing& timing, size_t size) const {
  if (!is_contested(size) || timing.worst <= beyond_[size].worst_allowed) return timing.usual;
  return std::max(timing.usual, beyond_[size].time * timing.worst / beyond_[size].worst_allowed);
}

std::vector<Choice> AlgorithmSearch::choices() const {
  std::vector<Choice> choices;
  for (const Tier& tier : pool_) {
    std::vector<double>& times = choices.emplace_back(Choice{tier.item, {}}).times;
    for (const Timing& timing : tier.timings) times.push_back(cost(timing, times.size()));
  }
  return choices;
}

std::vector<double> AlgorithmSearch::tier_times() const {
  std::vector<double> times(ladder_.size());
  for (size_t size = 0; size < times.size(); ++size)
    times[size] = cost(best_tier(size).timings[size], size);
  return times;
}

std::vector<double> AlgorithmSearch::times() const {
  std::vector<double> times = tier_times();
  for (size_t size = reach(); size < beyond_.size(); ++size) times[size] = beyond_[size].time;
  return times;
}

size_t AlgorithmSearch::reach() const {
  const std::vector<double> times = tier_times();
  size_t reach = times.size();
  while (!beyond_.empty() && reach > 1 && times[reach - 1] >= beyond_[reach - 1].time) --reach;
  return reach;
}

// On a CPU the default end stands, since it keeps within lavapipe's limit on loops.
void AlgorithmSearch::set_endless_tiers(Json::Value& config, Json::Value tiers) const {
  if (is_open_ended() && !trials_.on_cpu())
    tiers[tiers.size() - 1]["up_to"] = Json::UInt64{trials_.sizes().back()};
  tiers_in(config) = tiers;
}

Json::Value AlgorithmSearch::without_tiers() const {
  Json::Value config = config_;
  (tiers_in(config) = Json::arrayValue)[0]["up_to"] = 1;
  return config;
}

void AlgorithmSearch::write(Json::Value& config) const {
  config[algorithm_] = config_[algorithm_];
  std::vector<size_t> ladder = ladder_;
  ladder.resize(reach());
  Json::Value& tiers = tiers_in(config) = ladder_as_list(choices(), ladder, trials_.sizes());
  if (is_open_ended() && !trials_.on_cpu())
    tiers[tiers.size() - 1]["up_to"] = Json::UInt64{trials_.sizes()[ladder.size() - 1]};
  // As text, since JsonCpp tells signed numbers from unsigned ones.
  if (config_text(config[algorithm_][element_]) == config_text(inherited_))
    config[algorithm_].removeMember(element_);
}

Candidate AlgorithmSearch::first_candidate() const {
  Candidate first{0, std::nullopt, config_};
  set_endless_tiers(first.config, ladder_as_list(choices(), ladder_, trials_.sizes()));
  return first;
}

Candidate AlgorithmSearch::common_candidate(size_t size) const {
  return {size, std::nullopt, first_candidate().config, nullptr, version_, pool_, ladder_};
}

bool AlgorithmSearch::begin(const Candidate& first) {
  for (size_t size = 0; size < ladder_.size(); ++size) {
    const Timing timing = trials_.time_twice(*first.sorter, size, is_contested(size));
    if (timing.usual == kUntimed || is_hopeless(timing.usual, size)) return size > 0;
    Tier& tier = pool_[ladder_[size]];
    if (!tier.sorter && !trials_.sorts_correctly(*first.sorter, size)) return false;
    tier.sorter = first.sorter;
    tier.timings[size] = timing;
    tried_.insert(trials_.fingerprint(*first.sorter, size));
  }
  return true;
}

void AlgorithmSearch::mutate_common(Random& random, Json::Value& config) const {
  if (owns_shared_knobs_ && random.one_in(2)) {
    const gen::SchemaRule section = gen::SchemaRule()[algorithm_];
    std::vector<std::string> elements = section.json()["properties"].getMemberNames();
    std::erase_if(elements, [](const std::string& key) { return std::isdigit(key[0]) == 0; });
    // It acts only beyond the tiers, which no candidate is timed on.
    elements.emplace_back("prefix");
    // One at a time, or a harmful one could ride on another's gain.
    mutate(random, section, config[algorithm_], elements, /*most_turns=*/1);
  } else if (!tiers_key_.empty()) {
    mutate(random, rule_, config[algorithm_][element_], {tiers_key_});
  }
}

void AlgorithmSearch::set_tier_alone(Candidate& candidate) const {
  Json::Value alone;
  alone.append(*candidate.tier);
  set_endless_tiers(candidate.config, alone);
}

// The largest tile that fits is often the best, and for other invocations it lies beyond a valley
// of smaller ones.
void AlgorithmSearch::fill_tile(Candidate& candidate) const {
  if (!tiers_rule().item().json()["properties"].isMember("invocations")) return;
  for (int rows = kMostRows; rows > 0; --rows) {
    (*candidate.tier)["rows"] = rows;
    set_tier_alone(candidate);
    if (trials_.is_legal(candidate.config, algorithm_)) return;
  }
}

std::optional<Candidate> AlgorithmSearch::propose(Random& random, size_t size) const {
  const auto faster = [this](size_t at) {
    return [this, at](const Tier& a, const Tier& b) {
      return cost(a.timings[at], at) < cost(b.timings[at], at);
    };
  };
  const Candidate unchanged = common_candidate(size);
  for (int attempt = 0; attempt < 30; ++attempt) {
    Candidate candidate = unchanged;
    if (random.one_in(5)) {
      mutate_common(random, candidate.config);
    } else {
      // Sometimes the parent is a neighbour's best, so that good shapes spread.
      const size_t from = std::clamp<size_t>(size + (random.one_in(4) ? random.below(5) : 2), 2,
                                             ladder_.size() + 1) -
                          2;
      candidate.tier = std::min_element(pool_.begin(), pool_.end(), faster(from))->item;
      mutate(random, tiers_rule().item(), *candidate.tier);
      set_tier_alone(candidate);
      if (random.one_in(4)) fill_tile(candidate);
    }
    if (candidate.config != unchanged.config && trials_.is_legal(candidate.config, algorithm_))
      return candidate;
  }
  return std::nullopt;
}

bool AlgorithmSearch::judge(const Candidate& candidate) {
  const size_t size = candidate.size;
  if (candidate.parent_version != version_ ||
      !tried_.insert(trials_.fingerprint(*candidate.sorter, size)).second ||
      trials_.crawls(*candidate.sorter, size, tier_times()[size]))
    return true;
  return candidate.tier ? judge_tier(candidate) : judge_common(candidate);
}

Timing AlgorithmSearch::time_beside_best(const ReadySorter& sorter, size_t size) {
  Tier& best = pool_[ladder_[size]];
  if (best.timings[size].usual != kUntimed)
    best.timings[size] = trials_.time(*best.sorter, size, is_contested(size));
  return trials_.time(sorter, size, is_contested(size));
}

bool AlgorithmSearch::judge_tier(const Candidate& candidate) {
  const std::vector<double> best = tier_times();
  std::vector<size_t> timed;
  bool wins = false;
  const auto keeps_up = [&](size_t size) {
    const double time = trials_.time(*candidate.sorter, size).usual * kHandicap;
    if (is_hopeless(time, size)) return false;
    timed.push_back(size);
    wins |= time < best[size];
    return time < best[size] * kKeepsUp;
  };
  if (!keeps_up(candidate.size)) return true;
  for (size_t size = candidate.size + 1; size < best.size() && keeps_up(size);) ++size;
  for (size_t size = candidate.size; size > 0 && keeps_up(size - 1);) --size;
  if (!wins) return true;

  Tier tier{*candidate.tier, std::vector<Timing>(best.size()), candidate.sorter};
  wins = false;
  for (const size_t size : timed) {
    tier.timings[size] = time_beside_best(*candidate.sorter, size);
    tier.timings[size].usual *= kHandicap;
    wins |= cost(tier.timings[size], size) < tier_times()[size];
  }
  if (!wins) return true;
  if (!trials_.sorts_correctly(*candidate.sorter, candidate.size)) return false;
  pool_.push_back(tier);
  ladder_ = best_ladder(choices(), tiers_rule().json()["maxItems"].asUInt());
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
      gain += weight_of(size, sizes) * std::log(tier_times()[size] / cost(after, size));
    }
    if (std::isnan(gain) || gain <= std::log(kKeepsUp)) return true;
  }
  if (!trials_.sorts_correctly(*candidate.sorter, candidate.size)) return false;
  config_ = candidate.config;
  pool_ = pool;
  ladder_ = candidate.ladder;
  ++version_;
  return true;
}

}  // namespace hotsort::tools
