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
  uint row = workgroup_index() * table_columns, before = 0u;
  for (uint first = 0u; first <= live_pieces; first += INVOCATIONS) {
    uint piece = first + invocation(), total;
    uint counted = piece < live_pieces ? load_word(table, row + piece) : 0u;
    uint sum = before + workgroup_exclusive_add(counted, total);
    if (piece <= live_pieces) store(table, row + piece, sum);
    before += total;
  }
}
