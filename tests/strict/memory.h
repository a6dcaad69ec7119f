// Memory that remembers who touched each word, and so finds races whatever order they ran in.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

namespace hotsort::strict {

// Barriers and the starts of workgroups each advance the time by one.
struct Clock {
  uint32_t now = 1;
  uint32_t pipeline_barrier = 1;
  uint32_t workgroup_start = 1;
  std::vector<uint32_t> subgroup_barrier;  // The last that each subgroup took part in, of any size.
  uint32_t workgroup_barrier = 1;
  uint32_t memory_barrier = 1;  // The last of a whole workgroup, on coherent buffers.
  uint32_t visible_before = 1;  // The last of those that a workgroup barrier has followed.
  uint32_t lanes_log2 = 0;
};

enum Use : uint8_t { kRead, kAtomicRead, kWrite, kAtomicWrite };

class Memory {
 public:
  // Shared memory is new in each workgroup. Barriers order all that is done to it; but uses of
  // other memory are ordered only if it is coherent, and a memory barrier came first.
  Memory(size_t words, bool is_shared);

  std::vector<uint32_t>& words() { return words_; }

  // The word. Throws if that use races with an earlier one.
  uint32_t& touch(size_t word, Use use, uint32_t invocation, const Clock& clock);

 private:
  // The latest uses of one kind. Those that came before them need not be kept.
  struct Users {
    uint32_t time;
    uint16_t first;
    uint16_t last;
  };
  using History = std::array<Users, 4>;

  bool precedes(const Users& users, uint32_t invocation, const Clock& clock) const;

  std::vector<uint32_t> words_;
  // From calloc, whose pages cost nothing until they are used.
  std::unique_ptr<History[], decltype(&std::free)> histories_;
  bool is_shared_;
};

}  // namespace hotsort::strict
