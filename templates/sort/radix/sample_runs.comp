// In: the caller's elements. Out: for each number of digits that might be skipped, and for each
// of several random samples, how many pairs of the sample would share a run. A sample of s out of n
// has s * s / 2n such pairs for each element in the mean element's run.
//
//   ROWS            samples for each invocation; under 4,096 in all
//   MOST_PAIRS      what a sample reports if it shows a run so long that it would hold up the sort
//   SAMPLE_VARIES   the bit of a finding that says that the lowest digit of the prefix varies
#include "lib/scramble.glsl"
#include "lib/source.glsl"
#include "sort/radix/prefix.glsl"

layout(push_constant) uniform Push {
  RADIX_MEMBERS
  Address keys_in;
  Address values_in;
  Address seed;
  Address findings;
};

// A hash table that stays half empty. A slot holds the top of a hash, above how often that occurs. The
// few hashes that find no slot are rare ones, since a common one comes early.
const uint SLOTS = 2u * ROWS * INVOCATIONS, TRIES = 3u, COUNT_MASK = 0xFFFu;
// So many in one run show one that has a large share of the input.
const uint CROWD = 4u;
shared uint slots[SLOTS];
shared uint finding;

uint hash_of(Bits bits) {
  uint hash = 0u;
  [[unroll]] for (uint w = 0u; w < KEY_WORDS; ++w) hash = scramble(hash + widen(bits.key)[w]);
  [[unroll]] for (uint w = 0u; w < VALUE_WORDS; ++w) hash = scramble(hash + widen(bits.value)[w]);
  return hash;
}

// Counts the hash in that slot if it can.
bool try_slot(uint slot, uint hash) {
  uint held = atomicCompSwap(slots[slot], 0u, hash & ~COUNT_MASK | 1u);
  bool found = held != 0u && (held ^ hash) <= COUNT_MASK;
  if (found) atomicAdd(slots[slot], 1u);
  return found || held == 0u;
}

Bits load_bits(uint index, bool with_value) {
  Source from = stored_source(keys_in, values_in);
  Value value = Value(0u);
  if (with_value) value = load_value(from, index);
  return Bits(load_key(from, index), value);
}

void main() {
  uint live = own_count(), own = gl_LocalInvocationIndex;
  if (live == 0u) return;
  uint digits = digit_passes(request), skipped = workgroup_index() % digits;
  uint salt = scramble(load_word(seed, 0u) ^ address_hash(seed)) + workgroup_index() / digits * ROWS * INVOCATIONS;
  Digit lowest = digit_of_pass(request, skipped, false);
  Bits first = load_bits(0u, lowest.of_value), held[ROWS];
  FOR_EACH_ROW(r) {
    uint index, fraction;
    umulExtended(scramble(salt + r * INVOCATIONS + own), live, index, fraction);
    held[r] = load_bits(index, lowest.of_value);
  }
  [[unroll]] for (uint r = 0u; r < 2u * ROWS; ++r) slots[r * INVOCATIONS + own] = 0u;
  if (own == 0u) finding = 0u;
  barrier();

  KeyOrder order = key_order(request);
  Bits prefix = prefix_bits(request, skipped);
  first.key = tied(order, map_key(order, first.key));
  uint hash[ROWS], changes = 0u;
  bool counted[ROWS];
  FOR_EACH_ROW(r) {
    held[r].key = tied(order, map_key(order, held[r].key));
    changes |= extract(lowest, held[r].key ^ first.key, held[r].value ^ first.value);
    hash[r] = hash_of(Bits(held[r].key & prefix.key, held[r].value & prefix.value));
    counted[r] = false;
  }
  [[unroll]] for (uint turn = 0u; turn < TRIES; ++turn) {
    FOR_EACH_ROW(r) if (!counted[r]) counted[r] = try_slot((hash[r] + turn * (hash[r] >> 16 | 1u)) % SLOTS, hash[r]);
  }
  barrier();

  uint pairs = 0u;
  [[unroll]] for (uint r = 0u; r < 2u * ROWS; ++r) {
    uint equal = slots[r * INVOCATIONS + own] & COUNT_MASK;
    pairs += mix(equal * (equal - 1u) / 2u, MOST_PAIRS, equal >= CROWD);
  }
  if (pairs != 0u) atomicAdd(finding, pairs);
  if (changes != 0u) atomicOr(finding, SAMPLE_VARIES);
  barrier();
  if (own == 0u) store(findings, workgroup_index(), finding);
}
