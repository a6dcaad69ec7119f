// Builds and times candidate configs, for one element type.
#pragma once

#include <json/value.h>

#include <deque>

#include "tools/bench/sort_load.h"
#include "tools/host/random.h"

namespace hotsort::tools {

std::string config_text(const Json::Value& config);

class Trials {
 public:
  Trials(const Gpu& gpu, const ElementType& type, uint64_t max_count, gen::BuildOptions build);

  const ElementType& type() const { return type_; }
  // Rising. The larger ones lie a little past a power of two, where a poor threshold shows.
  const std::vector<uint64_t>& sizes() const { return sizes_; }

  // Whether the generator's planners take it. This compiles nothing.
  bool is_legal(const Json::Value& config, const std::string& algorithm) const;
  // Empty if the generator or the device refuses it. Threads may call this at once.
  std::optional<ReadySorter> build(const Json::Value& config, const std::string& algorithm) const;

  // Equal for two sorters that would record the same work at that size.
  uint64_t fingerprint(const ReadySorter& sorter, size_t size) const;
  // The geometric mean over uniform keys and narrow, tied ones; infinite if it is refused.
  double time_us(const ReadySorter& sorter, size_t size);
  // On those keys, and on random requests of about that size.
  bool sorts_correctly(const ReadySorter& sorter, size_t size);

 private:
  std::deque<SortLoad>& loads(size_t size);

  const Gpu& gpu_;
  ElementType type_;
  gen::BuildOptions build_;
  std::vector<uint64_t> sizes_;
  std::map<size_t, std::deque<SortLoad>> loads_;
  Timer timer_;
  Random random_{1};
};

}  // namespace hotsort::tools
