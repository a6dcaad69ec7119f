// The sample sort's finish. In: a bucket for each workgroup, as a piece in each tile. Out: the bucket
// sorted, in the caller's arrays. It begins there after all that lies before its pieces in their tiles.
//
// The sure path: a bucket too large for the workgroup is sorted where it lies, by a bubble sort of chunks
// that are half as large. A step sorts two neighbours together, so it is stable. A sweep of steps carries
// the largest elements to its end, and stores them in the output.
#define COHERENT_MEMORY
#include "block/tile_sort.glsl"
#include "sort/sample/buckets.glsl"

const uint CHUNK = TILE_ELEMENTS / 2u;

// This invocation's, in the tile of its own number.
struct Piece {
  uint place;  // In the bucket.
  uint size;
  uint index;  // In the spare arrays.
};

shared uint bucket_start;

// Finds where in the spare arrays the bucket's elements from `first` on lie. Within a piece, that is the
// place plus a constant; the pieces mark where it changes, and a scan sums it. A barrier must come before,
// and it ends with one.
void locate(const Piece piece, uint first, uint elements, out uint indices[ROWS]) {
  FOR_EACH_HELD_ROW(r, elements) tile_words[tile_place(r)] = 0u;
  barrier();
  uint begin = max(piece.place, first) - first, end = max(piece.place + piece.size, first) - first;
  uint offset = piece.index - piece.place + first, own = invocation() * ROWS;
  if (begin < end && begin < elements) atomicAdd(tile_words[begin], offset);
  if (begin < end && end < elements) atomicAdd(tile_words[end], -offset);
  barrier();
  SCAN_COUNTERS(FOR_EACH_HELD_ROW(r, elements), tile_words[own + r], tile_words[own + r] = before + counted + own + r)
  barrier();
  CLEAR_ROWS(indices);
  FOR_EACH_HELD_ROW(r, elements) indices[r] = tile_words[min(tile_place(r), elements - 1u)];
  barrier();
}

void main() {
  uint live = own_count(), bucket = workgroup_index();
  if (bucket >= bucket_count(live)) return;
  // The next sort with this scratch takes another sample.
  if (bucket == 0u && invocation() == 0u) atomic_add(seed, 0u, 1u);

  uint tile_first = invocation() * tile_length(live), noted = 0u, size;
  if (tile_first < live) noted = load_word(pieces, invocation() * most_buckets + bucket);
  if (invocation() == 0u) bucket_start = 0u;
  Piece piece = Piece(workgroup_exclusive_add(noted >> 16, size), noted >> 16, tile_first + (noted & 0xFFFFu));
  atomicAdd(bucket_start, noted & 0xFFFFu);

  // A bucket that fits takes one sweep of one step.
  [[dont_unroll]] for (uint first = 0u, end = size; first < end;) {
    uint elements = min(end - first, size <= TILE_ELEMENTS ? TILE_ELEMENTS : 2u * CHUNK), indices[ROWS];
    locate(piece, first, elements, indices);
    Tile tile;
    clear_tile(tile);
    FOR_EACH_HELD_ROW(r, elements) load_spare(indices[r], tile.key[r], tile.value[r]);
    sort_tile(tile, elements, request);
    bool ends_sweep = first + elements == end;
    if (ends_sweep) {
      store_tile(advance(caller_sink(request, keys, values), bucket_start + first), tile, elements, key_order(request));
      if (first == 0u) break;
    }
    memory_barrier();
    locate(piece, first, elements, indices);
    FOR_EACH_HELD_ROW(r, elements) if (tile_place(r) < elements) store_spare(indices[r], tile.key[r], tile.value[r]);
    memory_barrier();
    first += CHUNK;
    if (ends_sweep) {
      end = first;
      first = 0u;
    }
  }
}
