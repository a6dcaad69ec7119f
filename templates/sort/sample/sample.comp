// In: the caller's elements. Out: the splitters, rising. Any splitters would give the same result; those
// of a sample give buckets of about one size.
//
// The sample is one element, at a random place, from each of many equal stretches. Every workgroup loads
// all of it, and ranks a slice by counting. Its invocations share out the comparisons.
//
//   ROWS   samples for each invocation, at most
//   SLICE  a power of two from 4 up, which divides INVOCATIONS
#include "lib/scramble.glsl"
#include "sort/sample/buckets.glsl"

const uint HELPERS = INVOCATIONS / SLICE;

// The sample's values count only for ties by value, and are then read from memory where keys tie.
shared Key fields[ROWS * INVOCATIONS];
shared uint ranks[SLICE];

struct Sample {
  uint size;
  uint stretch;
  uint longer;  // Stretches that have one element more.
  uint salt;
};

uint position_of(const Sample drawn, uint index) {
  uint offset, fraction;
  umulExtended(scramble(drawn.salt + index), drawn.stretch + uint(index < drawn.longer), offset, fraction);
  return index * drawn.stretch + min(index, drawn.longer) + offset;
}

// Emptier buckets may be less even, and so take fewer.
uint samples_each(uint live, uint buckets) {
  uint wanted = clamp(CEIL_DIV(live / buckets * oversampling, safe_keys), min(4u, oversampling), oversampling);
  return min(wanted, min(most_samples, live) / buckets);
}

Value sampled_value(const Sample drawn, uint index) {
  return load_value(stored_source(keys, values), position_of(drawn, index));
}

// Of the samples from `begin` to `end`, which are multiples of 4, so that a driver can load four as one.
// `earlier`, a constant, says whether those win ties.
uint count_smaller(Key own, uint begin, uint end, uint helper, const bool earlier) {
  uint before = 0u;
  [[dont_unroll]] for (uint quad = begin / 4u + helper; quad < end / 4u; quad += HELPERS) {
    [[unroll]] for (uint i = 0u; i < 4u; ++i) {
      Key rival = fields[quad * 4u + i];
      before += uint(earlier ? !less(own, rival) : less(rival, own));
    }
  }
  return before;
}

// Samples lie in the order of their positions, so their indices serve as those.
uint count_before(const Sample drawn, const Splitter own, uint helper) {
  bool by_value = ties_by_value(request);
  uint begin = by_value ? 0u : workgroup_index() * SLICE, end = by_value ? drawn.size : begin + SLICE, before = 0u;
  for (uint other = begin + helper; other < end; other += HELPERS) {
    Splitter rival = Splitter(fields[other], own.value, other);
    if (by_value && rival.field == own.field) rival.value = sampled_value(drawn, other);
    before += uint(is_before(rival, own, true));
  }
  if (by_value) return before;
  return before + count_smaller(own.field, 0u, begin, helper, true) +
         count_smaller(own.field, end, drawn.size + 3u, helper, false);
}

void main() {
  uint live = own_count(), buckets = bucket_count(live), index = gl_LocalInvocationIndex;
  if (buckets < 2u) return;
  uint each = samples_each(live, buckets), size = each * buckets;
  if (workgroup_index() * SLICE >= size) return;
  Sample drawn = Sample(size, live / size, live % size, scramble(load_word(seed, 0u) ^ address_hash(seed)));

  // Past the end is what comes before no sample.
  KeyOrder order = key_order(request);
  Key loaded[ROWS];
  FOR_EACH_ROW(r) {
    loaded[r] = Key(0u);
    uint own = r * INVOCATIONS + index;
    if (own < size) loaded[r] = load_key(stored_source(keys, values), position_of(drawn, own));
  }
  FOR_EACH_ROW(r) {
    uint own = r * INVOCATIONS + index;
    fields[own] = own < size ? compared_bits(order, map_key(order, loaded[r])) : ~Key(0u);
  }
  if (index < SLICE) ranks[index] = 0u;
  barrier();

  uint own_index = min(workgroup_index() * SLICE + index % SLICE, size - 1u);
  Splitter own = Splitter(fields[own_index], Value(0u), own_index);
  if (ties_by_value(request)) own.value = sampled_value(drawn, own_index);
  atomicAdd(ranks[index % SLICE], count_before(drawn, own, index / SLICE));
  barrier();

  if (index >= SLICE || workgroup_index() * SLICE + index >= size) return;
  own.position = position_of(drawn, own_index);
  if (ranks[index] % each == 0u) store_splitter(ranks[index] / each, own);
}
