// An enumeration sort. In: the caller's elements. Out: each in its place, in other memory.
//
// A workgroup owns a slice of the input, and counts the elements that come before each of its own.
// It sorts the slice into a search tree, and drops every other element through that into a gap.
//
//   ROWS      searches that an invocation has under way
//   SLOTS     a power of two, above any slice and no more than INVOCATIONS
//   BY_VALUE  1 if ties go by value; an Element is then a pair, and otherwise a key
#include "block/element.glsl"
#include "lib/sink.glsl"
#include "lib/source.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  uint most_count;  // A larger live count is another algorithm's.
  uint workgroups;  // That share out the slices.
};

shared Element slice[SLOTS];
shared Element tree[SLOTS];  // Node n has the children 2n and 2n + 1, so a level shares no banks.
shared uint ranks[SLOTS];    // In the slice, and later in the whole.
shared uint gaps[SLOTS];     // How many others lie just before the element of each rank.

KeyOrder order;
uint first;  // Of the slice.
uint own;    // Its live elements.
uint others;
uint levels;  // Of a tree that holds a slice.

Source input_source() { return caller_source(request, keys_in, values_in); }

Element compared(Key key, Value value) {
  key = compared_bits(order, map_key(order, key));
#if BY_VALUE
  return join(key, value);
#else
  return key;
#endif
}

// Returns false if it wraps round.
bool increment_if(bool condition, inout Element element) {
  uvec4 words = padded(element);
  uint carry = uint(condition);
  [[unroll]] for (uint w = 0u; w < ELEMENT_WORDS; ++w) {
    uint sum = uaddCarry(words[w], carry, carry);
    words[w] = sum;
  }
  element = Element(words);
  return carry == 0u;
}

// A subgroup takes neighbours, so that whole ones have nothing to do in a small sort.
uint first_other() {
  return gl_LocalInvocationIndex / LANES * LANES * ROWS + gl_LocalInvocationIndex % LANES;
}

Key next_keys[ROWS];
Value next_values[ROWS];

void load_others(uint from) {
  [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint other = from + r * LANES, index = other < first ? other : other + own;
    next_keys[r] = Key(0u);
    next_values[r] = Value(0u);
    if (other < others) next_keys[r] = load_key(input_source(), index);
    if (other < others && BY_VALUE == 1) next_values[r] = load_value(input_source(), index);
  }
}

void count_others() {
  for (uint from = first_other(); from < others; from += ROWS * INVOCATIONS) {
    Element sought[ROWS];
    bool counts[ROWS];
    uint node[ROWS];
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      uint other = from + r * LANES;
      sought[r] = compared(next_keys[r], next_values[r]);
      // One from beyond the slice loses ties, as if it were a little larger.
      bool fits = increment_if(other >= first, sought[r]);
      counts[r] = fits && other < others;
      node[r] = 1u;
    }
    load_others(from + ROWS * INVOCATIONS);
    [[dont_unroll]] for (uint level = 0u; level < levels; ++level) {
      [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
        Element split = tree[node[r]];
        node[r] = 2u * node[r] + uint(ELEMENT_LESS(split, sought[r]));
      }
    }
    [[unroll]] for (uint r = 0u; r < ROWS; ++r) {
      if (counts[r]) atomicAdd(gaps[node[r] - (1u << levels)], 1u);
    }
  }
}

uint node_of_rank(uint rank) {
  uint path = (1u << levels) + rank + 1u;
  return path >> (findLSB(path) + 1);
}

void main() {
  uint total = live_count(request, count, count_address);
  uint slice_keys = CEIL_DIV(total, workgroups);
  first = workgroup_index() * slice_keys;
  if (first >= total || total > most_count) return;
  levels = bit_width(slice_keys);
  own = min(slice_keys, total - first);
  others = total - own;
  order = key_order(request);

  // Each element of the slice has several helpers, of which the first holds it.
  uint slot = gl_LocalInvocationIndex & ((1u << levels) - 1u);
  uint helper = gl_LocalInvocationIndex >> levels, helpers = INVOCATIONS >> levels;
  bool helps = slot < own && helper < helpers, holds = slot < own && helper == 0u;

  Key key = Key(0u);
  Value value = Value(0u);
  if (holds) key = load_key(input_source(), first + slot);
  if (holds) value = load_or_make_value(input_source(), first + slot);
  load_others(first_other());
  if (helper == 0u) {
    slice[slot] = compared(key, value);
    tree[slot] = INFINITY;
    ranks[slot] = 0u;
    gaps[slot] = 0u;
  }
  barrier();

  Element mine = slice[slot];
  if (helps) {
    uint before = 0u;
    for (uint rival = helper; rival < own; rival += helpers) {
      Element theirs = slice[rival];
      before += uint(mix(ELEMENT_LESS(theirs, mine), rival < slot, theirs == mine));
    }
    atomicAdd(ranks[slot], before);
  }
  barrier();
  uint rank = ranks[slot];
  if (holds) tree[node_of_rank(rank)] = mine;
  barrier();

  count_others();
  barrier();
  if (helps) {
    uint before = 0u;
    for (uint gap = helper; gap <= rank; gap += helpers) before += gaps[gap];
    atomicAdd(ranks[slot], before);
  }
  barrier();
  Sink to = caller_sink(request, keys_out, values_out);
  if (holds) store_key(to, ranks[slot], key);
  if (holds) store_value(to, ranks[slot], value);
}
