// In: a bucket for each workgroup, as a piece in each tile. Out: the bucket sorted, in
// the caller's arrays. It begins there after all that lies before its pieces in their tiles.
//
// The sure path: a bucket too large for one block is cut into chunks of half a block, and sorted
// where it lies by a bitonic network of chunks. A comparator sorts two chunks together, and the last
// layer stores to the output. Chunks are whole rows, so each place in scratch is read and written
// by one invocation only.
#include "sort/sample/rank.glsl"

// Two chunks of a bucket, taken as one block.
struct Chunks {
  uint low;  // Where they begin in the bucket.
  uint high;
  uint keys;  // Of each.
};

// How many elements of the chunks lie before that place in the bucket.
uint items_before(Chunks chunks, uint place) {
  return min(place - min(place, chunks.low), chunks.keys) + min(place - min(place, chunks.high), chunks.keys);
}

uint place_of(Chunks chunks, uint index) { return index + (index < chunks.keys ? chunks.low : chunks.high - chunks.keys); }

shared uint keys_before;

// Finds the `origin` of each item, and the bucket's span in the output. Within a piece, an origin is
// the place in the bucket plus a constant; the pieces mark where that changes, and a scan sums it.
void locate(uint bucket, Chunks chunks, out uint start, out uint size) {
  uint tiles = CEIL_DIV(total, tile_keys);
  clear_cells(0u, RANK_ROWS, RANK_ROWS);
  if (invocation() == 0u) keys_before = 0u;
  size = 0u;
  [[dont_unroll]] for (uint done = 0u; done < tiles; done += INVOCATIONS) {
    uint tile = done + invocation(), piece = 0u, batch_keys;
    if (tile < tiles) piece = load_word(pieces, tile * max_buckets + bucket);
    if (done > 0u) barrier();
    uint place = size + workgroup_exclusive_add(span_size(piece), batch_keys);
    uint offset = tile * tile_keys + span_start(piece) - place;
    uint first = items_before(chunks, place), end = items_before(chunks, place + span_size(piece));
    if (first < end && first < RANK_KEYS) atomicAdd(cells[first], offset);
    if (first < end && end < RANK_KEYS) atomicAdd(cells[end], -offset);
    if (span_start(piece) != 0u) atomicAdd(keys_before, span_start(piece));
    size += batch_keys;
  }
  barrier();
  start = keys_before;
  set_ranked(min(items_before(chunks, size), RANK_KEYS));
  uint own = invocation() * ranked_rows;
  SCAN_COUNTERS(FOR_EACH_RANKED(r), cells[own + r], cells[own + r] = before + counted + place_of(chunks, own + r))
  barrier();
  FOR_EACH_RANKED(r) origin[r] = cells[item(r)];
  barrier();
}

// Stores the ranked block: to the output from `first` on, or else back to where it came from.
void store_block(bool to_output, uint first) {
  Key key[RANK_ROWS];
  Value value[RANK_ROWS];
  FOR_EACH_RANKED(r) {
    key[r] = Key(0u);
    value[r] = Value(0u);
    if (item(r) < ranked) {
      key[r] = load_key(input_source(), origin[r]);
      value[r] = load_value(input_source(), origin[r]);
    }
  }
  MOVE(FOR_EACH_RANKED, ranked, slot, key, KEY_WORDS)
  MOVE(FOR_EACH_RANKED, ranked, slot, value, VALUE_WORDS)
  if (to_output) {
    KeyOrder order = key_order(request);
    Sink to = advance(caller_sink(request, keys_out, values_out), first + invocation());
    FOR_EACH_RANKED(r) {
      if (item(r) < ranked) {
        store_key(to, r * INVOCATIONS, unmap_key(order, key[r]));
        store_value(to, r * INVOCATIONS, value[r]);
      }
    }
    return;
  }
  FOR_EACH_RANKED(r) {
    if (item(r) < ranked) {
      store_key(stored_sink(keys_in, values_in), origin[r], key[r]);
      store_value(stored_sink(keys_in, values_in), origin[r], value[r]);
    }
  }
  if (carries_positions) {
    FOR_EACH_RANKED(r) if (item(r) < ranked) word[r] = load_word(positions, origin[r]);
    MOVE(FOR_EACH_RANKED, ranked, slot, word, 1u)
    FOR_EACH_RANKED(r) if (item(r) < ranked) store(positions, origin[r], word[r]);
  }
}

void main() {
  begin_kernel(true);
  // The next sort with this scratch takes another sample.
  if (workgroup_index() == 0u && invocation() == 0u) atomic_add(seed, 0u, 1u);
  uint bucket = workgroup_index();
  if (bucket >= buckets) return;

  // A bucket that fits is a network of one comparator. A layer merges runs of `span` chunks, and
  // pairs chunks `gap` apart; the first layer of a span pairs them from the outside in.
  uint chunk_keys = RANK_KEYS, span = 2u, gap = 1u, low = 0u;
  [[dont_unroll]] while (true) {
    uint high = 2u * gap == span ? low ^ (span - 1u) : low + gap;
    Chunks chunks = Chunks(low * chunk_keys, high * chunk_keys, chunk_keys);
    uint start, size;
    begin_votes();
    locate(bucket, chunks, start, size);
    if (size > RANK_KEYS && chunk_keys == RANK_KEYS) {
      chunk_keys = RANK_ROWS / 2u * INVOCATIONS;
      continue;
    }
    bool is_last_layer = gap == 1u && span * chunk_keys >= size;
    if (is_last_layer || chunks.high < size) {
      rank_block(carries_positions);
      store_block(is_last_layer, start + chunks.low);
    }

    low += 1u + ((low + 1u) & gap);
    if (low * chunk_keys >= size) {
      if (is_last_layer) break;
      low = 0u;
      if (gap == 1u) span *= 2u;
      gap = gap == 1u ? span / 2u : gap / 2u;
    }
    barrier();
  }
}
