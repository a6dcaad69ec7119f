// Multisequence selection. In: long segments as sorted runs. Out: each piece's cuts. They add up to its place in
// the joined run, and all that lies before them sorts before all that lies after them.
//
// A workgroup divides the runs into cells of one size, of which a run's last may be short. In a round, each run
// offers REACH cells on either side of its cut, each by the element in its middle. The smallest offers then go
// before the cuts, as many as bring their sum nearest to the piece's place. For place 16, with cells of 4, from
// cuts at 8 and 8:
//
//   offsets   2   6 | 10  14
//   run 0    11  25 | 31  48    three offers are among the smallest four, so its cut moves to 12
//   run 1    20  40 | 52  60    one is, so its cut moves to 4
//
// If no cut has moved as far as it could, none would move with a longer reach, and the cells are halved. With
// cells of 1 such cuts are exact. The first size suits runs that are drawn alike, and grows if they are not.
//
//   MOST_ROUNDS  enough for any sorted runs. Those of segments that overlap might never settle.
#include "block/element.glsl"
#include "segmented/runs.glsl"

const uint OFFERS = 2u * REACH;
const uint RUNS_AT_ONCE = min(WAYS, 4u);

// Each is a key's compared bits above a tag, which breaks ties by run and then by place.
shared Element offers[WAYS * OFFERS];
shared Value offered_values[WAYS * OFFERS];
shared uint goes_before[WAYS * OFFERS];
shared uvec2 windows[WAYS];  // Of each run: the cell of its first offer, and the run's size.
shared uint last_strained_round;

// A run, and its cut in cells of 2^cell_log2 elements.
struct Cut {
  uint size;
  uint cell_log2;
  uint cell;
};

uint offset_of_cell(uint cell, uint cell_log2, uint size) { return min(cell << cell_log2, size); }
uint cells_in(uint size, uint cell_log2) { return size + (1u << cell_log2) - 1u >> cell_log2; }

// The nearest cut to an offset.
Cut cut_near(uint offset, uint size, uint cell_log2) {
  uint cell = mix(offset + (1u << cell_log2) / 2u >> cell_log2, cells_in(size, cell_log2), offset >= size);
  return Cut(size, cell_log2, cell);
}

// Returns the offered cell's length. One outside the run has none, and offers less than any element, or more.
uint make_offer(const Source run, const Cut cut) {
  uint own = gl_LocalInvocationIndex, place = own % OFFERS, cell = cut.cell + place - REACH;
  bool within = cell < cells_in(cut.size, cut.cell_log2);
  uint begin = index_if(within, cell << cut.cell_log2), outside = mix(~0u, 0u, place < REACH);
  uint cell_length = index_if(within, min(1u << cut.cell_log2, cut.size - begin)), middle = begin + cell_length / 2u;
  Key key = load_key(run, middle);
  if (ties_by_value(request)) offered_values[own] = within ? load_or_make_value(run, middle) : Value(outside);
  KeyOrder order = key_order(request);
  Key field = within ? compared_bits(order, map_key(order, key)) : Key(outside);
  offers[own] = join(field, own + WAYS * OFFERS * mix(outside & 2u, 1u, within));
  if (place == 0u) windows[own / OFFERS] = uvec2(cell, cut.size);
  return cell_length;
}

// A run that is not there is empty.
void clear_offer() {
  uint own = gl_LocalInvocationIndex;
  offers[own] = INFINITY;
  offered_values[own] = Value(0u);
  if (own % OFFERS == 0u) windows[own / OFFERS] = uvec2(0u);
}

// The cut of a run, if just the offers that are smaller than this invocation's go before it. `by_value` is a constant.
uint cut_below(uint run, Element own, Value own_value, uint cell_log2, const bool by_value) {
  uvec2 window = windows[run];
  [[unroll]] for (uint i = 0u; i < OFFERS; ++i) {
    Element rival = offers[run * OFFERS + i];
    Value rival_value = by_value ? offered_values[run * OFFERS + i] : own_value;
    bool values_decide = all(bvec3(by_value, padded(rival).yz == padded(own).yz, rival_value != own_value));
    window.x += uint(mix(ELEMENT_LESS(rival, own), less(rival_value, own_value), values_decide));
  }
  return offset_of_cell(window.x, cell_log2, window.y);
}

// The sum of those cuts. Several runs share a turn, so that their loads overlap.
uint place_of_offer(uint runs, uint cell_log2, const bool by_value) {
  Element own = offers[gl_LocalInvocationIndex];
  Value own_value = by_value ? offered_values[gl_LocalInvocationIndex] : Value(0u);
  uint sum = 0u;
  for (uint first = 0u; first < runs; first += RUNS_AT_ONCE) {
    [[unroll]] for (uint i = 0u; i < RUNS_AT_ONCE; ++i) sum += cut_below(first + i, own, own_value, cell_log2, by_value);
  }
  return sum;
}

void main() {
  Piece piece;
  if (!find_piece(piece)) return;
  Runs runs = runs_of(piece);
  if (piece.begin == runs.begin) return;
  uint own = gl_LocalInvocationIndex, place = own % OFFERS, wanted = piece.begin - runs.begin;
  bool has_run = own / OFFERS < runs.count;
  uint run = index_if(has_run, own / OFFERS), size = run_size(runs, run), earlier = wanted / piece.spacing;
  Source from = advance(source_of(piece.segment), run_begin(runs, run));
  uint share = size / runs.pieces * earlier + size % runs.pieces * earlier / runs.pieces;
  Cut cut = cut_near(share, size, bit_width(runs.spacing) / 2u);
  if (own == 0u) last_strained_round = 0u;
  if (!has_run && own < WAYS * OFFERS) clear_offer();

  bool growing = true, settled = false;
  [[dont_unroll]] for (uint round = 1u; round <= MOST_ROUNDS && !settled; ++round) {
    uint cell_length = 0u;
    if (has_run) cell_length = make_offer(from, cut);
    barrier();
    if (has_run) {
      uint begin = ties_by_value(request) ? place_of_offer(runs.count, cut.cell_log2, true)
                                          : place_of_offer(runs.count, cut.cell_log2, false);
      bool before = mix(begin + cell_length / 2u < wanted, place < REACH, cell_length == 0u);
      goes_before[own] = uint(before);
      if (place == mix(0u, OFFERS - 1u, before)) atomicMax(last_strained_round, round);
    }
    barrier();
    [[unroll]] for (uint i = 0u; i < OFFERS; ++i) cut.cell += goes_before[run * OFFERS + i];
    uint offset = offset_of_cell(cut.cell - REACH, cut.cell_log2, size);
    bool strained = last_strained_round == round;
    growing = all(bvec3(growing, strained, cut.cell_log2 < 28u));
    settled = all(bvec2(!strained, cut.cell_log2 == 0u));
    cut = cut_near(offset, size, cut.cell_log2 + 2u * uint(growing) - uint(all(bvec2(!strained, !settled))));
  }
  if (has_run && place == 0u) store(cuts, piece.slot * WAYS + run, cut.cell);
}
