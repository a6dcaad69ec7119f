// The search for one algorithm's section of a config, for one element type.
//
// A section is a list of tiers, and knobs that they have in common. A tier is tried alone, at one
// size and then outwards for as long as it keeps up. All that won somewhere stay in a pool, from
// which the best ladder is drawn; that is how thresholds are found. Among hundreds of timings some
// are lucky or unlucky, so a winner and the tiers that it would replace are timed again, in turns.
//
// The partition sort's list is open-ended: its last tier states where it ends, and radix passes
// take the counts beyond.
#pragma once

#include <set>

#include "gen/config/schema.h"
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

// What the tiers of an open-ended list are up against, at one size.
struct Beyond {
  double time;
  double worst_allowed;  // A tier that takes longer on hard keys loses, however quick on others.
};

class AlgorithmSearch {
 public:
  // `owns_shared_knobs`: whether to turn those that all element types share.
  AlgorithmSearch(Trials& trials, std::string algorithm, const gen::Config& start,
                  bool owns_shared_knobs);

  const std::string& algorithm() const { return algorithm_; }
  bool is_open_ended() const;
  const Tier& best_tier(size_t size) const { return pool_[ladder_[size]]; }
  // For each size, the best ladder's time; and the algorithm's, which differs beyond an open end.
  std::vector<double> tier_times() const;
  std::vector<double> times() const;

  // The section with its best ladder, which does not end.
  Candidate first_candidate() const;
  // The same, as a candidate whose common knobs are yet to be turned.
  Candidate common_candidate(size_t size) const;
  // Times each tier of the first. Returns false if it is refused, or sorts wrongly.
  bool begin(const Candidate& first);

  // For an open-ended list: its config with no count left to the tiers; and, from before begin(),
  // what they must beat.
  Json::Value without_tiers() const;
  void set_beyond(std::vector<Beyond> beyond) { beyond_ = std::move(beyond); }

  // Empty if no legal one was found.
  std::optional<Candidate> propose(Random& random, size_t size) const;
  // Times a built candidate, and keeps it if it helps and is right. Returns false if it was wrong.
  bool judge(const Candidate& candidate);

  // Puts the best section so far into `config`.
  void write(Json::Value& config) const;

 private:
  Json::Value& tiers_in(Json::Value& config) const;
  gen::SchemaRule tiers_rule() const;
  void set_endless_tiers(Json::Value& config, Json::Value tiers) const;
  void mutate_common(Random& random, Json::Value& config) const;
  void set_tier_alone(Candidate& candidate) const;
  // Gives a tier that is a tile as many rows as are legal.
  void fill_tile(Candidate& candidate) const;

  // Whether the tiers have rivals there. A smaller count beyond them may fit one workgroup.
  bool is_contested(size_t size) const;
  bool is_hopeless(double time, size_t size) const;
  // The time that decides.
  double cost(const Timing& timing, size_t size) const;
  std::vector<Choice> choices() const;
  // The tiers serve this many of the sizes: up to the last at which they win.
  size_t reach() const;

  // Times the best tier there again, and then `sorter`.
  Timing time_beside_best(const ReadySorter& sorter, size_t size);
  bool judge_tier(const Candidate& candidate);
  bool judge_common(const Candidate& candidate);

  Trials& trials_;
  std::string algorithm_;
  std::string element_;
  gen::SchemaRule rule_;   // Of the element's part of the section.
  std::string tiers_key_;  // Empty if that part is the list itself.
  bool owns_shared_knobs_;
  Json::Value inherited_;  // From the part for its width. It is not written again.

  Json::Value config_;    // With the common knobs so far.
  uint64_t version_ = 0;  // Of those. Times from another version do not compare.
  std::vector<Tier> pool_;
  std::vector<size_t> ladder_;
  std::set<uint64_t> tried_;
  std::vector<Beyond> beyond_;
};

}  // namespace hotsort::tools
