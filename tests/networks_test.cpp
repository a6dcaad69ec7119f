// Proofs by the 0-1 principle: a network sorts a class of inputs that is closed under monotone maps
// if it sorts that class's inputs of zeros and ones. Bit i of a word is the key at place i.
#include "gen/sort/networks.h"

#include <gtest/gtest.h>

#include <bit>
#include <memory>
#include <set>

#include "tools/harness/random.h"

namespace hotsort::test {
namespace {

using gen::Comparator;
using gen::Network;
using tools::low_bits;

constexpr uint32_t kLargest = 64;

uint64_t run(Comparator comparator, uint64_t keys) {
  const bool swap = (keys >> comparator.low & 1) > (keys >> comparator.high & 1);
  return swap ? keys ^ (uint64_t{1} << comparator.low | uint64_t{1} << comparator.high) : keys;
}

uint64_t sorted_keys(uint32_t size, uint32_t ones) {
  return low_bits(size) & ~low_bits(size - ones);
}

bool sorts(const Network& network, uint32_t size, uint64_t keys) {
  for (const Comparator comparator : network) keys = run(comparator, keys);
  return keys == sorted_keys(size, std::popcount(keys));
}

// All 2^size inputs, without listing them: places that no comparator has joined yet are
// independent, so each group of joined places keeps only the set of states that it can be in.
bool sorts_everything(const Network& network, uint32_t size) {
  std::vector<std::shared_ptr<std::set<uint64_t>>> states_of;
  states_of.reserve(size);
  for (uint32_t place = 0; place < size; ++place) {
    states_of.push_back(
        std::make_shared<std::set<uint64_t>>(std::set<uint64_t>{0, uint64_t{1} << place}));
  }
  for (const Comparator comparator : network) {
    const auto low = states_of[comparator.low], high = states_of[comparator.high];
    const auto next = std::make_shared<std::set<uint64_t>>();
    for (const uint64_t a : *low) {
      for (const uint64_t b : low == high ? std::set<uint64_t>{0} : *high)
        next->insert(run(comparator, a | b));
    }
    for (auto& states : states_of) {
      if (states == low || states == high) states = next;
    }
  }
  for (const auto& states : states_of) {
    if (states != states_of[0]) return false;
  }
  for (const uint64_t keys : *states_of[0]) {
    if (!sorts({}, size, keys)) return false;
  }
  return true;
}

TEST(Networks, SortEveryInput) {
  for (uint32_t size = 1; size <= kLargest; ++size) {
    EXPECT_TRUE(sorts_everything(gen::sort_network(size), size)) << size;
  }
}

TEST(Networks, FailTheProofWithoutAnyOneComparator) {
  const Network whole = gen::sort_network(8);
  ASSERT_EQ(whole.size(), 19);
  for (size_t index = 0; index < whole.size(); ++index) {
    Network broken = whole;
    broken.erase(broken.begin() + static_cast<ptrdiff_t>(index));
    EXPECT_FALSE(sorts_everything(broken, 8)) << index;
  }
}

TEST(Networks, MergeEveryBitonicInput) {
  for (uint32_t size = 1; size <= kLargest; ++size) {
    const Network network = gen::merge_network(size);
    for (uint32_t end = 0; end <= size; ++end) {
      for (uint32_t begin = 0; begin <= end; ++begin) {
        const uint64_t hill = low_bits(end) & ~low_bits(begin);
        ASSERT_TRUE(sorts(network, size, hill) && sorts(network, size, low_bits(size) & ~hill))
            << size << " keys, [" << begin << ", " << end << ")";
      }
    }
  }
}

TEST(Networks, FlipEveryPairOfSortedHalves) {
  for (uint32_t half = 1; half <= kLargest / 2; ++half) {
    const Network network = gen::flip_network(2 * half);
    for (uint32_t left = 0; left <= half; ++left) {
      for (uint32_t right = 0; right <= half; ++right) {
        ASSERT_TRUE(
            sorts(network, 2 * half, sorted_keys(half, left) | sorted_keys(half, right) << half))
            << half;
      }
    }
  }
}

// That is what lets places past the end go untouched.
TEST(Networks, SendTheSmallerKeyToTheLowerPlace) {
  for (uint32_t size = 2; size <= kLargest; ++size) {
    for (const Network& network :
         {gen::sort_network(size), gen::merge_network(size), gen::flip_network(size / 2 * 2)}) {
      for (const Comparator comparator : network) {
        ASSERT_TRUE(comparator.low < comparator.high && comparator.high < size) << size;
      }
    }
  }
}

}  // namespace
}  // namespace hotsort::test
