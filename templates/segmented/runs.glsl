// A merge joins each WAYS neighbouring runs of a segment into one. The runs of the first merge are the sorted
// pieces. The joined run has its pieces in the same places, and each is made of a part of every run.
//
// A piece's cuts, one for each run, are where its parts begin. Those of the next piece are where they end.
#define KERNEL_MEMBERS \
  PIECE_MEMBERS        \
  uint merges_done;    \
  Address cuts;
#include "segmented/pieces.glsl"

const uint WAYS = 1u << WAYS_LOG2;

// Those that a piece is made from.
struct Runs {
  uint begin, end;  // Offsets in the segment.
  uint count;
  uint spacing;
  uint pieces;  // In all.
};

Runs runs_of(const Piece piece) {
  uint run_pieces = 1u << merges_done * WAYS_LOG2;
  uint first = piece.number & ~(WAYS * run_pieces - 1u);
  uint joined = min(piece.siblings - first, WAYS * run_pieces);
  return Runs(first * piece.spacing, min((first + joined) * piece.spacing, piece.segment.size),
              CEIL_DIV(joined, run_pieces), run_pieces * piece.spacing, joined);
}

uint run_begin(const Runs runs, uint run) { return runs.begin + run * runs.spacing; }
uint run_size(const Runs runs, uint run) { return min(runs.spacing, runs.end - run_begin(runs, run)); }
