// In: segments that fit a tile, or the pieces of long ones, with a workgroup for each. Out: each sorted, for
// any request.
#define COHERENT_MEMORY
#define KERNEL_MEMBERS PIECE_MEMBERS
#include "block/tile_sort.glsl"
#include "segmented/pieces.glsl"

void main() {
  Piece piece;
  if (!find_piece(piece)) return;
  KeyOrder order = key_order(request);
  Tile tile;
  clear_tile(tile);
  if (takes_part(piece.size)) load_tile(advance(source_of(piece.segment), piece.begin), 0u, piece.size, tile);
  FOR_EACH_ROW(r) tile.key[r] = map_key(order, tile.key[r]);
  // The last element is loaded by others than the one that stores there.
  memory_barrier();
  sort_tile(tile, piece.size, request);
  store_tile(advance(sink_of(piece.segment), piece.begin), tile, piece.size, order);
}
