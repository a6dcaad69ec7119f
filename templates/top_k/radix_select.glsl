// Radix select: finds the kth best of a workgroup's candidates, a digit at a time from the top. A pass
// is: begin_pass(); tally() for each candidate; end_pass(). Every invocation must reach the first and
// the last. The histogram must be clear, and is left so.
#include "top_k/candidate.glsl"
#include "top_k/histogram.glsl"

struct Search {
  Element prefix;  // The bits of the kth best that are known.
  Element open;    // Those that are not.
  uint ahead;      // How many candidates are below the prefix.
  uint admitted;   // How many are at most prefix | open.
  Element digit;   // The bits of this pass, which lie in one word.
  uint shift;
};

Search begin_search(Element prefix, Element open, uint ahead) {
  return Search(prefix, open, ahead, 0u, Element(0u), 0u);
}

// For the kth best key, whatever its index. Its candidates are tallied with an index of 0.
Search begin_key_search() { return begin_search(Element(0u), make_pair(STORED_MASK, 0u), 0u); }

// The bits that the indices of `count` keys may have.
uint index_bits(uint count) { return ~0u >> (31 - findMSB(count)); }

// For the kth best of the candidates of `count` keys.
Search begin_candidate_search(uint count) {
  return begin_search(Element(0u), make_pair(STORED_MASK, index_bits(count)), 0u);
}

// The worst key that is still admitted.
Key last_admitted(Search search) { return key_of(search.prefix | search.open); }

uint any_word(Element element) {
  uvec4 words = padded(element);
  return words.x | words.y | words.z;
}

void begin_pass(inout Search search) {
  uvec4 words = padded(search.open);
  bvec4 highest = bvec4((words.y | words.z) == 0u, words.z == 0u && words.y != 0u, words.z != 0u, false);
  Element bits = Element(mix(uvec4(0u), words, highest));
  search.digit = bits & ~(bits >> DIGIT_BITS);
  search.shift = uint(findLSB(any_word(search.digit)));
}

void tally(Search search, Element element) {
  if (any_word((element ^ search.prefix) & ~search.open) == 0u) {
    atomicAdd(histogram[any_word(element & search.digit) >> search.shift], 1u);
  }
}

void end_pass(inout Search search, uint k) {
  barrier();
  uvec3 bin = find_bin(k - search.ahead);
  search.prefix |= search.digit & (bin.x << search.shift);
  search.open &= ~search.digit;
  search.ahead += bin.y;
  search.admitted = search.ahead + bin.z;
}
