// Synthetic rows for top-k. Each key is a pure function of its place.
#pragma once

#include <span>

#include "tools/operations/top_k/case.h"

namespace hotsort::tools {

struct ScorePlace {
  uint64_t index;
  uint64_t row_length;
  uint64_t noise;  // Random bits of its own.
};

struct Scores {
  const char* name;
  double (*at)(const ScorePlace& place);
};

// "normal" comes first.
std::span<const Scores> all_scores();
const Scores& find_scores(const std::string& name);

// A key of about that value; a higher score never gives a lower key. Integers count in 2^-24ths
// (16-bit ones in 2^-8ths), from the middle of their range. Floats too small to be normal become
// zeros.
uint64_t key_from_score(const runtime::KeyType& type, double score);

// The k largest of packed rows.
TopKCase scored_case(uint32_t key_type, const Scores& scores, uint32_t rows, uint32_t row_length,
                     uint32_t k, uint64_t seed = 0);

}  // namespace hotsort::tools
