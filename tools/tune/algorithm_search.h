// The search for one algorithm's section of a config, for one element type.
//
// A section is a list of tiers, and knobs that they have in common. A tier is tried alone, at one
// size and then outwards for as long as it keeps up. All that won somewhere stay in a pool, from
// which the best ladder is drawn; that is how thresholds are found. Among hundreds of timings some
// are lucky or unlucky, so a winner and the tiers that it would replace are timed again, in turns.
// A section with no list counts as one tier, all of whose knobs are common.
#pragma once

#include <set>

#include "tools/tune/trials.h"

namespace hotsort::tools {

struct Tier {
  Json::Value item;
  std::vector<Timing> timings;  // For each size.
  SharedSorter sorter;          // It runs this tier wherever that has been timed.
};

struct Candidate {
  size_t size;                      // Where to try it first.
  std::optional<Json::Value> tier;  // Without one, it changes the common knobs.
  Json::Value config;
  SharedSorter sorter;
  uint64_t parent_version = 0;
  // The search as it stood then.
  std::vector<Tier> pool;
  std::vector<size_t> ladder;
};

class AlgorithmSearch {
 public:
  // `start` has its loans stated. `owns_shared_knobs`: whether to turn those of all widths.
  AlgorithmSearch(Trials& trials, const Algorithm& algorithm, Json::Value start,
                  bool owns_shared_knobs);

  const Algorithm& algorithm() const { return algorithm_; }
  bool has_tiers() const { return !tiers_path_.empty(); }
  // The best ladder's, at each size.
  std::vector<Timing> timings() const;
  // The time that decides.
  double time(size_t size) const { return cost(pool_[ladder_[size]].timings[size], size); }

  void set_yardstick(std::vector<Timing> timings) { yardstick_ = std::move(timings); }
  // Takes all but its own section from `config`.
  void follow(Json::Value config);

  // The section with its best ladder.
  Candidate unchanged(size_t size = 0) const;
  SharedSorter build() const { return trials_.build(unchanged().config, &algorithm_, false); }
  // Times a build of that, wherever it does other work than was timed. If it is refused or sorts
  // wrongly, this gives up and returns false.
  bool time_all(const SharedSorter& sorter);
  void give_up();

  // Empty if no legal one was found.
  std::optional<Candidate> propose(Random& random, size_t size) const;
  // Times a built candidate, and keeps it if it helps and is right. Returns false if it was wrong.
  bool judge(const Candidate& candidate);

  // Puts the best section so far into `config`. A list that may end does so after `sizes` sizes.
  void write(Json::Value& config, size_t sizes = SIZE_MAX) const;

 private:
  void copy_section(const Json::Value& from, Json::Value& to) const;
  void set_tiers(Json::Value& config, Json::Value tiers, size_t last_size) const;
  void set_tier_alone(Candidate& candidate) const;
  void fill_tile(Candidate& candidate) const;
  void mutate_common(Random& random, Json::Value& config) const;

  bool is_hopeless(double time, size_t size) const;
  double cost(const Timing& timing, size_t size) const;
  std::vector<Choice> choices() const;

  // Times the best tier there again, and then `sorter`.
  Timing time_beside_best(const ReadySorter& sorter, size_t size);
  bool judge_tier(const Candidate& candidate);
  bool judge_common(const Candidate& candidate);

  Trials& trials_;
  const Algorithm& algorithm_;
  bool owns_shared_knobs_;
  std::vector<std::string> shared_keys_;  // Of the section.
  std::vector<std::string> entry_keys_;   // Of its entry for the width, but for the tiers.
  std::string entry_path_, tiers_path_;   // Empty if there is no such place.
  bool may_end_ = false;                  // Whether the last tier may state `up_to`.

  Json::Value config_;    // With the common knobs so far.
  uint64_t version_ = 0;  // Of those. Times from another version do not compare.
  std::vector<Tier> pool_;
  std::vector<size_t> ladder_;
  std::set<uint64_t> tried_;
  std::vector<Timing> yardstick_;  // Empty in the yardstick's own search.
};

}  // namespace hotsort::tools
