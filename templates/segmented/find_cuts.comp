// Multisequence selection. In: long segments as sorted runs. Out: each piece's cuts. They add up to its place in
// the joined run, and all that lies before them sorts before all that lies after them.
//
// A workgroup begins with cuts that have the right sum, and keeps that sum. In a round, each run offers REACH
// steps on either side of its cut, each by the element in its middle. The smaller half of all offers then goes
// before the cuts. With steps of 4, from cuts at 8 and 8:
//
//   offsets   2   6 | 10  14
//   run 0    11  25 | 31  48    three offers are among the smallest four, so its cut moves to 12
//   run 1    20  40 | 52  60    one is, so its cut moves to 4
//
// If no cut has moved as far as it could, none would move with a longer reach, and the step is halved. With
// steps of 1 such cuts are exact. The first step suits runs that are drawn alike, and grows if they are not.
//
//   MOST_ROUNDS  enough for any sorted runs. Those of segments that overlap might never settle.
#include "block/element.glsl"
#include "segmented/runs.glsl"

const uint OFFERS = 2u * REACH;

// Each is a key's compared bits above a tag, which breaks ties by run and then by place.
shared Element offers[WAYS * OFFERS];
shared Value offered_values[WAYS * OFFERS];
shared uint goes_before[WAYS * OFFERS];
shared uint last_strained_round;

// The last run gets its share, and the others, which are equally long, divide the rest.
uint first_cut(const Runs runs, uint run, uint sum) {
  uint others = runs.count - 1u, last_pieces = runs.pieces - (others << merges_done * WAYS_LOG2);
  uint last = clamp(sum / runs.pieces * last_pieces, sum - min(sum, others * runs.spacing), run_size(runs, others));
  uint each = (sum - last) / max(others, 1u);
  return mix(each + uint(run < sum - last - each * others), last, run == others);
}

// A step that would leave the run stays on its side: it offers less than any element, or more.
void make_offer(const Source run, uint size, uint cut, uint step) {
  uint own = gl_LocalInvocationIndex, place = own % OFFERS;
  bool before = place < REACH;
  bool within = mix((place + 1u - REACH) * step <= size - cut, (REACH - place) * step <= cut, before);
  uint offset = index_if(within, cut + (place - REACH) * step + step / 2u), outside = mix(~0u, 0u, before);
  Key key = load_key(run, offset);
  if (ties_by_value(request)) offered_values[own] = within ? load_or_make_value(run, offset) : Value(outside);
  KeyOrder order = key_order(request);
  Key field = within ? compared_bits(order, map_key(order, key)) : Key(outside);
  offers[own] = join(field, own + WAYS * OFFERS * mix(outside & 2u, 1u, within));
}

// `by_value` is a constant.
uint smaller_offers(uint runs, const bool by_value) {
  Element own = offers[gl_LocalInvocationIndex];
  Value own_value = by_value ? offered_values[gl_LocalInvocationIndex] : Value(0u);
  uint smaller = 0u;
  [[dont_unroll]] for (uint first = 0u; first < runs * OFFERS; first += OFFERS) {
    [[unroll]] for (uint i = 0u; i < OFFERS; ++i) {
      Element rival = offers[first + i];
      Value rival_value = by_value ? offered_values[first + i] : own_value;
      bool values_decide = all(bvec3(by_value, padded(rival).yz == padded(own).yz, rival_value != own_value));
      smaller += uint(mix(ELEMENT_LESS(rival, own), less(rival_value, own_value), values_decide));
    }
  }
  return smaller;
}

void main() {
  Piece piece;
  if (!find_piece(piece)) return;
  Runs runs = runs_of(piece);
  if (piece.begin == runs.begin) return;
  uint own = gl_LocalInvocationIndex, place = own % OFFERS;
  bool has_run = own / OFFERS < runs.count;
  uint run = index_if(has_run, own / OFFERS), cut = first_cut(runs, run, piece.begin - runs.begin);
  Source from = advance(source_of(piece.segment), run_begin(runs, run));
  if (own == 0u) last_strained_round = 0u;

  bool growing = true;
  uint step = 1u << bit_width(runs.spacing) / 2u;
  [[dont_unroll]] for (uint round = 1u; round <= MOST_ROUNDS && step > 0u; ++round) {
    if (has_run) make_offer(from, run_size(runs, run), cut, step);
    barrier();
    if (has_run) {
      uint smaller = ties_by_value(request) ? smaller_offers(runs.count, true) : smaller_offers(runs.count, false);
      bool before = smaller < runs.count * REACH;
      goes_before[own] = uint(before);
      if (place == mix(0u, OFFERS - 1u, before)) atomicMax(last_strained_round, round);
    }
    barrier();
    [[unroll]] for (uint i = 0u; i < OFFERS; ++i) cut += goes_before[run * OFFERS + i] * step;
    cut -= REACH * step;
    bool strained = last_strained_round == round;
    growing = all(bvec2(growing, strained));
    step = mix(mix(step / 2u, step, strained), 4u * step, growing);
  }
  if (has_run && place == 0u) store(cuts, piece.slot * WAYS + run, cut);
}
