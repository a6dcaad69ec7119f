#include "tools/operations/top_k/scores.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

// By the Box-Muller transform.
double normal(const ScorePlace& place) {
  const float radius = static_cast<float>((place.noise >> 32) + 1) * 0x1p-32F;
  const float turn = static_cast<float>(place.noise & UINT32_MAX) * 0x1p-32F;
  return std::sqrt(-2 * std::log(radius)) * std::cos(2 * std::numbers::pi_v<float> * turn);
}

double ascending(const ScorePlace& place) {
  return 8 * static_cast<double>(place.index) / static_cast<double>(place.row_length) - 4;
}

double descending(const ScorePlace& place) { return -ascending(place); }

double equal(const ScorePlace& /*place*/) { return 1.5; }

double one_in(uint64_t chances, const ScorePlace& place) {
  return scramble(place.noise) % chances == 0 ? normal(place) : -HUGE_VAL;
}

// Logits under a mask that leaves one in a hundred; and under one that leaves about three a row.
double masked(const ScorePlace& place) { return one_in(100, place); }
double few_left(const ScorePlace& place) { return one_in(place.row_length / 3 + 1, place); }

double narrow(const ScorePlace& place) { return 1 + 0.2 * Random(place.noise).fraction(); }

double tied(const ScorePlace& place) { return std::round(normal(place)); }

constexpr Scores kScores[] = {
    {"normal", normal}, {"ascending", ascending}, {"descending", descending}, {"equal", equal},
    {"masked", masked}, {"few-left", few_left},   {"narrow", narrow},         {"tied", tied}};

uint64_t half_from(float score) {
  const auto bits = std::bit_cast<uint32_t>(score);
  constexpr int kBiasGap = (127 - 15) << 10, kLeastNormal = 1 << 10, kInfinity = 31 << 10;
  const int size = static_cast<int>((bits & 0x7FFFFFFF) >> 13) - kBiasGap;
  return (bits >> 16 & 0x8000) | (size < kLeastNormal ? 0 : std::min(size, kInfinity));
}

}  // namespace

std::span<const Scores> all_scores() { return kScores; }

const Scores& find_scores(const std::string& name) {
  std::vector<std::string> known;
  for (const Scores& scores : kScores) {
    if (scores.name == name) return scores;
    known.emplace_back(scores.name);
  }
  throw Error("Top-k has no distribution \"", name, "\", only ", join(known), ".");
}

uint64_t key_from_score(const runtime::KeyType& type, double score) {
  const auto single = static_cast<float>(score);
  switch (type.id) {
    case HOTSORT_KEY_F16: return half_from(single);
    case HOTSORT_KEY_BF16: return std::bit_cast<uint32_t>(single) >> 16;
    case HOTSORT_KEY_F32: return std::bit_cast<uint32_t>(single);
    case HOTSORT_KEY_F64: return std::bit_cast<uint64_t>(score);
    default: break;
  }
  const double unit = type.bits == 16 ? 0x1p8 : 0x1p24;
  const auto steps = static_cast<int64_t>(std::clamp(score, -100.0, 100.0) * unit);
  const uint64_t middle = type.kind == format::KeyKind::kUnsigned ? 1ULL << (type.bits - 1) : 0;
  return (middle + steps) & low_bits(type.bits);
}

TopKCase scored_case(uint32_t key_type, const Scores& scores, uint32_t rows, uint32_t row_length,
                     uint32_t k, uint64_t seed) {
  TopKCase job{key_type, {}, rows, row_length, k};
  const runtime::KeyType& type = job.type();
  constexpr size_t kBlockKeys = size_t{1} << 22;
  const size_t count = size_t{rows} * row_length;
  job.keys = {type.bits / 8U, std::string(count * type.bits / 8, 0)};
  parallel_for((count + kBlockKeys - 1) / kBlockKeys, 0, [&](size_t block) {
    for (size_t i = block * kBlockKeys; i < std::min(count, (block + 1) * kBlockKeys); ++i) {
      const double score = scores.at({i % row_length, row_length, scramble(i + (seed << 32))});
      job.keys.set(i, key_from_score(type, score));
    }
  });
  return job;
}

}  // namespace hotsort::tools
