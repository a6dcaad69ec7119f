// In: elements in the order of the digits before this pass's. Out: the same, stably sorted by this
// pass's digit, in one read.
//
// A tile's run of a digit goes after that digit's runs in all earlier tiles. Each tile announces the
// lengths of its runs, adds up those of the tiles before it until it meets a finished sum, and then
// announces its own sum. Tiles are handed out by ticket, so all earlier ones have an owner; but
// Vulkan does not promise that the owner runs. So the wait is bounded, and the waiter then counts
// the missing tile itself, from this pass's input, which nothing writes.
//
//   WINDOW     tiles that one poll reads
//   PATIENCE   polls in vain that a tile puts up with
//   MAX_POLLS  the same, over all tiles of one workgroup
//   MAX_TURNS  tiles that one workgroup takes
//   HOLD_BACK  for tests: what every tile whose number is a multiple of this announces goes unheard
#include "sort/radix/scatter_tiles.glsl"

// A look-back word is a state above 30 bits of count. States advance by two in each pass, so the
// sums that one pass leaves are SILENT to the next, and the words are cleared only once.
const uint SILENT = 0u, LENGTH = 1u, SUM = 2u;
const uint COUNT_MASK = (1u << 30) - 1u;

void announce(uint tile, uint k, uint state, uint counted) {
  atomic_store(table, tile * RADIX + owned_digit(k), state + 2u * passes_before << 30 | counted & COUNT_MASK);
}

uint state_of(uint tile, uint word) {
  if (HOLD_BACK != 0u && tile % max(HOLD_BACK, 1u) == 0u) return SILENT;
  return (word >> 30) - 2u * passes_before & 3u;
}

const uint TICKET_HOLDER = INVOCATIONS - 1u;

shared uint shared_ticket;
shared uint most_unsummed;  // The last missing tile, plus one.

uint ticket;
uint turns_left;
int polls_left;
uint digit_start[OWNED];
uint unsummed[OWNED];  // The tiles from here up to our own are in `sum`.
uint sum[OWNED];

void draw_ticket() {
  if (invocation() == TICKET_HOLDER) ticket = atomic_add(summary, SUMMARY_TICKETS + pass, 1u);
}

uint tile_count() { return CEIL_DIV(live, TILE_ELEMENTS); }

// The next ticket is drawn early, so that it has arrived when it is wanted.
void begin_tile() {
  ticket = NO_TILE;
  if (--turns_left > 0u) draw_ticket();
}

void announce_runs(uint tile) {
  FOR_EACH_OWNED(k) announce(tile, k, LENGTH, run_length[k]);
  if (invocation() == TICKET_HOLDER) shared_ticket = ticket;
}

uint tile_after(uint tile) { return shared_ticket < tile_count() ? shared_ticket : NO_TILE; }

// Adds what the nearest unsummed tiles have announced, and says whether there was anything.
bool poll(uint k) {
  uint words[WINDOW], nearest = unsummed[k];
  // The word that is used first is loaded last, so that no compiler waits between the loads.
  [[unroll]] for (uint w = 0u; w < WINDOW; ++w) {
    uint back = WINDOW - w;
    words[back - 1u] = atomic_load(table, (max(nearest, back) - back) * RADIX + owned_digit(k));
  }
  bool open = true;
  [[unroll]] for (uint w = 0u; w < WINDOW; ++w) {
    uint state = state_of(unsummed[k] - 1u, words[w]);
    open = all(bvec3(open, unsummed[k] > 0u, state != SILENT));
    sum[k] += mix(0u, words[w] & COUNT_MASK, open);
    unsummed[k] = mix(unsummed[k], mix(unsummed[k] - 1u, 0u, state == SUM), open);
  }
  return unsummed[k] != nearest;
}

// Only the last tile is short, and none looks back at that. The counts borrow rank_to_index, which
// the next round fills again.
void count_missing_tile(uint missing) {
  FOR_EACH_OWNED(k) rank_to_index[owned_digit(k)] = 0u;
  barrier();
  if (invocation() == 0u) most_unsummed = 0u;
  [[dont_unroll]] for (uint r = 0u; r < ROWS; ++r) {
    atomicAdd(rank_to_index[load_digit(missing * TILE_ELEMENTS + tile_place(r))], 1u);
  }
  barrier();
  FOR_EACH_OWNED(k) {
    if (unsummed[k] == missing + 1u) {
      sum[k] += rank_to_index[owned_digit(k)];
      unsummed[k] = missing;
    }
  }
}

void place_runs(uint tile) {
  [[unroll]] for (uint k = 0u; k < OWNED; ++k) {
    unsummed[k] = owns(k) ? tile : 0u;
    sum[k] = 0u;
  }
  int patience = min(int(PATIENCE), polls_left);
  polls_left -= patience;
  while (true) {
    bool polling = true;
    while (polling) {
      bool moved = false, finished = true;
      [[unroll]] for (uint k = 0u; k < OWNED; ++k) {
        if (unsummed[k] > 0u) moved = poll(k) || moved;
        finished = finished && unsummed[k] == 0u;
      }
      polling = !finished && (moved || --patience > 0);
    }
    FOR_EACH_OWNED(k) {
      if (unsummed[k] == 0u) {
        announce(tile, k, SUM, sum[k] + run_length[k]);
        rank_to_index[owned_digit(k)] = digit_start[k] + sum[k] - run_rank[k];
      } else {
        atomicMax(most_unsummed, unsummed[k]);
      }
    }
    barrier();
    uint most = most_unsummed;
    if (most == 0u) break;
    count_missing_tile(most - 1u);
  }
  polls_left += max(patience, 0);
}

void main() {
  draw_ticket();
  FOR_EACH_OWNED(k) digit_start[k] = counted_below(owned_digit(k));
  if (!begin_pass()) return;
  FOR_EACH_OWNED(k) digit_start[k] = first_index_of(owned_digit(k), digit_start[k]);
  if (invocation() == TICKET_HOLDER) {
    shared_ticket = ticket;
    most_unsummed = 0u;
  }
  barrier();
  // Where there is a workgroup for each tile, an early one must not take a second.
  turns_left = tile_count() <= chunks ? 1u : MAX_TURNS;
  polls_left = int(MAX_POLLS);
  scatter_tiles(tile_after(0u));
}
