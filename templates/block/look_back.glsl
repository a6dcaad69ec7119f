// Decoupled look-back, with a bounded wait. Each tile has a count in each of COLUMNS columns, and wants
// the sums of those over all earlier tiles. It announces its counts, adds up those of the tiles before
// it until it meets a finished sum, and then announces its own sums.
//
// Tiles must be handed out by ticket, so that all earlier ones have an owner. But Vulkan does not
// promise that the owner runs. So a tile that has waited too long counts the missing one itself:
//
//   announce_counts(...);
//   Search search = begin_search(...);
//   while (true) {
//     poll(...);  // A column that is_summed() now has its sum.
//     uint missing = missing_tile(search);
//     if (missing == NO_TILE) break;
//     add_missing_tile(...);  // With counts from that tile's input, which nothing may write.
//   }
//
// That gives each column an invocation. For a single sum there is a form at the end, which gives each tile one.
//
//   COLUMNS    column k * INVOCATIONS + i is number k of invocation i
//   WINDOW     tiles that one poll reads
//   PATIENCE   polls in vain that a tile puts up with
//   HOLD_BACK  for tests: what every tile whose number is a multiple of this announces goes unheard
#include "lib/memory.glsl"
#include "lib/subgroup.glsl"

const uint NO_TILE = ~0u;
const uint OWN_COLUMNS = CEIL_DIV(COLUMNS, INVOCATIONS);
uint own_column(uint k) { return k * INVOCATIONS + invocation(); }
bool has_column(uint k) { return (k + 1u) * INVOCATIONS <= COLUMNS || own_column(k) < COLUMNS; }
#define FOR_EACH_COLUMN(k) [[unroll]] for (uint k = 0u; k < OWN_COLUMNS; ++k)

// A word for each tile and column, which is a state above 30 bits of count. They begin as zeros. States
// advance by two with each `use`, so the sums that one leaves are SILENT to the next.
struct LookBack {
  Address words;
  uint use;
};
const uint SILENT = 0u, COUNT = 1u, SUM = 2u;
const uint COUNT_MASK = (1u << 30) - 1u;

struct Search {
  uint unsummed[OWN_COLUMNS];  // The tiles from here up to our own are in `sum`.
  uint sum[OWN_COLUMNS];
  int patience;
};

shared uint most_unsummed;  // The last missing tile, plus one.

// Once, before a barrier.
void begin_look_back() {
  if (invocation() == 0u) most_unsummed = 0u;
}

void announce(const LookBack table, uint tile, uint k, uint state, uint counted) {
  atomic_store(table.words, tile * COLUMNS + own_column(k), state + 2u * table.use << 30 | counted & COUNT_MASK);
}

void announce_counts(const LookBack table, uint tile, uint counts[OWN_COLUMNS]) {
  FOR_EACH_COLUMN(k) if (has_column(k)) announce(table, tile, k, COUNT, counts[k]);
}

// `polls_left` bounds the polls in vain over all the tiles of a workgroup.
Search begin_search(uint tile, int polls_left) {
  Search search;
  FOR_EACH_COLUMN(k) {
    search.unsummed[k] = has_column(k) ? tile : 0u;
    search.sum[k] = 0u;
  }
  search.patience = min(int(PATIENCE), polls_left);
  return search;
}

uint state_of(const LookBack table, uint tile, uint word) {
  if (HOLD_BACK != 0u && tile % max(HOLD_BACK, 1u) == 0u) return SILENT;
  return (word >> 30) - 2u * table.use & 3u;
}

// Adds what the nearest unsummed tiles have announced, and says whether there was anything.
bool poll_column(const LookBack table, uint k, inout uint unsummed, inout uint sum) {
  uint words[WINDOW], nearest = unsummed;
  // The word that is used first is loaded last, so that no compiler waits between the loads.
  [[unroll]] for (uint w = 0u; w < WINDOW; ++w) {
    uint back = WINDOW - w;
    words[back - 1u] = atomic_load(table.words, (max(nearest, back) - back) * COLUMNS + own_column(k));
  }
  bool open = true;
  [[unroll]] for (uint w = 0u; w < WINDOW; ++w) {
    uint state = state_of(table, unsummed - 1u, words[w]);
    open = all(bvec3(open, unsummed > 0u, state != SILENT));
    sum += mix(0u, words[w] & COUNT_MASK, open);
    unsummed = mix(unsummed, mix(unsummed - 1u, 0u, state == SUM), open);
  }
  return unsummed != nearest;
}

