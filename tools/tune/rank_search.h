// The search for the rank sort's band of counts, for one element type. The other algorithms are
// tuned as if it were not there, since they still sort in place.
#pragma once

#include "tools/tune/trials.h"

namespace hotsort::tools {

class RankSearch {
 public:
  // Times the start's shape. If that is refused or sorts wrongly, it gets no counts.
  RankSearch(Trials& trials, const gen::Config& start);

  // Gives it the run of sizes over which it gains most on `rival_time`.
  void choose(const std::function<double(size_t size)>& rival_time);
  // kUntimed outside its band, which is the start's until one is chosen.
  double time(size_t size) const;
  void write(Json::Value& config) const;

 private:
  const Trials& trials_;
  std::string element_;
  Json::Value entry_;
  std::vector<double> times_;  // For the first sizes.
};

// The times of `auto` without the rank sort, at the sizes that this could take.
std::vector<double> time_rank_rival(Trials& trials, const gen::Config& config);

}  // namespace hotsort::tools
