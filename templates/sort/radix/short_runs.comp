// The prefix sort's last pass. In: elements in the stable order of their prefixes. Out: each run sorted,
// in the caller's arrays; or else listed in the table, for long_runs.
//
// Tiles overlap: a workgroup takes the runs that begin in the first STRIDE places of its own. One that
// has more than LONGEST elements, or reaches the tile's end, is long.
//
// Elements not yet told apart form a group, which is at first their run. An element's word is the
// place where its group begins, above the next of its skipped bits; when those run out, its own place
// follows. Its rank is the number of smaller words in the tile, of which it need count only those
// around its group. Elements of one rank are the next round's group.
//
//   ROWS        elements in each invocation
//   STRIDE      from one tile to the next
//   LONGEST     of the short runs
//   PLACE_BITS  that a place in the tile needs
#include "sort/radix/pass.glsl"
#include "sort/radix/prefix.glsl"

const uint ORDER_BITS = 31u - PLACE_BITS;  // A word's top bit stays clear, so a difference has a sign.
const uint AT_ONCE = 8u;                   // Words that an element meets in one turn.
const uint DONE = ~0u;

shared uint words[TILE_ELEMENTS + AT_ONCE];
shared uint last_runs[SUBGROUPS];
shared uint shortfall;  // Of the sum of ranks. It is 0 unless some words are equal.

uint live;
uint first;  // Of the tile.
uint key_bits_left, value_bits_left;
Key key[ROWS];
Value value[ROWS];
uint word[ROWS];
uint rank[ROWS];  // Of its group's first element.
uint moving;      // A bit for each row whose element is this workgroup's to store.

Source spare() { return stored_source(keys_spare, values_spare); }
bool differ(Key a, Key b, Key mask) {
  KeyOrder order = key_order(request);
  return ((tied(order, a) ^ tied(order, b)) & mask) != Key(0u);
}
bool moves(uint r) { return (moving >> r & 1u) != 0u; }
bool is_live(uint r) { return int(r * LANES) < int(live - first - tile_place(0u)); }

// Also sets each word to whether the element begins a run. Places past the end all do.
void load_and_mark(Bits prefix) {
  uint own = first + tile_place(0u), before = max(own, 1u) - 1u;
  Source from_own = advance(spare(), own);
  Key earlier[ROWS];
  FOR_EACH_ROW(r) {
    key[r] = Key(0u);
    earlier[r] = ~Key(0u);
    value[r] = Value(0u);
    if (is_live(r)) {
      key[r] = load_key(from_own, r * LANES);
      earlier[r] = r == 0u ? load_key(spare(), before) : load_key(from_own, r * LANES - 1u);
      value[r] = load_value(from_own, r * LANES);
    }
  }
  FOR_EACH_ROW(r) word[r] = uint(differ(key[r], earlier[r], prefix.key)) | uint(!is_live(r));
  if (prefix.value != Value(0u)) {
    FOR_EACH_ROW(r) {
      if (is_live(r)) {
        Value changes = value[r] ^ load_value(spare(), r == 0u ? before : own + r * LANES - 1u);
        word[r] |= uint((changes & prefix.value) != Value(0u));
      }
    }
  }
  word[0] |= uint(own == 0u);
}

// The highest of the lanes, plus one; or 0.
uint end_of(uvec2 lanes) { return uint(1 + (lanes.y != 0u ? 32 + findMSB(lanes.y) : findMSB(lanes.x))); }

// A run that began before the tile has rank 0 here.
void find_runs() {
  uint last_run = 0u;  // Where it begins, plus one.
  uvec2 up_to_own = lanes_below() << 1 | uvec2(1u, uint(lane() >= 32u));
  FOR_EACH_ROW(r) {
    uvec2 heads = ballot(word[r] != 0u), near = heads & up_to_own;
    uint row = tile_place(r) - lane();
    rank[r] = mix(last_run, row + end_of(near), near != uvec2(0u));
    last_run = mix(last_run, row + end_of(heads), heads != uvec2(0u));
  }
  if (lane() == 0u) last_runs[subgroup()] = last_run;
  barrier();
  uint run_before = 0u;
  [[unroll]] for (uint s = 0u; s + 1u < SUBGROUPS; ++s) run_before = max(run_before, mix(0u, last_runs[s], s < subgroup()));
  moving = 0u;
  FOR_EACH_ROW(r) {
    uint run = max(rank[r], run_before);
    moving |= mix(0u, 1u << r, run - 1u < STRIDE && is_live(r));
    rank[r] = max(run, 1u) - 1u;
  }
}

