// Keeps the list a superset of the k best candidates that were offered, whatever their number and
// order. Candidates beyond `bound` are dropped at once. When the rest do not fit, a radix select
// over registers finds a tighter bound. Every invocation must reach each call.
//
//   QUADS       that an invocation offers at a time
//   DIGIT_BITS  of one pass of the radix select
#include "lib/workgroup.glsl"
#include "top_k/candidate.glsl"
#include "top_k/list.glsl"

const uint OFFERED = 4u * QUADS;
const uint RELISTED = CEIL_DIV(CAPACITY, INVOCATIONS);
const uint BINS = 1u << DIGIT_BITS;
const uint OWN_BINS = CEIL_DIV(BINS, INVOCATIONS);

// The new candidates, then this invocation's share of the list while that is being rebuilt.
Element held[OFFERED + RELISTED];
uint offered_quads;  // The same in all invocations. Later quads of `held` are not looked at.

// It admits everything but INFINITY; or else at least k candidates are known to be within it.
Element bound;

shared uint histogram[BINS];  // All 0 between passes.
shared uvec4 found_bin;

#define FOR_EACH_HELD(with_relisted, ACTION)                                  \
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) {                              \
    if (q < offered_quads) {                                                  \
      [[unroll]] for (uint j = 0u; j < 4u; ++j) ACTION(held[4u * q + j]);     \
    }                                                                         \
  }                                                                           \
  if (with_relisted) {                                                        \
    [[unroll]] for (uint i = 0u; i < RELISTED; ++i) ACTION(held[OFFERED + i]); \
  }

void start_shortlist() {
  for (uint bin = invocation(); bin < BINS; bin += INVOCATIONS) histogram[bin] = 0u;
  bound = make_pair(~Key(0u), NO_INDEX - 1u);
}

bool within_bound(Element element) { return !ELEMENT_LESS(bound, element); }

// Appends the held candidates that are within the bound, unless there are too many.
bool append(bool with_relisted) {
  uint own = 0u, total;
#define TALLY(element) own += uint(within_bound(element))
  FOR_EACH_HELD(with_relisted, TALLY)
  uint slot = listed + workgroup_exclusive_add(own, total);
  bool fits = listed + total <= CAPACITY;
  if (fits && own != 0u) {
#define LIST(element) if (within_bound(element)) tile_store(slot++, element)
    FOR_EACH_HELD(with_relisted, LIST)
  }
  if (fits) listed += total;
  barrier();
  return fits;
}

uint any_word(Element element) {
  uvec4 words = padded(element);
  return words.x | words.y | words.z;
}

// The highest DIGIT_BITS of the bits in `open`, or fewer where a word ends.
Element next_digit(Element open) {
  uvec4 words = padded(open);
  bvec4 highest = bvec4((words.y | words.z) == 0u, words.z == 0u && words.y != 0u, words.z != 0u, false);
  Element digit = Element(mix(uvec4(0u), words, highest));
  return digit & ~(digit >> DIGIT_BITS);
}

// Returns the bin that holds the `rank`th candidate of the histogram, counting from 1; how many lie
// before that bin; and how many in it. Clears the histogram.
uvec3 find_bin(uint rank) {
  uint counts[OWN_BINS], own = 0u, first = invocation() * OWN_BINS;
  [[unroll]] for (uint b = 0u; b < OWN_BINS; ++b) {
    counts[b] = 0u;
    if (first + b < BINS) {
      counts[b] = histogram[first + b];
      histogram[first + b] = 0u;
    }
    own += counts[b];
  }
  uint before = workgroup_exclusive_add(own);
  if (before < rank && rank <= before + own) {
    [[unroll]] for (uint b = 0u; b < OWN_BINS; ++b) {
      if (before < rank && rank <= before + counts[b]) found_bin = uvec4(first + b, before, counts[b], 0u);
      before += counts[b];
    }
  }
  barrier();
  return found_bin.xyz;
}

// Finds a bound that admits from k to `most` of the held candidates, of which there are at least k.
// Each pass fixes a further digit of the kth best. Indices are below `count`, and all differ, so
// the last digit leaves exactly k.
void tighten_bound(uint k, uint most, uint count) {
  Element prefix = Element(0u);
  Element open = make_pair(~Key(SPARE_BITS), ~0u >> (31 - findMSB(count)));
  uint ahead = 0u, admitted;
  do {
    Element digit = next_digit(open);
    uint shift = uint(findLSB(any_word(digit)));
#define COUNT(element) \
  if (any_word((element ^ prefix) & ~open) == 0u) atomicAdd(histogram[any_word(element & digit) >> shift], 1u)
    FOR_EACH_HELD(true, COUNT)
    barrier();
    uvec3 bin = find_bin(k - ahead);
    prefix |= digit & (bin.x << shift);
    open &= ~digit;
    ahead += bin.y;
    admitted = ahead + bin.z;
  } while (admitted > most);
  bound = prefix | open;
}

// Offers the held candidates. With `last`, the list is then also cut down to little more than k.
void offer(uint k, uint count, bool last) {
  bool fits = append(false);
  if (fits) offered_quads = 0u;
  if (!fits || (last && listed > k + k / 2u + 32u)) {
    [[unroll]] for (uint i = 0u; i < RELISTED; ++i) {
      uint slot = i * INVOCATIONS + invocation();
      held[OFFERED + i] = INFINITY;
      if (slot < listed) held[OFFERED + i] = tile_load(slot);
    }
    // A few candidates too many cost less than another pass.
    tighten_bound(k, min(k + k / 8u + 8u, CAPACITY), count);
    listed = 0u;
    append(true);
  }
}
