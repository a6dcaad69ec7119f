#pragma once

#include <cstdint>

namespace hotsort::tools {

// A bijection that scatters its input, so scramble(i) is a random number that needs no state.
constexpr uint64_t scramble(uint64_t bits) {
  bits = (bits + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

constexpr uint64_t low_bits(uint32_t count) {
  return count < 64 ? (uint64_t{1} << count) - 1 : ~0ULL;
}

// The same numbers for the same seed, with any standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(scramble(seed)) {}

  uint64_t bits() { return scramble(state_++); }
  uint32_t below(uint64_t limit) { return static_cast<uint32_t>(bits() % limit); }
  bool one_in(uint32_t chances) { return below(chances) == 0; }
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

}  // namespace hotsort::tools
