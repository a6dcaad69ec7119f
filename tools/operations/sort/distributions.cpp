#include "tools/operations/sort/distributions.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

uint64_t uniform(const KeyPlace& place) { return scramble(place.index + (place.seed << 32)); }

uint64_t equal(const KeyPlace& place) { return scramble(place.seed); }

uint64_t sixteen(const KeyPlace& place) { return scramble(uniform(place) % 16 + place.seed); }

// The k-th most common key has a share of about 1 / k.
uint64_t zipf(const KeyPlace& place) {
  const auto count = static_cast<double>(place.count);
  return scramble(static_cast<uint64_t>(std::pow(count, Random(uniform(place)).fraction())));
}

// The key of that rank among `count` keys spread over all bit patterns.
uint64_t ranked(const KeyPlace& place, uint64_t rank, uint64_t count) {
  const uint64_t gap = low_bits(place.bits) / count;
  if (gap == 0) return (rank << place.bits) / count;
  return rank * gap + uniform(place) % gap;
}

uint64_t sorted(const KeyPlace& place) { return ranked(place, place.index, place.count); }

uint64_t reversed(const KeyPlace& place) {
  return ranked(place, place.count - 1 - place.index, place.count);
}

uint64_t last_frame(const KeyPlace& place) {
  constexpr uint64_t kDrift = 512;
  return ranked(place, place.index + (uniform(place) >> 40) % kDrift, place.count + kDrift);
}

// A point of a scanned scene, in [0, 1)^3: on the skins of a few dozen lumps of very uneven weight.
// Points of one patch follow each other, as in a scan's file.
struct Point {
  double x, y, z;

  explicit Point(const KeyPlace& place) {
    Random patch(place.index / 64 + (place.seed << 32));
    Random lump(static_cast<uint64_t>(48 * patch.fraction() * patch.fraction()) + place.seed);
    Random own(uniform(place));
    const auto towards = [&] { return patch.fraction() - 0.5 + 0.04 * own.fraction(); };
    const double dx = towards(), dy = towards(), dz = towards();
    const double scale = (0.01 + 0.09 * lump.fraction()) / std::sqrt(dx * dx + dy * dy + dz * dz);
    x = 0.1 + 0.8 * lump.fraction() + dx * scale;
    y = 0.1 + 0.8 * lump.fraction() + dy * scale;
    z = 0.1 + 0.8 * lump.fraction() + dz * scale;
  }
  double view_depth() const { return 5 + 6 * z; }
};

// Projected depths: floats in a narrow range below 1, with many ties.
uint64_t depth(const KeyPlace& place) {
  const auto projected = static_cast<float>(1 - 0.1 / Point(place).view_depth());
  return place.bits == 64 ? std::bit_cast<uint64_t>(static_cast<double>(projected))
                          : std::bit_cast<uint32_t>(projected);
}

// One of 120 x 68 tiles, above a depth.
uint64_t tile_depth(const KeyPlace& place) {
  const Point point(place);
  const uint64_t tile =
      static_cast<uint64_t>(point.y * 68) * 120 + static_cast<uint64_t>(point.x * 120);
  const uint64_t key = tile << 32 | std::bit_cast<uint32_t>(static_cast<float>(point.view_depth()));
  return place.bits == 64 ? key : key >> 13;
}

uint64_t morton(const KeyPlace& place) {
  const Point point(place);
  uint64_t code = 0;
  uint32_t axis = 0;
  for (const double coordinate : {point.x, point.y, point.z}) {
    const auto cell = static_cast<uint64_t>(coordinate * 1023);
    for (uint32_t bit = 0; bit < 10; ++bit) code |= (cell >> bit & 1) << (3 * bit + axis);
    ++axis;
  }
  return code;
}

// The rest are made to defeat a sort that splits by the data.

// A narrow range, and one key in 64 far from it: even divisions of the whole range are useless.
uint64_t outliers(const KeyPlace& place) {
  const uint64_t bits = uniform(place);
  return bits % 64 == 0 ? scramble(bits) : (uint64_t{1} << (place.bits - 2)) + (bits >> 44);
}

// Clusters within clusters, at every scale: each bit is set one time in eight.
uint64_t sparse_bits(const KeyPlace& place) {
  const uint64_t bits = uniform(place);
  return bits & scramble(bits) & scramble(~bits);
}

// Tight clumps of about 24 keys, far apart.
uint64_t clumps(const KeyPlace& place) {
  const uint64_t bits = uniform(place);
  return scramble(bits % (place.count / 24 + 1) + place.seed) ^ bits >> 60;
}

// Every 16th key is small, which is all that a sample at even steps would see.
uint64_t comb(const KeyPlace& place) {
  return (uniform(place) & low_bits(place.bits)) >> (place.index % 16 == 0 ? 12 : 0);
}

// Keys of one family are equal in their upper half.
uint64_t in_family(const KeyPlace& place, uint64_t family) {
  const uint64_t lower = low_bits(place.bits / 2);
  return (scramble(family + place.seed) & ~lower) | (scramble(uniform(place)) & lower);
}

// Uniform keys, and among them a quarter in families of 300: too few for a sample to mind, and too
// many for the quick way.
uint64_t families(const KeyPlace& place) {
  const uint64_t bits = uniform(place);
  return bits >> 62 == 0 ? in_family(place, bits % (place.count / 1200 + 1)) : scramble(bits);
}

// The same with one family, of one key in 1,000.
uint64_t one_family(const KeyPlace& place) {
  const uint64_t bits = uniform(place);
  return bits % 1000 == 0 ? in_family(place, 0) : scramble(bits);
}

constexpr Distribution kDistributions[] = {
    {"uniform", uniform},
    {"equal", equal},
    {"sixteen", sixteen},
    {"zipf", zipf},
    {"sorted", sorted},
    {"reversed", reversed},
    {"last-frame", last_frame},
    {"depth", depth},
    {"tile-depth", tile_depth, 45},
    {"morton", morton, 30},
    {"outliers", outliers},
    {"sparse-bits", sparse_bits},
    {"clumps", clumps},
    {"comb", comb},
    {"families", families},
    {"one-family", one_family},
};

}  // namespace

std::span<const Distribution> distributions() { return kDistributions; }

const Distribution& find_distribution(std::string_view name) {
  std::vector<std::string> known;
  for (const Distribution& distribution : kDistributions) {
    if (distribution.name == name) return distribution;
    known.emplace_back(distribution.name);
  }
  throw Error("The distribution \"", name, "\" is not one of ", join(known), ".");
}

}  // namespace hotsort::tools