#define is_summed(search, k) (has_column(k) && (search).unsummed[k] == 0u)

// Polls until every column is summed, or the patience runs out, and announces the sums that it has.
void poll(const LookBack table, uint tile, uint counts[OWN_COLUMNS], inout Search search) {
  for (bool polling = true; polling;) {
    bool moved = false, finished = true;
    FOR_EACH_COLUMN(k) {
      if (search.unsummed[k] > 0u) moved = poll_column(table, k, search.unsummed[k], search.sum[k]) || moved;
      finished = finished && search.unsummed[k] == 0u;
    }
    polling = !finished && (moved || --search.patience > 0);
  }
  FOR_EACH_COLUMN(k) if (is_summed(search, k)) announce(table, tile, k, SUM, search.sum[k] + counts[k]);
}

// The last tile that any column waits for. Every invocation must reach this, which holds a barrier.
uint missing_tile(Search search) {
  FOR_EACH_COLUMN(k) if (search.unsummed[k] > 0u) atomicMax(most_unsummed, search.unsummed[k]);
  barrier();
  return most_unsummed - 1u;
}

// A barrier must have come since missing_tile(). It ends with one.
void add_missing_tile(uint missing, uint counts[OWN_COLUMNS], inout Search search) {
  begin_look_back();
  FOR_EACH_COLUMN(k) {
    if (search.unsummed[k] == missing + 1u) {
      search.sum[k] += counts[k];
      search.unsummed[k] = missing;
    }
  }
  barrier();
}

// A single sum, which wraps at 32 bits. Its halves are two COLUMNS, and count only if their states agree.
// Tiles of one column end far sooner than a poll, so an invocation alone would fall ever further behind:
// here each of WINDOW invocations reads one tile. Every invocation must reach each call.
//
//   announce_halves(..., COUNT, ...);
//   while (unsummed > 0u) if (!poll_together(...) && out of patience) add tile --unsummed from its input;
//   announce_halves(..., SUM, ...);
void announce_halves(const LookBack table, uint tile, uint state, uint counted) {
  if (has_column(0u)) announce(table, tile, 0u, state, invocation() == 0u ? counted & 0xFFFFu : counted >> 16);
}

const uint POLLING_SUBGROUPS = CEIL_DIV(WINDOW, LANES);
const uint ALL_TILES = 1u << 30;

// What each subgroup can add without a gap: a sum, and the tiles that it covers.
shared uvec2 polled[POLLING_SUBGROUPS];

// As poll_column(). It holds barriers.
bool poll_together(const LookBack table, inout uint unsummed, inout uint sum) {
  uint state = SILENT, counted = 0u;
  if (invocation() < min(unsummed, WINDOW)) {
    uint tile = unsummed - 1u - invocation();
    uint low = atomic_load(table.words, 2u * tile), high = atomic_load(table.words, 2u * tile + 1u);
    state = mix(SILENT, state_of(table, tile, low), low >> 30 == high >> 30);
    counted = low & 0xFFFFu | high << 16;
  }
  bool open = all(bvec2(state != SILENT, (ballot(state != COUNT) & lanes_below()) == uvec2(0u)));
  uvec2 through = uvec2(subgroup_inclusive_add(mix(0u, counted, open)),
                        subgroup_inclusive_add(mix(0u, mix(1u, ALL_TILES, state == SUM), open)));
  barrier();
  if (lane() == LANES - 1u && subgroup() < POLLING_SUBGROUPS) polled[subgroup()] = through;
  barrier();
  uint covered = 0u;
  [[unroll]] for (uint s = 0u; s < POLLING_SUBGROUPS; ++s) {
    uvec2 added = mix(uvec2(0u), polled[s], bvec2(covered == s * LANES));
    sum += added.x;
    covered += added.y;
  }
  unsummed -= min(unsummed, covered);
  return covered > 0u;
}
