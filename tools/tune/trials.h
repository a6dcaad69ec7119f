// Builds and times candidate configs, for one element type.
#pragma once

#include <json/value.h>

#include <map>

#include "tools/harness/random.h"
#include "tools/harness/timer.h"
#include "tools/operations/sort/load.h"
#include "tools/tune/ladder.h"

namespace hotsort::tools {

std::string config_text(const Json::Value& config);
// As the generator would read it from a file.
gen::Config as_config(const Json::Value& config);

// In microseconds. Infinite for a sort that is refused.
struct Timing {
  // The geometric mean over uniform keys, narrow and tied ones, and clustered ones.
  double usual = kUntimed;
  double uniform = kUntimed;
  double worst = 0;  // On keys that are hard to split, if those were timed.
};

using SharedSorter = std::shared_ptr<const ReadySorter>;

class Trials {
 public:
  // Up to here one workgroup may hold it all, and its capacity is the natural threshold.
  static constexpr uint64_t kLargestExact = 1 << 13;

  Trials(const Gpu& gpu, const ElementType& type, uint64_t max_count, gen::BuildOptions build);
  virtual ~Trials() = default;

  const ElementType& type() const { return type_; }
  bool on_cpu() const { return gpu_.is_software(); }
  // Rising. The larger ones lie a little past a power of two, where a poor threshold shows.
  const std::vector<uint64_t>& sizes() const { return sizes_; }

  // Whether the generator's planners take it. This compiles nothing.
  bool is_legal(const Json::Value& config, const std::string& algorithm) const;
  // Null if the generator or the device refuses it. Threads may call this at once. A sorter
  // that the search waits for takes all cores.
  SharedSorter build(const Json::Value& config, const std::string& algorithm,
                     bool in_background = false) const;

  // Equal for two sorters that would record the same work at that size.
  uint64_t fingerprint(const ReadySorter& sorter, size_t size) const;
  // Whether it is so far behind `best_us` that timing it could take seconds, or trip the driver's
  // watchdog. One call on a smaller count mostly shows that.
  bool crawls(const ReadySorter& sorter, size_t size, double best_us);
  Timing time(const ReadySorter& sorter, size_t size, bool with_hard_keys = false);
  // The lesser of two, for a timing that nothing will repeat. A disturbance only ever adds time.
  Timing time_twice(const ReadySorter& sorter, size_t size, bool with_hard_keys = false);
  // On the usual keys, and on random requests of about that size.
  bool sorts_correctly(const ReadySorter& sorter, size_t size);

  void free_memory() { loads_.clear(); }

 private:
  virtual double time_us(const ReadySorter& sorter, size_t size, const std::string& distribution);
  // Keeps the keys on the device, and records their sort by `sorter`.
  Runner& load(const ReadySorter& sorter, size_t size, const std::string& distribution);

  const Gpu& gpu_;
  ElementType type_;
  gen::BuildOptions build_;
  std::vector<uint64_t> sizes_;
  std::map<std::pair<size_t, std::string>, Run<SortLoad>> loads_;
  Timer timer_;
  Random random_{1};
};

}  // namespace hotsort::tools
