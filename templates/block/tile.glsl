// A tile: the elements that a workgroup holds in registers at a time.
//
//   ROWS  elements in each invocation
#include "lib/source.glsl"
#include "lib/subgroup.glsl"

const uint TILE_ELEMENTS = INVOCATIONS * ROWS;

// This invocation's part of one.
struct Tile {
  Key key[ROWS];
  Value value[ROWS];
};

// Where in the tile this invocation's row r lies. Lanes hold neighbours.
uint tile_place(uint r) { return subgroup() * (LANES * ROWS) + lane() + r * LANES; }

// Native subgroups that lie wholly past a tile's last element sit it out, so that a short tile takes less
// time. The others hold a multiple of this many places.
const uint TILE_GRANULE = EMULATED_SUBGROUPS != 0 ? TILE_ELEMENTS : LANES * ROWS;
uint held_places(uint elements) { return CEIL_DIV(elements, TILE_GRANULE) * TILE_GRANULE; }
bool takes_part(uint elements) { return EMULATED_SUBGROUPS != 0 || subgroup() * TILE_GRANULE < elements; }
// The branch costs registers. A kernel that has none to spare avoids it with a constant TILE_ELEMENTS.
bool works_on(uint elements) {
  bool full = elements == TILE_ELEMENTS, reached = takes_part(elements);
  return full || reached;
}
#define FOR_EACH_HELD_ROW(r, elements) if (works_on(elements)) FOR_EACH_ROW(r)

// Within a loop, a subgroup that sits out would keep its rows, and so their registers, from turn to turn.
#define CLEAR_ROWS(array) FOR_EACH_ROW(row_) array[row_] = 0u

void clear_tile(out Tile tile) {
  FOR_EACH_ROW(r) {
    tile.key[r] = Key(0u);
    tile.value[r] = Value(0u);
  }
}

// The tile that begins at element `first`. Places from `end` on repeat the last element.
void load_tile(const Source from, uint first, uint end, inout Tile tile) {
  uint own = first + tile_place(0u);
  FOR_EACH_ROW(r) tile.key[r] = load_key(from, min(own + r * LANES, end - 1u));
  if (from.makes_values) {
    FOR_EACH_ROW(r) tile.value[r] = position_of(from, own + r * LANES);
  } else {
    FOR_EACH_ROW(r) tile.value[r] = load_value(from, min(own + r * LANES, end - 1u));
  }
}

// A whole tile needs no bounds. The keys are ready after unpack_whole_keys().
void fetch_whole_keys(const Source from, uint first, inout Tile tile) {
  Source own = advance(from, first + tile_place(0u));
  FOR_EACH_ROW(r) tile.key[r] = fetch_key(own, r * LANES);
}

// Tiles and rows have an even number of places.
void unpack_whole_keys(const Source from, inout Tile tile) {
  FOR_EACH_ROW(r) tile.key[r] = unpack_key(from, lane(), tile.key[r]);
}

void load_whole_values(const Source from, uint first, inout Tile tile) {
  Source own = advance(from, first + tile_place(0u));
  if (from.makes_values) {
    FOR_EACH_ROW(r) tile.value[r] = position_of(own, r * LANES);
  } else {
    FOR_EACH_ROW(r) tile.value[r] = load_value(own, r * LANES);
  }
}
