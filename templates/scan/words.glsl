// The scan. In: words. Out: in each one's place, the sum of those before it, or up to it.
//
// A slab is rows of a quad for each lane. An invocation stores only where it has loaded, so the two arrays
// may be one.
#define OPERATION_ADDRESSES \
  Address words_in;         \
  Address sums_out;
#define OPERATION_WORDS uint inclusive;
#include "lib/words.glsl"
#include "scan/operation.glsl"

const uint QUADS = ROWS / 4u;
#define FOR_EACH_QUAD(q) [[unroll]] for (uint q = 0u; q < QUADS; ++q)

struct Tile {
  uvec4 quads[QUADS];
};

uint quad_index(uint tile_index, uint q) { return slab_start(tile_index) / 4u + lane() + q * LANES; }
uint sum_of(uvec4 quad) { return quad.x + quad.y + quad.z + quad.w; }

uint load_tile(uint index, uint end, out Tile tile) {
  if (has_whole_quads(words_in, slab_end(index), end)) {
    FOR_EACH_QUAD(q) read_unit(words_in, quad_index(index, q), tile.quads[q]);
  } else {
    FOR_EACH_QUAD(q) tile.quads[q] = read_four_words(words_in, quad_index(index, q), end);
  }
  uint own = 0u;
  FOR_EACH_QUAD(q) own += sum_of(tile.quads[q]);
  return own;
}

void prepare_stores(uint index, inout Tile tile) {}

void store_tile(uint index, uint end, Tile tile, uint before) {
  FOR_EACH_QUAD(q) {
    uvec4 quad = tile.quads[q];
    uint through = before + subgroup_inclusive_add(sum_of(quad));
    uvec4 sums = through - uvec4(quad.y + quad.z + quad.w, quad.z + quad.w, quad.w, 0u);
    tile.quads[q] = sums - mix(quad, uvec4(0u), bvec4(inclusive != 0u));
    before = shuffle(through, LANES - 1u);
  }
  if (has_whole_quads(sums_out, slab_end(index), end)) {
    FOR_EACH_QUAD(q) store(sums_out, quad_index(index, q), tile.quads[q]);
  } else {
    FOR_EACH_QUAD(q) write_four_words(sums_out, quad_index(index, q), end, tile.quads[q]);
  }
}

void store_end(uint total, uint end) { store_total(total); }
