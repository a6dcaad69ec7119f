#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "tools/harness/check.h"
#include "tools/harness/plans.h"
#include "tools/operations/top_k/scores.h"

namespace hotsort::tools {
namespace {

// From 0 to `most`, with each power of two about as likely as the next.
uint32_t random_size(Random& random, uint32_t most) {
  return std::min(most, static_cast<uint32_t>(std::pow(most + 2.0, random.fraction())) - 1);
}

// Both ends of each range of bit patterns: zeros, denormals, infinities, NaNs and extreme integers.
uint64_t edge_key(Random& random, const runtime::KeyType& type) {
  const uint64_t top = low_bits(type.bits - 1), infinity = top & ~low_bits(type.mantissa_bits());
  const uint64_t sizes[] = {0, 1, infinity - 1, infinity, (infinity + 1) & top, top};
  return sizes[random.below(std::size(sizes))] | (random.one_in(2) ? top + 1 : 0);
}

class Cases {
 public:
  Cases(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort)
      : random_(effort.seed),
        images_(sorter.spec.operation == format::Operation::kTopKImages),
        max_keys_(effort.max_count),
        max_rows_(images_ ? gpu.abilities().image_texels : UINT32_MAX),
        max_length_(images_ ? std::min(max_keys_, 4 * max_rows_) : max_keys_) {
    for (const runtime::KeyType& type : runtime::kKeyTypes) {
      const bool taken = !images_ || type.kind == format::KeyKind::kFloat;
      if (taken && type.bits == sorter.spec.type.key->bits) types_.push_back(type.id);
    }
  }

  Random& random() { return random_; }
  uint32_t max_length() const { return max_length_; }

  TopKCase next() {
    const uint32_t length = random_size(random_, max_length_ >> random_.below(2));
    const uint32_t fairly_long = std::max(length, random_size(random_, max_length_));
    return next(fairly_long, random_size(random_, std::min(max_length_, 2 * fairly_long + 8)));
  }

  TopKCase next(uint32_t length, uint32_t k) {
    const uint32_t fitting = std::min(max_keys_ / std::max({length, k, 1U}), max_rows_);
    const uint32_t rows = random_.one_in(40) ? 0 : std::max(random_size(random_, fitting), 1U);
    const uint32_t gap = images_ || random_.one_in(2) ? 0 : random_.below(9);
    TopKCase job = scored_case(types_[random_.below(types_.size())],
                               all_scores()[random_.below(all_scores().size())], rows, length + gap,
                               k, random_.bits());
    if (gap > 0) {
      job.row_stride = std::exchange(job.row_length, length);
      if (rows > 0) job.keys.bytes.erase(job.keys.bytes.size() - size_t{gap} * job.keys.width);
    } else if (!images_ && rows > 1 && length > 1 && random_.one_in(4)) {
      job.row_stride = 1 + random_.below(length - 1);
      job.keys.bytes.resize((job.row_start(rows - 1) + length) * job.keys.width);
    }
    // An image's NaNs and denormals are as the device converts them, so only buffers get any bits.
    if (!images_ && random_.one_in(2)) sprinkle(job);
    if (random_.one_in(3)) job.lengths = random_lengths(job);
    if (random_.one_in(3)) job.begins = random_begins(job);
    job.flags = (random_.one_in(2) ? HOTSORT_TOP_K_UNSORTED : 0) |
                (random_.one_in(2) ? HOTSORT_TOP_K_SMALLEST : 0) |
                (random_.one_in(8) ? HOTSORT_TOP_K_NO_KEY_OUTPUT : 0) |
                (random_.one_in(8) ? HOTSORT_TOP_K_NO_INDEX_OUTPUT : 0);
    return job;
  }

 private:
  void sprinkle(TopKCase& job) {
    const uint32_t rarity = 1 + random_size(random_, 1000);
    const bool edges = random_.one_in(2);
    for (size_t i = 0; i < job.keys.size(); ++i) {
      if (random_.one_in(rarity))
        job.keys.set(i, edges ? edge_key(random_, job.type()) : random_.bits());
    }
  }

  Column random_lengths(const TopKCase& job) {
    return Column::generate(4, job.row_count, [&](size_t) {
      const uint32_t lengths[] = {random_size(random_, job.row_length),
                                  random_.below(job.row_length + 2), job.k, UINT32_MAX};
      return lengths[random_.below(std::size(lengths))];
    });
  }

  Column random_begins(const TopKCase& job) {
    return Column::generate(4, job.row_count, [&](size_t row) {
      const uint32_t length = job.live_length(row);
      const uint32_t begins[] = {random_.below(9), random_size(random_, length),
                                 random_.below(length + 2),
                                 random_.one_in(2) ? length - std::min(length, job.k) : UINT32_MAX};
      return begins[random_.below(std::size(begins))];
    });
  }

  Random random_;
  bool images_;
  uint32_t max_keys_, max_rows_, max_length_;
  std::vector<uint32_t> types_;
};

// Both sides of each row length at which the plan changes its steps.
std::set<uint32_t> edge_lengths(const ReadySorter& sorter, uint32_t k, uint32_t max_length) {
  format::Inputs inputs;
  inputs[format::Input::kRowCount] = 1;
  inputs[format::Input::kK] = k;
  std::set<uint32_t> lengths = {max_length};
  for (const uint64_t first : find_thresholds(sorter.plan(), inputs, max_length)) {
    lengths.insert({static_cast<uint32_t>(first - 1), static_cast<uint32_t>(first)});
  }
  return lengths;
}

size_t run(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  Cases cases(gpu, sorter, effort);
  size_t done = 0;
  const auto check = [&](std::vector<TopKCase> jobs) {
    const uint32_t skipped_keys = cases.random().below(2);
    for (TopKCase& job : jobs) {
      job.skipped_keys = skipped_keys;
      job.options = sorter.spec.type.options;
    }
    check_cases(gpu, sorter, jobs);
    done += jobs.size();
  };
  for (const uint32_t k : {5U, 300U, cases.max_length()}) {
    for (const uint32_t length : edge_lengths(sorter, k, cases.max_length())) {
      check({cases.next(length, std::min({k, length + 9, cases.max_length()}))});
    }
  }
  // Every fourth call has several problems.
  for (size_t made = 0; made < effort.random_cases;) {
    std::vector<TopKCase> jobs(cases.random().one_in(4) ? 2 + cases.random().below(3) : 1);
    for (TopKCase& job : jobs) job = cases.next();
    check(jobs);
    made += jobs.size();
  }
  return done;
}

const bool registered =
    register_check(format::Operation::kTopK, {{"f32", "f64", "f16"}, run, false, {"f32/numpy"}}) &&
    register_check(format::Operation::kTopKImages, {{"f32", "f16"}, run});

}  // namespace
}  // namespace hotsort::tools
