#include "tools/tune/rank_search.h"

#include "gen/algorithms/rank.h"
#include "gen/config/schema.h"

namespace hotsort::tools {

RankSearch::RankSearch(Trials& trials, const gen::Config& start) : trials_(trials) {
  const gen::Target target{start, gen::parse_element_type(trials.type().name())};
  element_ = target.element.name();
  entry_ = target.settings(gen::kRankSection).json();
  const uint64_t most =
      gen::SchemaRule()[gen::kRankSection][element_]["up_to"].json()["maximum"].asUInt64();
  entry_["up_to"] = Json::UInt64{most};
  Json::Value config = start.root.json();
  config.removeMember("extends");
  config[gen::kRankSection][element_] = entry_;

  const SharedSorter sorter = trials.build(config, "auto");
  if (!sorter) return;
  std::vector<double> times;
  for (size_t size = 0; size < trials.sizes().size() && trials.sizes()[size] <= most; ++size) {
    if (!trials.sorts_correctly(*sorter, size)) return;
    times.push_back(trials.time(*sorter, size).usual);
  }
  times_ = times;
}

void RankSearch::write(Json::Value& config,
                       const std::function<double(size_t size)>& rival_time) const {
  Json::Value& entry = config[gen::kRankSection][element_] = entry_;
  entry["up_to"] = 0;
  for (size_t size = 0; size < times_.size() && times_[size] < rival_time(size); ++size)
    entry["up_to"] = Json::UInt64{trials_.sizes()[size]};
}

}  // namespace hotsort::tools
