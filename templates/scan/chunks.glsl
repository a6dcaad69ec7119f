// The live tiles, in a chunk of neighbours for each workgroup. The last chunks may be short or empty.
#include OPERATION

struct Chunk {
  uint first_tile;
  uint end_tile;
};

Chunk own_chunk(uint end) {
  uint tiles = CEIL_DIV(end, TILE_ELEMENTS), each = CEIL_DIV(tiles, workgroups);
  return Chunk(min(workgroup_index() * each, tiles), min((workgroup_index() + 1u) * each, tiles));
}

// The invocation's share of its sum. It goes backwards, which leaves in the cache what is wanted first.
uint add_up(const Chunk chunk, uint end) {
  uint own = 0u;
  for (uint index = chunk.end_tile; index > chunk.first_tile; --index) {
    Tile tile;
    own += load_tile(index - 1u, end, tile);
  }
  return own;
}
