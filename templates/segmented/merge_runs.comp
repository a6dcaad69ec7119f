// In: long segments as sorted runs, and the cuts. Out: runs that are WAYS times as long.
//
// A workgroup lays the parts of its piece end to end, in the order of their runs, and sorts that tile stably.
// So ties stay in order.
#include "block/tile_sort.glsl"
#include "segmented/runs.glsl"

// For each part: its first place in the tile, and what to add to a place for its offset in the segment.
shared uint part_places[WAYS], part_offsets[WAYS];

// It ends with a barrier.
void place_parts(const Piece piece, const Runs runs) {
  uint run = invocation(), begin = 0u, end = 0u;
  if (run < runs.count) {
    end = run_size(runs, run);
    if (piece.begin != runs.begin) begin = load_word(cuts, piece.slot * WAYS + run);
    if (piece.begin + piece.size != runs.end) end = load_word(cuts, (piece.slot + 1u) * WAYS + run);
  }
  uint place = workgroup_exclusive_add(end - begin);
  if (run < WAYS) {
    part_places[run] = place;
    part_offsets[run] = run_begin(runs, run) + begin - place;
  }
  barrier();
}

// Places past the end repeat the last element. Segments that overlap can leave any cuts, so offsets are clamped.
void load_parts(const Piece piece, const Runs runs, inout Tile tile) {
  uint parts[ROWS];
  CLEAR_ROWS(parts);
#define LIVE_PLACE(r) min(tile_place(r), piece.size - 1u)
  [[dont_unroll]] for (uint step = 1u << bit_width(runs.count - 1u) >> 1; step > 0u; step >>= 1) {
    FOR_EACH_ROW(r) parts[r] += mix(0u, step, part_places[parts[r] + step] <= LIVE_PLACE(r));
  }
  Source from = source_of(piece.segment);
  FOR_EACH_ROW(r) {
    uint offset = min(part_offsets[parts[r]] + LIVE_PLACE(r), piece.segment.size - 1u);
    tile.key[r] = load_key(from, offset);
    tile.value[r] = load_or_make_value(from, offset);
  }
}

void main() {
  Piece piece;
  if (!find_piece(piece)) return;
  Runs runs = runs_of(piece);
  place_parts(piece, runs);
  KeyOrder order = key_order(request);
  Tile tile;
  clear_tile(tile);
  if (takes_part(piece.size)) load_parts(piece, runs, tile);
  FOR_EACH_ROW(r) tile.key[r] = map_key(order, tile.key[r]);
  sort_tile(tile, piece.size, request);
  store_tile(advance(sink_of(piece.segment), piece.begin), tile, piece.size, order);
}
