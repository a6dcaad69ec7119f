// A pass of Onesweep. In: elements in the order of the digits before this pass's. Out: the same, stably
// sorted by this pass's digit, in one read.
//
// A tile's run of a digit goes after all smaller digits, which the histogram has counted, and after that
// digit's runs in all earlier tiles, which decoupled look-back sums with a column for each digit.
//
//   MAX_POLLS  polls in vain that one workgroup puts up with, over all its tiles
//   MAX_TURNS  tiles that one workgroup takes
#define COLUMNS (1u << DIGIT_BITS)
#include "block/look_back.glsl"
#include "block/scatter.glsl"
#include "sort/radix/pass.glsl"

const uint TICKET_HOLDER = INVOCATIONS - 1u;

shared uint shared_ticket;

uint draw_ticket() {
  uint ticket = NO_TILE;
  if (invocation() == TICKET_HOLDER) ticket = atomic_add(summary, SUMMARY_TICKETS + pass_index, 1u);
  return ticket;
}

// A barrier must follow.
void share_ticket(uint ticket) {
  if (invocation() == TICKET_HOLDER) shared_ticket = ticket;
}

// Places the tile's runs, and ends with a barrier. Only the last tile is short, and none looks back at that.
void place_runs(const Pass pass, const LookBack earlier, uint tile_index, Ranking ranking, uint digit_start[OWNED],
                inout int polls_left) {
  Search search = begin_search(tile_index, polls_left);
  polls_left -= search.patience;
  while (true) {
    poll(earlier, tile_index, ranking.run_length, search);
    FOR_EACH_COLUMN(k) if (is_summed(search, k)) place_run(k, ranking.run_rank[k], digit_start[k] + search.sum[k]);
    uint missing = missing_tile(search), counts[OWNED];
    if (missing == NO_TILE) break;
    count_digits_slowly(pass, missing * TILE_ELEMENTS);
    FOR_EACH_OWNED(k) counts[k] = digit_words[owned_digit(k)];
    add_missing_tile(missing, counts, search);
  }
  polls_left += max(search.patience, 0);
}

void main() {
  uint live = own_count();
  if (live == 0u) return;
  // These loads go out together with the summary's.
  uint ticket = draw_ticket(), digit_start[OWNED];
  FOR_EACH_OWNED(k) digit_start[k] = counted_below(summary, pass_index, owned_digit(k));
  Survey survey = load_survey(summary);
  Pass pass;
  if (!begin_pass(survey, live, pass)) return;
  Wrap wrap = wrap_of(request, survey, pass_index);
  FOR_EACH_OWNED(k) digit_start[k] = first_index_of(summary, pass_index, wrap, owned_digit(k), digit_start[k], live);
  LookBack earlier = LookBack(table, passes_before(survey));
  begin_look_back();
  share_ticket(ticket);
  barrier();

  // Where there is a workgroup for each tile, an early one must not take a second.
  uint tiles = CEIL_DIV(pass.end, TILE_ELEMENTS), turns_left = tiles <= workgroups ? 1u : MAX_TURNS;
  int polls_left = int(MAX_POLLS);
  bool prefetched = false, repairing = false, by_ballots = false;
  Tile tile;
  for (uint tile_index = shared_ticket; tile_index < tiles;) {
    if (!prefetched) load_pass_tile(pass, tile_index * TILE_ELEMENTS, tile);
    if (NARROW_KEYS != 0 && prefetched) unpack_whole_keys(pass.from, tile);
    // The next ticket is drawn early, so that it has arrived when it is wanted.
    if (!repairing) ticket = --turns_left > 0u ? draw_ticket() : NO_TILE;
    Ranking ranking;
    Reordered reordered;
    rank_elements(pass, tile_index * TILE_ELEMENTS, by_ballots, tile, ranking);
    if (!repairing) {
      announce_counts(earlier, tile_index, ranking.run_length);
      share_ticket(ticket);
    }
    reorder_tile(pass, tile, ranking, reordered);

    // Loads in flight slow the look-back, so only those that are wanted first go before it.
    uint next = shared_ticket;
    prefetched = PREFETCH != 0 && next < pass.end / TILE_ELEMENTS;
    if (prefetched) load_half_tile(pass, next * TILE_ELEMENTS, false, tile);
    if (repairing) {
      barrier();
    } else {
      place_runs(pass, earlier, tile_index, ranking, digit_start, polls_left);
    }
    if (prefetched) load_half_tile(pass, next * TILE_ELEMENTS, true, tile);
    store_runs(pass, ranking, by_ballots, reordered);
    barrier();
    repairing = must_repair(by_ballots);
    by_ballots = by_ballots || repairing;
    prefetched = prefetched && !repairing;
    if (!repairing) tile_index = next;
  }
}
