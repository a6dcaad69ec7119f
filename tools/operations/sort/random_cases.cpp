#include "tools/operations/sort/random_cases.h"

#include <algorithm>
#include <cmath>

#include "tools/harness/plans.h"
#include "tools/operations/sort/distributions.h"

namespace hotsort::tools {
namespace {

// The ends of every key type's range: zeros, denormals, infinities and NaNs of both signs.
uint64_t edge_key(Random& random, const runtime::KeyType& type) {
  const uint64_t sign = uint64_t{1} << (type.bits - 1);
  const uint64_t infinity = (sign - 1) & ~low_bits(type.mantissa_bits());
  const uint64_t magnitudes[] = {0, 1, infinity - 1, infinity, infinity + 1, sign - 1};
  return magnitudes[random.below(std::size(magnitudes))] | (random.one_in(2) ? sign : 0);
}

uint32_t random_key_type(Random& random, const ElementType& width) {
  const bool is_float = (width.options & HOTSORT_SORTER_NUMPY_ORDER) && !random.one_in(8);
  while (true) {
    const runtime::KeyType& type = runtime::kKeyTypes[random.below(std::size(runtime::kKeyTypes))];
    if (type.bits == width.key->bits && (type.is_float() || !is_float)) return type.id;
  }
}

void choose_values(Random& random, uint32_t value_bytes, SortCase& job) {
  if (value_bytes == 4 && !job.type().in_records() && random.one_in(3)) {
    job.flags |= HOTSORT_SORT_ARGSORT | (random.one_in(2) ? HOTSORT_SORT_NO_KEY_OUTPUT : 0);
    return;
  }
  if (value_bytes == 0) return;
  const uint32_t all_bits = value_bytes * 8;
  const uint32_t used_bits = random.one_in(2) ? all_bits : 1 + random.below(all_bits);
  if (random.one_in(2)) job.value_bits = used_bits;
  job.values = Column::generate(value_bytes, job.keys.size(), [&](size_t) {
    return (random.one_in(8) ? ~uint64_t{0} : random.bits()) & low_bits(used_bits);
  });
}

// As a tile above a depth: the range ends in the high word, and the low word's top byte takes few
// values.
void choose_two_numbers(Random& random, SortCase& job) {
  job.flags |= HOTSORT_SORT_BIT_RANGE;
  job.low_bit = random.one_in(2) ? 0 : 8 * random.below(4);
  job.high_bit = 33 + random.below(31);
  const uint64_t lowest = random.below(256), values = 1 + random_count(random, 128);
  job.keys = Column::generate(8, job.keys.size(), [&](size_t i) {
    return (job.keys[i] & ~uint64_t{0xFF000000}) | (lowest + random.below(values)) % 256 << 24;
  });
}

void choose_device_count(Random& random, SortCase& job) {
  const size_t capacity = job.keys.size();
  const size_t counts[] = {capacity,
                           capacity + 1,
                           UINT32_MAX,
                           random.below(capacity + 1),
                           random.below(capacity + 1),
                           random_count(random, capacity)};
  job.device_count = static_cast<uint32_t>(counts[random.below(std::size(counts))]);
  if (random.one_in(2))
    job.typical_count = static_cast<uint32_t>(random_count(random, 2 * capacity));
}

// What docs/sorting.md says that the bitonic sort serves.
bool needs_no_scratch(const SortCase& job, size_t block_count) {
  const ElementType type = job.type();
  const bool whole_key =
      !job.has(HOTSORT_SORT_BIT_RANGE) || job.high_bit - job.low_bit == type.key->bits;
  if (job.keys.size() <= block_count) return true;
  if (whole_key && type.key->is_float() && (job.options & HOTSORT_SORTER_NUMPY_ORDER)) return false;
  if (job.has(HOTSORT_SORT_ARGSORT)) return !job.has(HOTSORT_SORT_NO_KEY_OUTPUT);
  return whole_key && (type.value_bytes == 0 || job.has(HOTSORT_SORT_TIES_BY_VALUE));
}

// Among any keys, so that NumPy's order shows.
void mix_in_edge_keys(Random& random, SortCase& job) {
  const uint32_t rarity = 2 + random_count(random, 1000);
  for (size_t i = 0; i < job.keys.size(); ++i) {
    if (random.one_in(rarity)) job.keys.set(i, edge_key(random, *job.type().key));
  }
}

}  // namespace

Column random_keys(Random& random, const runtime::KeyType& type, size_t count) {
  const auto generate = [&](const auto& key) {
    return Column::generate(type.bits / 8, count, key);
  };
  const uint64_t seed = random.below(1 << 20);
  switch (random.below(8)) {
    case 0: return generate([&](size_t) { return edge_key(random, type); });
    case 1: return generate([key = edge_key(random, type)](size_t) { return key; });
    case 2: {
      // Whole digits are constant.
      uint64_t mask = 0;
      for (uint32_t byte = 0; byte < 8; ++byte)
        mask |= uint64_t{random.one_in(2) ? 0xFFU : 0} << 8 * byte;
      return generate([&](size_t) { return scramble(seed) ^ (random.bits() & mask); });
    }
    case 3: return generate([&](size_t) { return random.bits(); });
    default: {
      const Distribution& distribution = distributions()[random.below(distributions().size())];
      return generate([&](size_t i) { return distribution.key({i, count, type.bits, seed}); });
    }
  }
}

size_t random_count(Random& random, size_t max_count) {
  return static_cast<size_t>(std::pow(static_cast<double>(max_count) + 2, random.fraction())) - 1;
}

SortCase random_sort_case(Random& random, const ElementType& width, size_t count) {
  SortCase job;
  job.options = width.options;
  job.key_type = random_key_type(random, width);
  job.keys = random_keys(random, *runtime::find_key_type(job.key_type), count);
  if (job.options & HOTSORT_SORTER_NUMPY_ORDER) mix_in_edge_keys(random, job);
  choose_values(random, width.value_bytes, job);
  if (random.one_in(2)) job.flags |= HOTSORT_SORT_DESCENDING;
  if (random.one_in(3)) job.flags |= HOTSORT_SORT_TIES_BY_VALUE;
  if (random.one_in(8)) job.flags |= HOTSORT_SORT_SLAB_ORDER;
  if (random.one_in(3)) {
    job.flags |= HOTSORT_SORT_BIT_RANGE;
    job.low_bit = random.one_in(3) ? 0 : random.below(width.key->bits + 1);
    job.high_bit = job.low_bit + random.below(width.key->bits - job.low_bit + 1);
  }
  if (width.key->bits == 64 && random.one_in(6)) choose_two_numbers(random, job);
  job.keys_in_place = random.one_in(2);
  job.values_in_place = random.one_in(2);
  if (random.one_in(4)) choose_device_count(random, job);
  if (width.in_records()) {
    job.keys = Column::generate(8, count,
                                [&](size_t i) { return width.record(job.keys[i], job.values[i]); });
    job.values = {};
  }
  return job;
}

SortCase random_sort_case(Random& random, const ReadySorter& sorter, size_t count) {
  const std::string& algorithm = sorter.spec.algorithm;
  const uint32_t block_count = sorter.target.block_count;
  // A bundle may have been generated with the bitonic sort alone, or without it.
  const std::vector<std::string> used =
      algorithm == "auto" ? algorithms_of(sorter.packed) : std::vector{algorithm};
  const bool may_forbid_scratch =
      block_count > 0 && (algorithm == "auto" || algorithm == "bitonic");
  const bool only_bitonic = used == std::vector<std::string>{"bitonic"};
  while (true) {
    SortCase job = random_sort_case(random, sorter.spec.type, count);
    const bool scratch_free = needs_no_scratch(job, block_count);
    if (scratch_free && may_forbid_scratch && random.one_in(4))
      job.flags |= HOTSORT_SORT_NO_SCRATCH;
    if (scratch_free || !only_bitonic) return job;
  }
}

}  // namespace hotsort::tools
