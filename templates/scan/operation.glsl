// A prefix sum over the whole device, of a number for each element. OPERATION names the file that says
// what those numbers are, and what becomes of their sums. It includes this one, and then defines:
//
//   struct Tile
//   uint load_tile(index, end, out tile)          returns the sum of the invocation's own numbers
//   void prepare_stores(index, inout tile)        starts the loads that only store_tile() needs
//   void store_tile(index, end, tile, before)     `before` is the sum before the subgroup's slab
//   void store_end(total, end)                    by one invocation of the dispatch
//
// `end` is the live count. A tile is a slab for each subgroup, and begins before `end`.
//
//   ROWS                                  elements for each invocation
//   OPERATION_ADDRESSES, OPERATION_WORDS  the rest of the push block
#include "block/scan.glsl"
#include "lib/source.glsl"

layout(push_constant) uniform Push {
  OPERATION_ADDRESSES
  Address count_address;
  Address table;  // In scratch.
  Address total_out;
  Address grid_out;
  uint count;
  uint count_on_device;
  uint workgroups;
  uint has_table;
  uint has_total;
  uint grid_items;  // For each workgroup of the caller's grid; 0 if there is none.
  uint grid_limit;
  OPERATION_WORDS
};

const uint TILE_ELEMENTS = INVOCATIONS * ROWS;

uint live_elements() { return read_count(count_on_device != 0u, count_address, 0u, count); }
uint slab_start(uint tile_index) { return tile_index * TILE_ELEMENTS + subgroup() * (LANES * ROWS); }
uint slab_end(uint tile_index) { return slab_start(tile_index) + LANES * ROWS; }

// Every invocation must reach these, and a barrier must lie between two calls.
uint sum_before_slab(uint own, out uint total) { return shuffle(workgroup_exclusive_add(own, total), 0u); }
uint workgroup_sum(uint own) {
  uint total;
  workgroup_exclusive_add(own, total);
  return total;
}

// Unlike CEIL_DIV, this does not wrap.
uint parts_for(uint items, uint part) { return items / part + uint(items % part != 0u); }

void store_total(uint total) {
  if (has_total != 0u) store(total_out, 0u, total);
  if (grid_items == 0u) return;
  // Every device allows MAX_GRID_AXIS rows.
  uint wanted = parts_for(total, grid_items), rows = clamp(parts_for(wanted, grid_limit), 1u, MAX_GRID_AXIS);
  store(grid_out, 0u, min(parts_for(wanted, rows), grid_limit));
  store(grid_out, 1u, rows);
  store(grid_out, 2u, 1u);
}
