// What the kernels of the partition sort share: their arguments, and the order of elements.
//
// A level splits each of its parents into buckets. The top level has one parent, the whole input.
//
// Elements are ordered by the compared bits of the mapped key, then by the value if that counts,
// then by a tie-breaker. Where ties are visible, that is the input position, which travels with the
// element. Elsewhere equal elements are identical, and their present index will do: it only spreads
// them over buckets. An argsort's values are its positions.
#include "lib/request.glsl"
#include "lib/subgroup.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  Address positions;
  Address splitters;  // Those of a parent begin at its first_unit() of bucket_keys.
  Address pieces;     // For each tile and bucket, a span of the tile.
  Address starts;     // Of each parent, and the end of the last.
  Address counters;   // The size of each parent, and then their cursors.
  Address seed;       // Any word. It moves the sample, which never shows in the result.
  uint parents;       // 0 at the top level.
  uint bucket_keys;   // The mean size to aim for,
  uint max_buckets;   // unless a parent would then have more buckets than this.
  uint oversampling;  // Samples for each bucket.
  uint tile_keys;     // For the finish, which then serves splits of any shape.
};

const uint KEY_WORDS = KEY_BITS / 32u;
const uint CURSOR_SPACING = 8u;  // Atomics on neighbouring words would wait for each other.

uint total;          // The live count.
bool reads_scratch;  // keys_in holds mapped keys, and not the caller's.
KeyOrder input_order;
Key compared_bits;
bool compares_values;
bool carries_positions;

void begin_level(bool from_scratch) {
  total = live_count(request, count, count_address);
  reads_scratch = from_scratch;
  input_order = key_order(request);
  compared_bits = field_mask(input_order);
  compares_values = ties_by_value(request) || is_argsort(request);
  carries_positions = !is_argsort(request) && (input_order.field_bits < KEY_BITS ||
                                               (VALUE_WORDS != 0u && !ties_by_value(request)));
  if (from_scratch) input_order = KeyOrder(Key(0u), Key(0u), Key(0u), 0u, 0u);
}

bool makes_values() { return is_argsort(request) && !reads_scratch; }
bool loads_positions() { return carries_positions && reads_scratch; }

// An element as it is compared.
struct Splitter {
  Key key;
  Value value;
  uint tie;
};
const uint SPLITTER_WORDS = KEY_WORDS + VALUE_WORDS + 1u;

Splitter splitter_from_element(uint index) {
  Splitter splitter = Splitter(load_key(keys_in, index), Value(0u), index);
  if (compares_values) splitter.value = Value(index);
  if (compares_values && !makes_values()) splitter.value = load_value(values_in, index);
  if (loads_positions()) splitter.tie = load_word(positions, index);
  splitter.key = map_key(input_order, splitter.key) & compared_bits;
  return splitter;
}

void store_splitter(uint index, Splitter splitter) {
  uint at = index * SPLITTER_WORDS;
  [[unroll]] for (uint w = 0u; w < KEY_WORDS; ++w) store(splitters, at + w, widen(splitter.key)[w]);
  [[unroll]] for (uint w = 0u; w < VALUE_WORDS; ++w) {
    store(splitters, at + KEY_WORDS + w, widen(splitter.value)[w]);
  }
  store(splitters, at + SPLITTER_WORDS - 1u, splitter.tie);
}

// Invocation j gets the splitter after bucket j.
Splitter load_own_splitter(uint first, uint buckets) {
  uvec2 key = uvec2(0u), value = uvec2(0u);
  uint tie = 0u, at = (first + invocation()) * SPLITTER_WORDS;
  if (invocation() + 1u < buckets) {
    [[unroll]] for (uint w = 0u; w < KEY_WORDS; ++w) key[w] = load_word(splitters, at + w);
    [[unroll]] for (uint w = 0u; w < VALUE_WORDS; ++w) value[w] = load_word(splitters, at + KEY_WORDS + w);
    tie = load_word(splitters, at + SPLITTER_WORDS - 1u);
  }
  return Splitter(Key(key), Value(value), tie);
}

struct Parent {
  uint index;
  uint first;
  uint size;
};

Parent load_parent(uint index) {
  if (parents == 0u) return Parent(0u, 0u, total);
  uint first = load_word(starts, index);
  return Parent(index, first, load_word(starts, index + 1u) - first);
}

uint buckets_of(Parent parent) { return min(CEIL_DIV(parent.size, bucket_keys), max_buckets); }

// Numbers the tiles or buckets of all parents with no scan, at the price of one gap for each parent.
uint first_unit(Parent parent, uint unit_keys) { return parent.first / unit_keys + parent.index; }

shared Parent found_parent;

// The parent whose tiles or buckets include this workgroup's number, or the gap after them.
Parent find_parent(uint unit_keys) {
  if (parents == 0u) return load_parent(0u);
  for (uint done = 0u; done < parents; done += INVOCATIONS) {
    uint index = min(done + invocation(), parents - 1u);
    Parent parent = load_parent(index);
    uint next = first_unit(Parent(index + 1u, parent.first + parent.size, 0u), unit_keys);
    if (index == done + invocation() && first_unit(parent, unit_keys) <= workgroup_index() &&
        (workgroup_index() < next || index + 1u == parents)) {
      found_parent = parent;
    }
  }
  barrier();
  return found_parent;
}
