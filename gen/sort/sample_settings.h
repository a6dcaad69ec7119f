// The "partition" section of a config, with defaults for what it leaves out.
#pragma once

#include "gen/target.h"

namespace hotsort::gen {

// A group of at most this many elements is ranked by counting; see templates/sort/sample/rank.glsl.
constexpr uint32_t kSampleCrowd = 16;
// Divisions of the guide to the splitters, for each invocation; see
// templates/sort/sample/tile.glsl.
constexpr uint32_t kSampleGuideRows = 2;

struct SampleShape {
  uint32_t invocations = 0;
  uint32_t rows = 0;
  uint32_t cells = 0;  // Words of shared memory.

  uint32_t keys() const { return invocations * rows; }
};

// How one tier of counts is sorted.
struct SampleTier {
  uint64_t up_to = 0;
  uint32_t buckets = 0;  // At most.
  uint32_t bucket_keys = 0;
  uint32_t oversampling = 0;
  bool split_samples = false;  // The split takes the sample itself, with no step before it.
  SampleShape sample;
  SampleShape split;
  SampleShape finish;
};

// The words of an element as it is compared: key, value and tie-breaker.
inline uint32_t splitter_words(const Target& target) { return target.element.words() + 1; }

// For rising counts. One may end before the one before it does.
std::vector<SampleTier> read_sample_tiers(const Target& target);

}  // namespace hotsort::gen
