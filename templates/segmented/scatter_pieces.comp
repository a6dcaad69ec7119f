// A radix pass's downsweep. In: long segments in the order of the digits before this pass's, and the
// scanned table. Out: each segment stably sorted by this pass's digit.
//
// A piece's elements of one digit go after the segment's smaller digits, and after the same digit in
// its earlier pieces. A segment that is taken whole has no column in the table, so its workgroup counts
// the digits itself. No workgroup waits for another.
#include "block/scatter.glsl"
#include "segmented/pieces.glsl"

void main() {
  Piece piece = takes_wholes != 0u ? whole_at(workgroup_index()) : piece_at(workgroup_index());
  if (piece.begin == piece.end) return;
  Pass pass = pass_over(piece);
  Tile tile;
  uint in_earlier_pieces[OWNED], starts[OWNED];
  FOR_EACH_OWNED(k) in_earlier_pieces[k] = 0u;
  if (takes_wholes != 0u) {
    count_and_load(pass, tile);
  } else {
    load_live_tile(pass, piece.begin, tile);
    FOR_EACH_OWNED(k) {
      uint row = owned_digit(k) * table_columns, before_segment = load_word(table, row + piece.first_sibling);
      in_earlier_pieces[k] = load_word(table, row + workgroup_index()) - before_segment;
      digit_words[owned_digit(k)] = load_word(table, row + piece.end_sibling) - before_segment;
    }
    barrier();
  }
  counts_to_starts(starts);
  FOR_EACH_OWNED(k) starts[k] += in_earlier_pieces[k];
  scatter_chunk(pass, piece.begin, tile, starts);
}
