// What the kernels of the sample sort share: their arguments, and the order of elements.
//
// Elements are ordered by the compared bits of the mapped key, then by the value if that counts,
// then by a tie-breaker. Where ties are visible, that is the input position, which travels with the
// element. Elsewhere equal elements are identical, and their present index will do: it only spreads
// them over buckets. An argsort's values are its positions.
#include "lib/sink.glsl"
#include "lib/source.glsl"
#include "lib/subgroup.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  Address positions;
  Address splitters;
  Address pieces;     // For each tile and bucket, a span of the tile.
  Address seed;       // Any word. It moves the sample, which never shows in the result.
  uint bucket_keys;   // The mean size to aim for.
  uint max_buckets;   // For each tile in `pieces`.
  uint oversampling;  // Samples for each bucket.
  uint tile_keys;     // For the finish, which then serves splits of any shape.
};

uint total;          // The live count.
uint buckets;
bool reads_scratch;  // keys_in holds mapped keys, and not the caller's.
KeyOrder input_order;
Key compared_bits;
bool compares_values;
bool carries_positions;

void begin_kernel(bool from_scratch) {
  total = live_count(request, count, count_address);
  buckets = CEIL_DIV(total, bucket_keys);
  reads_scratch = from_scratch;
  input_order = key_order(request);
  compared_bits = field_mask(input_order);
  compares_values = ties_by_value(request) || is_argsort(request);
  carries_positions = !is_argsort(request) && (input_order.field_bits < KEY_BITS ||
                                               (VALUE_WORDS != 0u && !ties_by_value(request)));
  if (from_scratch) input_order = KeyOrder(Key(0u), Key(0u), Key(0u), 0u, 0u);
}

bool makes_values() { return is_argsort(request) && !reads_scratch; }
Source input_source() { return Source(keys_in, values_in, makes_values(), 0u); }
bool loads_positions() { return carries_positions && reads_scratch; }

// An element as it is compared.
struct Splitter {
  Key key;
  Value value;
  uint tie;
};
const uint SPLITTER_WORDS = KEY_WORDS + VALUE_WORDS + 1u;

Splitter splitter_from_element(uint index) {
  Splitter splitter = Splitter(load_key(input_source(), index), Value(0u), index);
  if (compares_values) splitter.value = load_or_make_value(input_source(), index);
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
Splitter load_own_splitter() {
  uvec2 key = uvec2(0u), value = uvec2(0u);
  uint tie = 0u, at = invocation() * SPLITTER_WORDS;
  if (invocation() + 1u < buckets) {
    [[unroll]] for (uint w = 0u; w < KEY_WORDS; ++w) key[w] = load_word(splitters, at + w);
    [[unroll]] for (uint w = 0u; w < VALUE_WORDS; ++w) value[w] = load_word(splitters, at + KEY_WORDS + w);
    tie = load_word(splitters, at + SPLITTER_WORDS - 1u);
  }
  return Splitter(Key(key), Value(value), tie);
}
