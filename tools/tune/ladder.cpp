#include "tools/tune/ladder.h"

#include <algorithm>
#include <cmath>

namespace hotsort::tools {

std::vector<size_t> best_ladder(const std::vector<Choice>& choices, size_t max_items) {
  constexpr double kItemCost = 0.08, kUntimedCost = 100;
  struct Path {
    double cost = kUntimed;
    std::vector<size_t> ladder;
  };
  const auto cheaper = [](const Path& a, const Path& b) { return a.cost < b.cost; };
  // paths[n][c] is the best way to the current size with n + 1 items, of which the last is c.
  std::vector<std::vector<Path>> paths(max_items, std::vector<Path>(choices.size()));
  for (Path& path : paths[0]) path.cost = 0;
  const size_t sizes = choices.front().times.size();
  for (size_t size = 0; size < sizes; ++size) {
    for (size_t items = max_items; items-- > 0;) {
      Path stepped;
      if (items > 0)
        stepped = *std::min_element(paths[items - 1].begin(), paths[items - 1].end(), cheaper);
      stepped.cost += kItemCost;
      for (size_t choice = 0; choice < choices.size(); ++choice) {
        Path& path = paths[items][choice];
        if (cheaper(stepped, path)) path = stepped;
        path.cost +=
            weight_of(size, sizes) * std::min(std::log(choices[choice].times[size]), kUntimedCost);
        path.ladder.push_back(choice);
      }
    }
  }
  Path best;
  for (const std::vector<Path>& some : paths)
    best = std::min(best, *std::min_element(some.begin(), some.end(), cheaper), cheaper);
  return best.ladder;
}

std::pair<size_t, size_t> best_run(const std::vector<double>& times,
                                   const std::vector<double>& rivals) {
  std::pair<size_t, size_t> best;
  double most_gain = 0;
  for (size_t first = 0; first < times.size(); ++first) {
    double gain = 0;
    for (size_t last = first; last < times.size() && times[last] != kUntimed; ++last) {
      gain += std::log(rivals[last] / times[last]);
      if (gain <= most_gain) continue;
      most_gain = gain;
      best = {first, last + 1};
    }
  }
  return best;
}

Json::Value ladder_as_list(const std::vector<Choice>& choices, const std::vector<size_t>& ladder,
                           const std::vector<uint64_t>& sizes) {
  Json::Value list = Json::arrayValue;
  for (size_t size = 0; size < ladder.size(); ++size) {
    const bool last = size + 1 == ladder.size();
    if (!last && ladder[size + 1] == ladder[size]) continue;
    Json::Value& item = list.append(choices[ladder[size]].item);
    if (!last) item["up_to"] = Json::UInt64{sizes[size]};
  }
  return list;
}

}  // namespace hotsort::tools
