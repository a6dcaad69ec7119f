#include "tools/tune/rank_search.h"

#include <algorithm>
#include <cmath>

#include "gen/config/schema.h"
#include "gen/sort/algorithms.h"

namespace hotsort::tools {
namespace {

uint64_t most_count() {
  return gen::SchemaRule()[gen::kRankSort.section]["32"]["up_to"].json()["maximum"].asUInt64();
}

gen::Target target_of(const Trials& trials, const gen::Config& config) {
  return {config, gen::parse_element_type(trials.type().name())};
}

// Times `auto` with a rank sort of all counts up to `up_to`. Empty if that is refused, or wrong.
std::vector<double> time_auto(Trials& trials, const gen::Config& start, uint64_t up_to) {
  const gen::Target target = target_of(trials, start);
  Json::Value config = start.root.json();
  config.removeMember("extends");
  Json::Value& entry = config[gen::kRankSort.section][target.element.name()] =
      target.settings(gen::kRankSort.section).json();
  entry["above"] = 0;
  entry["up_to"] = Json::UInt64{up_to};
  const SharedSorter sorter = trials.build(config, "auto");
  if (!sorter) return {};

  std::vector<double> times(std::ranges::upper_bound(trials.sizes(), most_count()) -
                            trials.sizes().begin());
  for (size_t size = 0; size < times.size(); ++size) {
    if (!trials.sorts_correctly(*sorter, size)) return {};
  }
  for (size_t size = 0; size < times.size(); ++size)
    times[size] = trials.time_twice(*sorter, size).usual;
  return times;
}

}  // namespace

RankSearch::RankSearch(Trials& trials, const gen::Config& start)
    : trials_(trials), times_(time_auto(trials, start, most_count())) {
  const gen::Target target = target_of(trials, start);
  element_ = target.element.name();
  entry_ = target.settings(gen::kRankSort.section).json();
}

void RankSearch::choose(const std::function<double(size_t size)>& rival_time) {
  entry_.removeMember("above");
  entry_["up_to"] = 0;
  double most_gain = 0;
  for (size_t first = 0; first < times_.size(); ++first) {
    double gain = 0;
    for (size_t last = first; last < times_.size(); ++last) {
      gain += std::log(rival_time(last) / times_[last]);
      if (!(gain > most_gain)) continue;
      most_gain = gain;
      if (first > 0) entry_["above"] = Json::UInt64{trials_.sizes()[first - 1]};
      entry_["up_to"] = Json::UInt64{trials_.sizes()[last]};
    }
  }
}

double RankSearch::time(size_t size) const {
  const uint64_t count = trials_.sizes()[size];
  const bool in_band = count > entry_["above"].asUInt64() && count <= entry_["up_to"].asUInt64();
  if (!in_band || size >= times_.size()) return kUntimed;
  return times_[size];
}

void RankSearch::write(Json::Value& config) const {
  config[gen::kRankSort.section][element_] = entry_;
}

std::vector<double> time_rank_rival(Trials& trials, const gen::Config& config) {
  return time_auto(trials, config, 0);
}

}  // namespace hotsort::tools
