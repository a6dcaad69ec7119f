// In: the operation's input, which nothing writes, and a table of zeros. Out: the operation's outputs, in
// one read. Decoupled look-back gives each tile the sum of those before it.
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

uint sum_before(uint index, uint tile_sum, uint end, inout int polls_left) {
  LookBack earlier = LookBack(advance(table, TICKET_WORDS), 0u);
  announce_halves(earlier, index, COUNT, tile_sum);
  int patience = min(int(PATIENCE), polls_left);
  polls_left -= patience;
  uint sum = 0u;
  for (uint unsummed = index; unsummed > 0u;) {
    bool moved = poll_together(earlier, unsummed, sum);
    if (!moved && --patience <= 0) {
      Tile missing;
      sum += workgroup_sum(load_tile(--unsummed, end, missing));
    }
  }
  polls_left += max(patience, 0);
  announce_halves(earlier, index, SUM, sum + tile_sum);
  return sum;
}

void main() {
  uint ticket = draw_ticket(), end = live_elements(), tiles = CEIL_DIV(end, TILE_ELEMENTS);
  if (ticket == 0u && end == 0u) store_end(0u, 0u);
  // Where there is a workgroup for each tile, an early one must not take a second.
  uint turns_left = tiles <= workgroups ? 1u : MAX_TURNS;
  int polls_left = int(MAX_POLLS);
  for (uint index = share_ticket(ticket); index < tiles; index = share_ticket(ticket)) {
    Tile tile;
    uint tile_sum, own = load_tile(index, end, tile);
    prepare_stores(index, tile);
    uint before_slab = sum_before_slab(own, tile_sum);
    uint before = sum_before(index, tile_sum, end, polls_left);
    // Drawn any sooner, a ticket would make later tiles wait for this look-back.
    ticket = --turns_left > 0u ? draw_ticket() : NO_TILE;
    store_tile(index, end, tile, before + before_slab);
    if (index + 1u == tiles && invocation() == 0u) store_end(before + tile_sum, end);
  }
}
