// Reads a chunk of a row a tile at a time. Each invocation gets neighbours, so one scan ranks them
// by index.
#include "lib/subgroup.glsl"
#include "top_k/input.glsl"
#include "top_k/radix_select.glsl"

const uint OWN_KEYS = 4u * QUADS;
const uint TILE_KEYS = OWN_KEYS * INVOCATIONS;

// A row is cut into equal chunks. Each has its own room in scratch for the keys that keep_likely.comp
// keeps of it: mapped, and with their indices.
struct Kept {
  Address keys;
  Address indices;
  uint room;  // A multiple of 4, and 0 if there is no sample.
  uint row_chunks;
};
#define KEPT_MEMBERS    \
  Address kept_keys;    \
  Address kept_indices; \
  uint kept_room;       \
  uint row_chunks;
#define PUSHED_KEPT Kept(kept_keys, kept_indices, kept_room, row_chunks)

// The `count` live keys of a row from `first` on, which is a multiple of 4; or else as many kept keys.
struct Chunk {
  uint first;
  uint count;
  bool is_kept;
};

// The last few of a row may be empty.
Chunk chunk_of_row(const Input from, const Kept kept, uint number) {
  uint count = from.live.count, each = CEIL_DIV(CEIL_DIV(count, kept.row_chunks), 32u) * 32u;
  return Chunk(number * each, min(each, count - min(count, number * each)), false);
}

// An invocation's part of a tile.
struct Tile {
  Quad keys[QUADS];
  Chunk own;
};

#define FOR_EACH_PLACE(i) [[unroll]] for (uint i = 0u; i < OWN_KEYS; ++i)
#define KEY_AT(tile, i) tile.keys[i / 4u].key[i % 4u]

// A bit for each place that holds a key.
uint present_in(const Tile tile) { return shift_left(1u, tile.own.count) - 1u; }

// For the invocation whose keys begin at `offset` in the chunk, which is a multiple of 4.
Tile empty_tile(const Chunk chunk, uint offset) {
  Tile tile;
  tile.own = Chunk(chunk.first + offset, min(chunk.count - min(chunk.count, offset), OWN_KEYS), chunk.is_kept);
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) tile.keys[q] = NO_KEYS;
  return tile;
}

uint kept_quad(const Tile tile, uint q) { return tile.own.first / 4u + min(q, (tile.own.count - 1u) / 4u); }

// Of the row itself. It only begins the loads, and map_tile() waits for them.
Tile fetch_tile(const Input from, const Chunk chunk, uint offset) {
  Tile tile = empty_tile(chunk, offset);
  uint quad[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) quad[q] = tile.own.first / 4u + q;
  BRANCH if (tile.own.count > 0u) tile.keys = fetch_row(from, quad, QUADS);
  return tile;
}

Tile map_tile(const Input from, Tile tile) {
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) tile.keys[q] = mapped_quad(from, tile.keys[q]);
  return tile;
}

Tile read_tile(const Input from, const Kept kept, const Chunk chunk, uint offset) {
  Tile tile = empty_tile(chunk, offset);
  BRANCH if (tile.own.count > 0u) {
    BRANCH if (chunk.is_kept) {
      [[unroll]] for (uint q = 0u; q < QUADS; ++q) tile.keys[q] = load_aligned_quad(kept.keys, kept_quad(tile, q));
    } else {
      tile = map_tile(from, fetch_tile(from, chunk, offset));
    }
  }
  return tile;
}

// They count from the row's start, not from its begin.
uvec4[QUADS] indices_in(const Input from, const Kept kept, const Tile tile) {
  uvec4 indices[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) {
    indices[q] = from.live.begin + tile.own.first + 4u * q + uvec4(0u, 1u, 2u, 3u);
  }
  BRANCH if (tile.own.is_kept && tile.own.count > 0u) {
    [[unroll]] for (uint q = 0u; q < QUADS; ++q) indices[q] = load_word_quad(kept.indices, kept_quad(tile, q));
  }
  return indices;
}

void tally_tile(const Search search, const Tile tile) {
  BRANCH if (tile.own.count > 0u) {
    FOR_EACH_PLACE(i) if (i < tile.own.count) tally(search, make_pair(KEY_AT(tile, i), 0u));
  }
}
