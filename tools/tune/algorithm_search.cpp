#include "tools/tune/algorithm_search.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "gen/algorithms/algorithms.h"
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
  config_[algorithm_][element_] = target.settings(algorithm_).json();
  if (!start.root[algorithm_][element_].present()) inherited_ = config_[algorithm_][element_];

  Json::Value tiers = tiers_in(config_);
  if (tiers.empty()) tiers.append(Json::objectValue);
  for (const Json::Value& tier : tiers) {
    pool_.push_back({tier, std::vector(trials.sizes().size(), kUntimed)});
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

bool AlgorithmSearch::is_open_ended() const { return algorithm_ == gen::kPartitionSort.name; }

std::vector<double> AlgorithmSearch::tier_times() const {
  std::vector<double> times;
  for (const size_t choice : ladder_) times.push_back(pool_[choice].times[times.size()]);
  return times;
}

std::vector<double> AlgorithmSearch::times() const {
  std::vector<double> times = tier_times();
  for (size_t size = reach(); size < beyond_.size(); ++size) times[size] = beyond_[size];
  return times;
}

size_t AlgorithmSearch::reach() const {
  const std::vector<double> times = tier_times();
  size_t reach = std::min(times.size(), most_reach_);
  while (!beyond_.empty() && reach > 1 && times[reach - 1] >= beyond_[reach - 1]) --reach;
  return reach;
}

bool AlgorithmSearch::is_hopeless(double time, size_t size) const {
  // Up to here, a count beyond the tiers may fit one workgroup.
  return !beyond_.empty() && trials_.sizes()[size] > Trials::kLargestExact &&
         time > beyond_[size] * kHopeless;
}

// On a CPU the default end stands, since it keeps within lavapipe's limit on loops.
void AlgorithmSearch::set_endless_tiers(Json::Value& config, Json::Value tiers) const {
  if (is_open_ended() && !trials_.on_cpu())
    tiers[tiers.size() - 1]["up_to"] = Json::UInt64{trials_.sizes().back()};
  tiers_in(config) = tiers;
}

Json::Value AlgorithmSearch::without_tiers(Json::Value config) const {
  (tiers_in(config) = Json::arrayValue)[0]["up_to"] = 1;
  return config;
}

void AlgorithmSearch::write(Json::Value& config) const {
  config[algorithm_] = config_[algorithm_];
  write_tiers(config);
}

void AlgorithmSearch::write_tiers(Json::Value& config) const {
  std::vector<size_t> ladder = ladder_;
  ladder.resize(reach());
  Json::Value& tiers = tiers_in(config) = ladder_as_list(pool_, ladder, trials_.sizes());
  if (is_open_ended() && !trials_.on_cpu())
    tiers[tiers.size() - 1]["up_to"] = Json::UInt64{trials_.sizes()[ladder.size() - 1]};
  // As text, since JsonCpp tells signed numbers from unsigned ones.
  if (config_text(config[algorithm_][element_]) == config_text(inherited_))
    config[algorithm_].removeMember(element_);
}

Candidate AlgorithmSearch::first_candidate() const {
  Candidate first{0, std::nullopt, config_};
  set_endless_tiers(first.config, ladder_as_list(pool_, ladder_, trials_.sizes()));
  return first;
}

bool AlgorithmSearch::begin(const Candidate& first) {
  for (size_t size = 0; size < ladder_.size(); ++size) {
    const double time = trials_.time_us(*first.sorter, size);
    if (time == kUntimed || is_hopeless(time, size)) break;
    const bool new_tier = size == 0 || ladder_[size] != ladder_[size - 1];
    if (new_tier && !trials_.sorts_correctly(*first.sorter, size)) return false;
    pool_[ladder_[size]].times[size] = time;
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
    mutate(random, section, config[algorithm_], elements);
  } else if (!tiers_key_.empty()) {
    mutate(random, rule_, config[algorithm_][element_], {tiers_key_});
  }
}

std::optional<Candidate> AlgorithmSearch::propose(Random& random, size_t size) const {
  const auto faster = [](size_t at) {
    return [at](const Choice& a, const Choice& b) { return a.times[at] < b.times[at]; };
  };
  const Json::Value unchanged = first_candidate().config;
  for (int attempt = 0; attempt < 30; ++attempt) {
    Candidate candidate{size, std::nullopt, unchanged, std::nullopt, version_, pool_, ladder_};
    if (random.one_in(5)) {
      mutate_common(random, candidate.config);
    } else {
      // Sometimes the parent is a neighbour's best, so that good shapes spread.
      const size_t from = std::clamp<size_t>(size + (random.one_in(4) ? random.below(5) : 2), 2,
                                             ladder_.size() + 1) -
                          2;
      candidate.tier = std::min_element(pool_.begin(), pool_.end(), faster(from))->item;
      mutate(random, tiers_rule().item(), *candidate.tier);
      Json::Value alone;
      alone.append(*candidate.tier);
      set_endless_tiers(candidate.config, alone);
    }
    if (candidate.config != unchanged && trials_.is_legal(candidate.config, algorithm_))
      return candidate;
  }
  return std::nullopt;
}

bool AlgorithmSearch::judge(const Candidate& candidate) {
  if (candidate.parent_version != version_) return true;
  if (!tried_.insert(trials_.fingerprint(*candidate.sorter, candidate.size)).second) return true;
  return candidate.tier ? judge_tier(candidate) : judge_common(candidate);
}

bool AlgorithmSearch::judge_tier(const Candidate& candidate) {
  const std::vector<double> best = tier_times();
  Choice choice{*candidate.tier, std::vector(best.size(), kUntimed)};
  const auto keeps_up = [&](size_t size) {
    const double time = trials_.time_us(*candidate.sorter, size) * kHandicap;
    if (is_hopeless(time, size)) return false;
    choice.times[size] = time;
    return time < best[size] * kKeepsUp;
  };
  if (!keeps_up(candidate.size)) return true;
  for (size_t size = candidate.size + 1; size < best.size() && keeps_up(size);) ++size;
  for (size_t size = candidate.size; size > 0 && keeps_up(size - 1);) --size;

  if (std::equal(best.begin(), best.end(), choice.times.begin(), std::less_equal())) return true;
  if (!trials_.sorts_correctly(*candidate.sorter, candidate.size)) return false;
  pool_.push_back(choice);
  ladder_ = best_ladder(pool_, tiers_rule().json()["maxItems"].asUInt());
  return true;
}

// It has the ladder of when it was proposed. If it wins, the search goes on from that.
bool AlgorithmSearch::judge_common(const Candidate& candidate) {
  const auto before = [&](size_t size) {
    return candidate.pool[candidate.ladder[size]].times[size];
  };
  const auto after = [&](size_t size) {
    return trials_.time_us(*candidate.sorter, size) * kHandicap;
  };
  if (after(candidate.size) * kHandicap >= before(candidate.size)) return true;
  std::vector<Choice> pool = candidate.pool;
  for (Choice& choice : pool) std::fill(choice.times.begin(), choice.times.end(), kUntimed);
  const std::vector<double> best = tier_times();
  double gain = 0;
  for (size_t size = 0; size < best.size() && before(size) != kUntimed; ++size) {
    gain += std::log(best[size] / (pool[candidate.ladder[size]].times[size] = after(size)));
  }
  if (gain <= std::log(kKeepsUp)) return true;
  if (!trials_.sorts_correctly(*candidate.sorter, candidate.size)) return false;
  config_ = candidate.config;
  pool_ = pool;
  ladder_ = candidate.ladder;
  ++version_;
  return true;
}

}  // namespace hotsort::tools
