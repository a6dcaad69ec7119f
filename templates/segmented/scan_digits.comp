// In: the table of counts. Out: in each place, the sum of the counts before it in its row, up to
// the column after the last piece. A workgroup takes one digit's row.
#include "block/scan.glsl"
#include "segmented/summary.glsl"

layout(push_constant) uniform Push {
  Address summary;
  Address table;
  uint table_columns;
};

void main() {
  uint live_pieces = load_word(summary, SUMMARY_PIECES);
  Address row = advance(table, workgroup_index() * table_columns);
  uint total = scan_in_place(row, live_pieces, 0u);
  if (invocation() == 0u) store(row, live_pieces, total);
}
