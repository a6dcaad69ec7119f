// Splitters from a sample, as a search tree. The sample is one element, at a random place, from each of
// many equal stretches. Every workgroup sorts it for itself, which saves a step.
//
// Splitters are compared by key, then by value if that counts, and then by position. So equal keys
// spread over buckets as evenly as distinct ones, and the buckets keep their order.
//
//   SAMPLE_ROWS   up to ROWS
//   OVERSAMPLING  samples for each bucket, where buckets are as full as is safe
#include "block/element.glsl"
#include "lib/scramble.glsl"
#include "sort/sample/buckets.glsl"

// Node n has the children 2n and 2n + 1, so a level shares no banks. An Element is a key above a position.
shared Element tree[RADIX];
shared Value tree_values[VALUE_WORDS != 0u ? RADIX : 1u];

struct Sample {
  uint each;  // For a bucket.
  uint elements;
  Tile tile;
  uint position[ROWS];
};

// Emptier buckets may be less even, and so take fewer.
uint samples_each(uint live, uint buckets) {
  uint wanted = clamp(CEIL_DIV(live / buckets * OVERSAMPLING, safe_keys), min(4u, OVERSAMPLING), OVERSAMPLING);
  return min(wanted, min(SAMPLE_ROWS * INVOCATIONS, live) / buckets);
}

void load_sample(uint live, uint buckets, out Sample drawn) {
  uint salt = scramble(load_word(seed, 0u) ^ address_hash(seed));
  drawn.each = samples_each(live, buckets);
  drawn.elements = drawn.each * buckets;
  use_rows(drawn.elements, SAMPLE_ROWS);
  clear_tile(drawn.tile);
  uint stretch = live / drawn.elements, longer = live % drawn.elements;
  FOR_EACH_ROW(r) {
    uint own = min(tile_place(r), drawn.elements - 1u), offset, fraction;
    umulExtended(scramble(salt + own), stretch + uint(own < longer), offset, fraction);
    drawn.position[r] = own * stretch + min(own, longer) + offset;
    drawn.tile.key[r] = load_key(stored_source(keys, values), drawn.position[r]);
  }
  if (ties_by_value(request)) FOR_EACH_ROW(r) drawn.tile.value[r] = load_value(stored_source(keys, values), drawn.position[r]);
}

uint tree_levels(uint buckets) { return bit_width(buckets - 1u); }

// Of the splitter before that bucket.
uint node_of(uint bucket, uint levels) { return (1u << levels) + bucket >> findLSB(bucket) + 1; }

// It ends with a barrier.
void plant_tree(Sample drawn, uint buckets) {
  use_rows(drawn.elements, SAMPLE_ROWS);
  KeyOrder order = key_order(request);
  uint levels = tree_levels(buckets);
  for (uint bucket = buckets + invocation(); bucket < 1u << levels; bucket += INVOCATIONS) {
    tree[node_of(bucket, levels)] = INFINITY;
    if (VALUE_WORDS != 0u) tree_values[node_of(bucket, levels)] = ~Value(0u);
  }
  FOR_EACH_ROW(r) drawn.tile.key[r] = map_key(order, drawn.tile.key[r]);
  if (buckets > 1u) sort_tile(drawn.tile, drawn.position, true, drawn.elements, request);
  FOR_EACH_ROW(r) {
    uint bucket = tile_place(r) / drawn.each;
    if (bucket * drawn.each == tile_place(r) && bucket - 1u < buckets - 1u) {
      tree[node_of(bucket, levels)] = join(drawn.tile.key[r] & field_mask(order), drawn.position[r]);
      if (VALUE_WORDS != 0u) tree_values[node_of(bucket, levels)] = drawn.tile.value[r];
    }
  }
  barrier();
}

// `by_value` is a constant.
bool is_before_splitter(uint node, Key field, Value value, uint position, const bool by_value) {
  Element splitter = tree[node], own = join(field, position);
  bool before = ELEMENT_LESS(own, splitter);
  if (!by_value) return before;
  Value bound = tree_values[node];
  return mix(before, less(value, bound), all(bvec2(Key(padded(splitter).yz) == field, bound != value)));
}

// An element's bucket is the number of splitters that it is not before. The tile begins at element `first`.
void find_buckets(Tile tile, uint first, uint levels, out uint buckets[ROWS]) {
  Key mask = field_mask(key_order(request));
  CLEAR_ROWS(buckets, uint);
  FOR_EACH_ROW(r) buckets[r] = 1u;
#define DESCEND(by_value)                                               \
  [[dont_unroll]] for (uint level = 0u; level < levels; ++level) FOR_EACH_ROW(r) \
    buckets[r] = 2u * buckets[r] +                                      \
                 uint(!is_before_splitter(buckets[r], tile.key[r] & mask, tile.value[r], first + tile_place(r), by_value))
  if (ties_by_value(request)) {
    DESCEND(true);
  } else {
    DESCEND(false);
  }
  FOR_EACH_ROW(r) buckets[r] -= 1u << levels;
}
