// The search for the rank sort's threshold, for one element type. The other algorithms are tuned
// as if it were not there, since they still sort in place.
#pragma once

#include "tools/tune/trials.h"

namespace hotsort::tools {

class RankSearch {
 public:
  // Times the start's shape. If that is refused or sorts wrongly, it gets no counts.
  RankSearch(Trials& trials, const gen::Config& start);

  // Gives it the sizes up to the first at which it loses to `rival_time`.
  void write(Json::Value& config, const std::function<double(size_t size)>& rival_time) const;

 private:
  const Trials& trials_;
  std::string element_;
  Json::Value entry_;
  std::vector<double> times_;  // For the first sizes.
};

}  // namespace hotsort::tools
