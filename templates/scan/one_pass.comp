// In: the operation's input, which nothing writes, and a table of zeros. Out: the operation's outputs, in
// one read. Decoupled look-back gives each tile the sum of those before it.
//
// A workgroup sums and announces its next tile before it looks back for the one that it holds. By then the
// earlier tiles have been announced too, so it seldom waits.
//
//   TICKET_WORDS  of the table, before the look-back's
//   MAX_POLLS     polls in vain that one workgroup puts up with, over all its tiles
//   MAX_TURNS     tiles that one workgroup takes
#define COLUMNS 2u
#include "block/look_back.glsl"
#include OPERATION

shared uint shared_ticket;

uint draw_ticket() {
  uint ticket = NO_TILE;
  if (invocation() == 0u) ticket = atomic_add(table, 0u, 1u);
  return ticket;
}

// A barrier must lie between two calls.
uint share_ticket(uint ticket) {
  if (invocation() == 0u) shared_ticket = ticket;
  barrier();
  return shared_ticket;
}

struct Summed {
  uint index;
  uint sum;
  uint before_slab;
  Tile tile;
};

LookBack earlier_tiles() { return LookBack(advance(table, TICKET_WORDS), 0u); }

void sum_tile(uint end, inout Summed summed) {
  summed.before_slab = sum_before_slab(load_tile(summed.index, end, summed.tile), summed.sum);
  announce_halves(earlier_tiles(), summed.index, COUNT, summed.sum);
}

uint sum_before(uint index, uint tile_sum, uint end, inout int polls_left) {
  int patience = min(int(PATIENCE), polls_left);
  polls_left -= patience;
  uint sum = 0u;
  for (uint unsummed = index; unsummed > 0u;) {
    bool moved = poll_together(earlier_tiles(), unsummed, sum);
    if (!moved && --patience <= 0) {
      Tile missing;
      sum += workgroup_sum(load_tile(--unsummed, end, missing));
    }
  }
  polls_left += max(patience, 0);
  announce_halves(earlier_tiles(), index, SUM, sum + tile_sum);
  return sum;
}

void main() {
  uint ticket = draw_ticket(), end = live_elements(), tiles = CEIL_DIV(end, TILE_ELEMENTS);
  if (ticket == 0u && end == 0u) store_end(0u, 0u);
  // Where there is a workgroup for each tile, an early one must not take a second.
  uint turns_left = tiles <= workgroups ? 1u : MAX_TURNS;
  int polls_left = int(MAX_POLLS);
  Summed held, next;
  next.index = NO_TILE;
  do {
    held = next;
    if (held.index < tiles) prepare_stores(held.index, held.tile);
    next.index = share_ticket(ticket);
    if (next.index < tiles) sum_tile(end, next);
    bool goes_on = next.index < tiles && --turns_left > 0u;
    uint before = held.index < tiles ? sum_before(held.index, held.sum, end, polls_left) : 0u;
    ticket = goes_on ? draw_ticket() : NO_TILE;
    if (held.index < tiles) {
      store_tile(held.index, end, held.tile, before + held.before_slab);
      if (held.index + 1u == tiles && invocation() == 0u) store_end(before + held.sum, end);
    }
  } while (next.index < tiles);
}
