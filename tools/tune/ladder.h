// A ladder gives each of the tuner's sizes one of several choices: a tier of an algorithm, or one
// of the algorithms. In a config it is a list whose items have `up_to`.
#pragma once

#include <json/value.h>

#include <limits>
#include <vector>

namespace hotsort::tools {

constexpr double kUntimed = std::numeric_limits<double>::infinity();

struct Choice {
  Json::Value item;
  std::vector<double> times;  // For each size.
};

// How much a size counts. The last stands for all larger counts too.
inline double weight_of(size_t size, size_t sizes) { return size + 1 == sizes ? 4 : 1; }

// For each size the index of a choice, in at most `max_items` stretches, with the least product of
// times. A stretch must earn its pipelines by a few percent.
std::vector<size_t> best_ladder(const std::vector<Choice>& choices, size_t max_items);

// The run of sizes [first, end) over which `times` gain most on `rivals`. Empty if they gain
// nowhere.
std::pair<size_t, size_t> best_run(const std::vector<double>& times,
                                   const std::vector<double>& rivals);

Json::Value ladder_as_list(const std::vector<Choice>& choices, const std::vector<size_t>& ladder,
                           const std::vector<uint64_t>& sizes);

}  // namespace hotsort::tools
