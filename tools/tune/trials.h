// Builds and times candidate configs, for one element type.
#pragma once

#include <map>

#include "tools/harness/random.h"
#include "tools/harness/timer.h"
#include "tools/operations/sort/load.h"
#include "tools/tune/ladder.h"
#include "tools/tune/sections.h"

namespace hotsort::tools {

// In microseconds. Infinite for a sort that is refused.
struct Timing {
  // The geometric mean over uniform keys, narrow and tied ones, and clustered ones.
  double usual = kUntimed;
  double uniform = kUntimed;
  // The rest is only in a full timing.
  double worst = 0;     // On keys that are hard to split.
  double by_value = 1;  // Of pairs, with ties by value.
  uint64_t work = 0;    // The fingerprint.
};

using SharedSorter = std::shared_ptr<const ReadySorter>;

// All that needs the device is virtual, so that a test can put a model in its place.
class Trials {
 public:
  // Up to here one workgroup may hold it all, and its capacity is the natural threshold.
  static constexpr uint64_t kLargestExact = 1 << 13;

  Trials(const Gpu& gpu, const ElementType& type, uint64_t max_count, gen::BuildOptions build);
  virtual ~Trials() = default;

  std::string width() const { return gen::parse_element_type(type_.name()).name(); }
  virtual bool on_cpu() const { return gpu_.is_software(); }
  // Rising. The larger ones lie a little past a power of two, where a poor threshold shows.
  const std::vector<uint64_t>& sizes() const { return sizes_; }

  // Whether the generator's planners take it. This compiles nothing.
  bool is_legal(const Json::Value& config, const Algorithm& alone) const;
  // `auto`, with `alone` as its only band, or else with the config's ladder. Null if the generator
  // or the device refuses it. Threads may call this at once. A sorter that the search waits for
  // takes all cores.
  virtual SharedSorter build(const Json::Value& config, const Algorithm* alone,
                             bool in_background) const;
  bool serves(const ReadySorter& sorter, size_t size) const {
    return size < sizes_.size() && sizes_[size] <= sorter.spec.max_count;
  }

  // Equal for two sorters that would record the same work at that size.
  virtual uint64_t fingerprint(const ReadySorter& sorter, size_t size) const;
  // Whether it is so far behind `best_us` that timing it could take seconds, or trip the driver's
  // watchdog. One call on a smaller count mostly shows that.
  virtual bool crawls(const ReadySorter& sorter, size_t size, double best_us);
  Timing time(const ReadySorter& sorter, size_t size, bool in_full = false);
  // The lesser of two full ones, for a timing that nothing will repeat. A disturbance only ever
  // adds time.
  Timing time_twice(const ReadySorter& sorter, size_t size);
  // On the usual keys, and on random requests of about that size.
  virtual bool sorts_correctly(const ReadySorter& sorter, size_t size);
  // For a change to a knob that all widths share: whether all that was legal still is, and whether
  // `changed` and the followers in the config sort correctly, in every width and with every tier.
  virtual bool suits_all_widths(const Json::Value& before, const Json::Value& after,
                                const Algorithm& changed) const;

  void free_memory() { loads_.clear(); }

 protected:
  static constexpr const char* kByValue = "by value";  // Stands for uniform keys, with such ties.

  std::deque<gen::Target> plan(Json::Value config, const Algorithm* alone) const;
  // The largest count to make a sorter for.
  uint32_t max_count(const gen::Target& target, const Algorithm* alone) const;

 private:
  virtual double time_us(const ReadySorter& sorter, size_t size, const std::string& keys);
  bool works(const Json::Value& config, const Algorithm& alone);
  // Keeps the keys on the device, and records their sort by `sorter`.
  Runner& load(const ReadySorter& sorter, size_t size, const std::string& name);

  const Gpu& gpu_;
  ElementType type_;
  gen::BuildOptions build_;
  std::vector<uint64_t> sizes_;
  std::map<std::pair<size_t, std::string>, Run<SortLoad>> loads_;
  Timer timer_;
  Random random_{1};
};

}  // namespace hotsort::tools
