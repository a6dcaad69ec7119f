// A slab: the LANES x ROWS elements that one subgroup holds in registers. In a sorted slab, lane l
// holds ranks l * ROWS to l * ROWS + ROWS - 1. A block is the SLABS slabs of a workgroup.
//
//   ROWS, SLABS            any, from 1
//   SHARED_ROWS            rows that pass through shared memory at a time: ROWS, or any even number
//   SHARED_SLOTS           a multiple of 32; room for SHARED_ROWS of the block, and for one slab
//   UNROLL_STAGES          1 for less latency, 0 for a smaller kernel
//   SORT_ROWS, MERGE_ROWS  networks that sort any ROWS elements, and a bitonic sequence of them
//
// Every invocation of the workgroup must reach each call, with the same arguments.
#include "block/element.glsl"
#include "lib/subgroup.glsl"

const uint SLAB_KEYS = LANES * ROWS;
const uint BLOCK_KEYS = SLAB_KEYS * SLABS;

// What the functions of this file, and of those that build on it, work on.
Element row[ROWS];

// The place in the block of row r, when lanes hold neighbours, as coalesced access wants them.
uint linear_index(uint r) { return subgroup() * SLAB_KEYS + lane() + r * LANES; }

// The same where each `lanes` lanes, a power of two, hold the neighbours of their own share of the slab.
// With 2 lanes of 3 rows, lanes 0 to 3 hold places {0, 2, 4}, {1, 3, 5}, {6, 8, 10} and {7, 9, 11}.
uint striped_in_slab(uint r, uint lanes) { return (lane() & ~(lanes - 1u)) * ROWS + (lane() & (lanes - 1u)) + r * lanes; }
uint striped_index(uint r, uint lanes) { return subgroup() * SLAB_KEYS + striped_in_slab(r, lanes); }

// Shared memory for elements on their way to other invocations.
#if ELEMENT_WORDS == 3
// An array of uvec3 would be padded by a third.
shared uvec2 shared_high[SHARED_SLOTS];
shared uint shared_low[SHARED_SLOTS];
Element shared_load(uint slot) { return join(shared_high[slot], shared_low[slot]); }
void shared_store(uint slot, Element element) {
  shared_high[slot] = element.yz;
  shared_low[slot] = element.x;
}
#else
shared Element shared_elements[SHARED_SLOTS];
Element shared_load(uint slot) { return shared_elements[slot]; }
void shared_store(uint slot, Element element) { shared_elements[slot] = element; }
#endif

// Rows pass through shared memory in rounds, from the outside in. A round's first and last layers hold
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
  FOR_EACH_LAYER(round, layer) shared_store(layer * INVOCATIONS + own, row[ROW_OF_LAYER(round, layer)]);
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
      Element other = shared_load(facing * INVOCATIONS + (invocation() ^ lane_mask));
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

// From sorted slabs to striped_index() order, or with `to_striped` false the other way.
void transpose_slabs(bool to_striped, uint lanes) {
  const uint slabs_at_once = SHARED_SLOTS / SLAB_KEYS;
  uint ranked = lane() * ROWS, striped = striped_in_slab(0u, lanes);
  for (uint first = 0u; first < SLABS; first += slabs_at_once) {
    bool my_turn = subgroup() - first < slabs_at_once;
    uint base = (subgroup() - first) * SLAB_KEYS;
    barrier();
    if (my_turn) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
        shared_store(swizzle(base + mix(striped + r * lanes, ranked + r, to_striped)), row[r]);
      }
    }
    barrier();
    if (my_turn) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
        row[r] = shared_load(swizzle(base + mix(ranked + r, striped + r * lanes, to_striped)));
      }
    }
  }
  barrier();
}

void transpose_slabs(bool to_linear) { transpose_slabs(to_linear, LANES); }

// Each row gets what the block held at the striped index `origin`.
void fetch_rows(uint origin[ROWS], uint lanes) {
  const uint at_once = SHARED_SLOTS / SLAB_KEYS * SLAB_KEYS;
  Element held[ROWS];
  FOR_EACH_ROW(r) held[r] = row[r];
  for (uint first = 0u; first < BLOCK_KEYS; first += at_once) {
    uint own = striped_index(0u, lanes) - first;
    barrier();
    if (own < at_once) FOR_EACH_ROW(r) shared_store(own + r * lanes, held[r]);
    barrier();
    FOR_EACH_ROW(r) if (origin[r] - first < at_once) row[r] = shared_load(origin[r] - first);
  }
  barrier();
}