// Puts each element's word in its slot, which lies among those of its group.
void share_words(uint slot[ROWS]) {
  uint of_key = min(key_bits_left, ORDER_BITS), of_value = min(value_bits_left, ORDER_BITS - of_key);
  uint of_place = mix(0u, PLACE_BITS, of_key + of_value + PLACE_BITS <= ORDER_BITS);
  key_bits_left -= of_key;
  value_bits_left -= of_value;
  Digit key_part = Digit(false, (key_order(request).low_bit + key_bits_left) % KEY_BITS, (1u << of_key) - 1u, 0u);
  Digit value_part = Digit(true, mix(0u, value_bits_left, of_value != 0u), (1u << of_value) - 1u, 0u);
  FOR_EACH_ROW(r) {
    uint bits = extract(key_part, tied(key_order(request), key[r]));
    if (VALUE_WORDS != 0u) bits = bits << of_value | extract(value_part, value[r]);
    word[r] = rank[r] << ORDER_BITS | bits << of_place | tile_place(r) & (1u << of_place) - 1u;
    words[slot[r]] = word[r];
  }
  if (invocation() == 0u) shortfall = 0u;
  barrier();
}

bool is_same_group(uint a, uint b) { return (a ^ b) < 1u << ORDER_BITS; }

// What does not move keeps its place. Returns a bit for each row whose element begins a long run.
uint leave_long_runs() {
  uint heads = 0u;
  FOR_EACH_ROW(r) {
    bool is_long = is_same_group(word[r], words[min(rank[r] + LONGEST, TILE_ELEMENTS - 1u)]);
    heads |= mix(0u, moving & 1u << r, is_long && rank[r] == tile_place(r));
    moving &= ~mix(0u, 1u << r, is_long);
    rank[r] = mix(tile_place(r), rank[r], moves(r));
  }
  return heads;
}

// Counts from a multiple of four, which lets a driver load four words as one. Says whether any tie.
bool count_smaller_words() {
  uint quad[ROWS];
  FOR_EACH_ROW(r) {
    quad[r] = mix(DONE, rank[r] / 4u, moves(r));
    rank[r] = mix(rank[r], quad[r] * 4u, moves(r));
  }
  [[dont_unroll]] for (uint all_quads = 0u; all_quads != DONE;) {
    all_quads = DONE;
    FOR_EACH_ROW(r) {
      if (quad[r] != DONE) {
        uint other;
        [[unroll]] for (uint i = 0u; i < AT_ONCE; ++i) {
          other = words[quad[r] * 4u + i];
          rank[r] += other - word[r] >> 31;
        }
        quad[r] = mix(DONE, quad[r] + AT_ONCE / 4u, is_same_group(other, word[r]));
      }
      all_quads &= quad[r];
    }
  }
  uint missing = 0u;
  FOR_EACH_ROW(r) missing += tile_place(r) - rank[r];
  if (missing != 0u) atomicAdd(shortfall, missing);
  barrier();
  return shortfall != 0u;
}

void regroup() {
  uint slot[ROWS];
  FOR_EACH_ROW(r) words[tile_place(r)] = 0u;
  barrier();
  FOR_EACH_ROW(r) slot[r] = rank[r] + atomicAdd(words[rank[r]], 1u);
  barrier();
  share_words(slot);
}

void list_long_run(uint begin, Bits prefix) {
  Key own_key = load_key(spare(), begin);
  Value own_value = load_value(spare(), begin);
  // The step doubles until it passes the run's end, and then halves.
  uint last = begin;
  bool growing = true;
  for (uint step = 1u; step != 0u; step = growing ? step * 2u : step / 2u) {
    uint index = min(last + step, live - 1u);
    bool inside = all(bvec3(last + step < live, !differ(load_key(spare(), index), own_key, prefix.key),
                            ((load_value(spare(), index) ^ own_value) & prefix.value) == Value(0u)));
    last += mix(0u, step, inside);
    growing = growing && inside;
  }
  store(table, atomic_add(summary, SUMMARY_LONG_RUNS, 1u), uvec2(begin, last + 1u - begin));
}

void main() {
  first = workgroup_index() * STRIDE;
  live = own_count();
  if (first >= live) return;
  uint skipped = skipped_digits(summary);
  if (skipped == 0u) return;
  Bits prefix = prefix_bits(request, skipped);
  load_and_mark(prefix);
  find_runs();

  key_bits_left = skipped_key_bits(request, skipped);
  value_bits_left = ties_by_value(request) ? min(DIGIT_BITS * skipped, value_bits(request)) : 0u;
  uint places[ROWS];
  FOR_EACH_ROW(r) places[r] = tile_place(r);
  if (invocation() < AT_ONCE) words[TILE_ELEMENTS + invocation()] = 0x7FFFFFFFu;
  share_words(places);
  uint long_heads = leave_long_runs();
  [[dont_unroll]] while (count_smaller_words()) regroup();

  Sink to = advance(caller_sink(request, keys_out, values_out), first);
  FOR_EACH_ROW(r) if (moves(r)) store_key(to, rank[r], unmap_key(key_order(request), key[r]));
  FOR_EACH_ROW(r) if (moves(r)) store_value(to, rank[r], value[r]);
  for (; long_heads != 0u; long_heads &= long_heads - 1u) list_long_run(first + tile_place(findLSB(long_heads)), prefix);
}
