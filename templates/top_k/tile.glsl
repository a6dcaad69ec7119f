// Reads a chunk of a row a tile at a time. Each invocation gets neighbours, so one scan ranks them
// by index.
#include "lib/subgroup.glsl"
#include "top_k/input.glsl"
#include "top_k/radix_select.glsl"

const uint OWN_KEYS = 4u * QUADS;
const uint TILE_KEYS = OWN_KEYS * INVOCATIONS;

// The `count` live keys of a row from `first` on, which is a multiple of 4; or else as many that
// were kept in scratch, mapped and with their indices.
struct Chunk {
  uint first;
  uint count;
  bool is_kept;
  Address kept_keys;
  Address kept_indices;
};

Chunk chunk_of_row(const Input from, uint first, uint count) {
  return Chunk(first, count, false, live_keys(from.live), live_keys(from.live));
}

// An invocation's part of a tile. Indices count from the row's start, not from its begin.
struct Tile {
  Quad keys[QUADS];
  uvec4 indices[QUADS];
  uint count;
};

#define FOR_EACH_PLACE(i) [[unroll]] for (uint i = 0u; i < OWN_KEYS; ++i)
#define KEY_AT(tile, i) tile.keys[i / 4u].key[i % 4u]
#define INDEX_AT(tile, i) tile.indices[i / 4u][i % 4u]

// A bit for each place that holds a key.
uint present_in(const Tile tile) { return shift_left(1u, tile.count) - 1u; }

// This invocation's keys begin at `own` in the chunk, which is a multiple of 4.
Tile read_keys_at(const Input from, const Chunk chunk, uint own) {
  Tile tile;
  tile.count = min(chunk.count - min(chunk.count, own), OWN_KEYS);
  uint quad[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) {
    quad[q] = (chunk.first + own) / 4u + q;
    tile.keys[q] = NO_KEYS;
    tile.indices[q] = from.live.begin + 4u * quad[q] + uvec4(0u, 1u, 2u, 3u);
  }
  BRANCH if (tile.count > 0u) {
    BRANCH if (chunk.is_kept) {
      [[unroll]] for (uint q = 0u; q < QUADS; ++q) {
        uint within = min(quad[q], (chunk.count - 1u) / 4u);
        tile.keys[q] = load_aligned_quad(chunk.kept_keys, within);
        tile.indices[q] = load_word_quad(chunk.kept_indices, within);
      }
    } else {
      tile.keys = read_row(from, quad, QUADS);
    }
  }
  return tile;
}

Tile read_tile(const Input from, const Chunk chunk, uint first) {
  return read_keys_at(from, chunk, first + invocation() * OWN_KEYS);
}

void tally_tile(const Search search, const Tile tile) {
  BRANCH if (tile.count > 0u) {
    FOR_EACH_PLACE(i) if (i < tile.count) tally(search, make_pair(KEY_AT(tile, i), 0u));
  }
}
