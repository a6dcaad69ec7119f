// A slab: the LANES x ROWS elements that one subgroup holds in registers. In a sorted slab, lane l
// holds ranks l * ROWS to l * ROWS + ROWS - 1. A block is the SLABS slabs of a workgroup.
//
//   ROWS, SLABS            any, from 1
//   SHARED_ROWS            rows that pass through the tile at a time: ROWS, or any even number
//   TILE_SLOTS             a multiple of 32; room for SHARED_ROWS of the block, and for one slab
//   UNROLL_STAGES          1 for less latency, 0 for a smaller kernel
//   SORT_ROWS, MERGE_ROWS  networks that sort any ROWS elements, and a bitonic sequence of them
//
// Every invocation of the workgroup must reach each call, with the same arguments.
#include "block/element.glsl"
#include "lib/subgroup.glsl"

const uint SLAB_KEYS = LANES * ROWS;
const uint BLOCK_KEYS = SLAB_KEYS * SLABS;

Element row[ROWS];

// The place in the block of row r, when lanes hold neighbours, as coalesced access wants them.
uint linear_index(uint r) { return subgroup() * SLAB_KEYS + lane() + r * LANES; }

// The tile: shared memory for elements on their way to other invocations.
#if ELEMENT_WORDS == 3
// An array of uvec3 would be padded by a third.
shared uvec2 tile_high[TILE_SLOTS];
shared uint tile_low[TILE_SLOTS];
Element tile_load(uint slot) { return join(tile_high[slot], tile_low[slot]); }
void tile_store(uint slot, Element element) {
  tile_high[slot] = element.yz;
  tile_low[slot] = element.x;
}
#else
shared Element tile[TILE_SLOTS];
Element tile_load(uint slot) { return tile[slot]; }
void tile_store(uint slot, Element element) { tile[slot] = element; }
#endif

// Rows pass through the tile in rounds, from the outside in. A round's first and last layers hold
// rows r and ROWS - 1 - r, and so on inwards, so a flip finds both of its rows in one round.
const uint ROUNDS = CEIL_DIV(ROWS, SHARED_ROWS);
#define LAYERS(round) min(SHARED_ROWS, ROWS - (round) * SHARED_ROWS)
#define ROW_OF_LAYER(round, layer)                                  \
  ((layer) + mix(ROWS - (round) * (SHARED_ROWS / 2u) - LAYERS(round), \
                 (round) * (SHARED_ROWS / 2u), (layer) < LAYERS(round) / 2u))
#define FOR_EACH_LAYER(round, layer) \
  [[unroll]] for (uint layer = 0u; layer < SHARED_ROWS; ++layer) if (layer < LAYERS(round))

void stage_rows(uint round) {
  uint own = invocation();
  FOR_EACH_LAYER(round, layer) tile_store(layer * INVOCATIONS + own, row[ROW_OF_LAYER(round, layer)]);
}

// Row r meets row r, or with `flip` row ROWS - 1 - r, of the lane at xor `lane_mask`. The lane whose
// `upper_bit` is clear keeps the smaller element.
#if EMULATED_SUBGROUPS
void exchange_lanes(uint lane_mask, uint upper_bit, bool flip) {
  bool lower = (lane() & upper_bit) == 0u;
  [[unroll]] for (uint round = 0u; round < ROUNDS; ++round) {
    stage_rows(round);
    barrier();
    FOR_EACH_LAYER(round, layer) {
      uint r = ROW_OF_LAYER(round, layer);
      uint facing = mix(layer, LAYERS(round) - 1u - layer, flip);
      Element other = tile_load(facing * INVOCATIONS + (invocation() ^ lane_mask));
      row[r] = KEEP(lower, row[r], other);
    }
    barrier();
  }
}
#else
uvec2 shuffle_xor(uvec2 a, uint mask) { return uvec2(shuffle_xor(a.x, mask), shuffle_xor(a.y, mask)); }
uvec3 shuffle_xor(uvec3 a, uint mask) { return uvec3(shuffle_xor(a.xy, mask), shuffle_xor(a.z, mask)); }
uvec4 shuffle_xor(uvec4 a, uint mask) { return uvec4(shuffle_xor(a.xy, mask), shuffle_xor(a.zw, mask)); }

void exchange_lanes(uint lane_mask, uint upper_bit, bool flip) {
  bool lower = (lane() & upper_bit) == 0u;
  [[unroll]] for (uint r = 0u; r < CEIL_DIV(ROWS, 2u); ++r) {
    Element front = row[r], back = row[ROWS - 1u - r];
    Element facing_front = shuffle_xor(PICK(flip, back, front), lane_mask);
    Element facing_back = shuffle_xor(PICK(flip, front, back), lane_mask);
    row[r] = KEEP(lower, front, facing_front);
    row[ROWS - 1u - r] = KEEP(lower, back, facing_back);
  }
}
#endif

// Each group of `lanes` lanes holds two sorted halves; afterwards they are bitonic, and in order.
void flip_lanes(uint lanes) { exchange_lanes(lanes - 1u, lanes / 2u, true); }

// Splits each bitonic group of `lanes` lanes, down to single lanes.
#if UNROLL_STAGES
void halve_lanes(uint lanes) {
  [[unroll]] for (uint level = 1u; level <= CEIL_LOG2(LANES); ++level) {
    if (LANES >> level < lanes) exchange_lanes(LANES >> level, LANES >> level, false);
  }
}
#else
void halve_lanes(uint lanes) {
  [[dont_unroll]] for (uint bit = lanes / 2u; bit > 0u; bit /= 2u) exchange_lanes(bit, bit, false);
}
#endif

// Spreads the slots of a lane's consecutive ranks over the banks of shared memory.
uint swizzle(uint slot) { return slot ^ (slot >> 5 & 31u); }

// From sorted slabs to linear_index() order, or with `to_linear` false the other way.
void transpose_slabs(bool to_linear) {
  const uint slabs_at_once = TILE_SLOTS / SLAB_KEYS;
  uint ranked = lane() * ROWS, linear = lane();
  for (uint first = 0u; first < SLABS; first += slabs_at_once) {
    bool my_turn = subgroup() - first < slabs_at_once;
    uint base = (subgroup() - first) * SLAB_KEYS;
    barrier();
    if (my_turn) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
        tile_store(swizzle(base + mix(linear + r * LANES, ranked + r, to_linear)), row[r]);
      }
    }
    barrier();
    if (my_turn) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
        row[r] = tile_load(swizzle(base + mix(ranked + r, linear + r * LANES, to_linear)));
      }
    }
  }
  barrier();
}
