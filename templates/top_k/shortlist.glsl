// Keeps the list a superset of the k best candidates that were offered, whatever their number and
// order. Candidates beyond `bound` are dropped at once. When the rest do not fit, a radix select
// over registers finds a tighter bound. Every invocation must reach each call.
//
//   QUADS  that an invocation offers at a time; at most 8, since a word has a bit for each key
#include "top_k/list.glsl"
#include "top_k/radix_select.glsl"

// The mapped keys on offer, and which quads they are of an array of `count` keys. Keys past its end
// are ignored, and so are the quads from `offered_quads` on.
Quad offered[QUADS];
uint offered_at[QUADS];
uint offered_quads;

// It admits everything; or else at least k candidates are known to be within it.
Element bound;

// A counter that only grows, and so needs no clearing; and its value after the last claim().
shared uint claims;
uint claims_seen = 0u;

#define FOR_EACH_OFFERED_QUAD(q) FOR_EACH_QUAD(q, offered_quads)
#define FOR_EACH_OFFERED(q, j, chosen) \
  FOR_EACH_OFFERED_QUAD(q) [[unroll]] for (uint j = 0u; j < 4u; ++j) if ((chosen & 1u << (4u * q + j)) != 0u)
#define OFFERED(q, j) make_pair(offered[q].key[j], 4u * offered_at[q] + j)

void start_shortlist() {
  clear_histogram();
  if (invocation() == 0u) claims = 0u;
  bound = INFINITY;
  barrier();
}

// Shares out the numbers from 0 to `total`: this invocation gets `own` of them, from the result on.
// A barrier must come before the next claim.
uint claim(uint own, out uint total) {
  uint first = 0u;
  if (own != 0u) first = atomicAdd(claims, own) - claims_seen;
  barrier();
  total = claims - claims_seen;
  claims_seen += total;
  return first;
}

// A bit for each offered key that is within the bound.
uint offered_within_bound(uint count) {
  uint chosen = 0u;
  FOR_EACH_OFFERED_QUAD(q) {
    bool present = offered_at[q] < CEIL_DIV(count, 4u);
    [[unroll]] for (uint j = 0u; j < 4u; ++j) {
      bool within = !less(key_of(bound), offered[q].key[j]);
      chosen |= mix(0u, 1u << (4u * q + j), present && within);
    }
  }
  // Indices matter only if the array ends within a quad, or the bound splits a tie.
  BRANCH if (count % 4u != 0u || value_of(bound) < count - 1u) {
    FOR_EACH_OFFERED(q, j, chosen) {
      uint last = offered[q].key[j] == key_of(bound) ? min(value_of(bound), count - 1u) : count - 1u;
      if (4u * offered_at[q] + j > last) chosen ^= 1u << (4u * q + j);
    }
  }
  return chosen;
}

// A few candidates too many cost less than another pass of the radix select.
uint most_admitted(uint k) { return min(k + k / 8u + 8u, CAPACITY); }

// A first bound, for a quarter of the work: the kth best of the bests of whole quads. The offered
// quads must be the array's first. If they are few, the bound would be loose, so it does nothing.
void bound_by_quads(uint k, uint count) {
  if (min(count / 4u, QUADS * INVOCATIONS) >= 2u * k + 16u) {
    Key best[QUADS];
    FOR_EACH_OFFERED_QUAD(q) {
      best[q] = better(better(offered[q].key[0], offered[q].key[1]), better(offered[q].key[2], offered[q].key[3]));
    }
    Search search = begin_key_search();
    do {
      begin_pass(search);
      FOR_EACH_OFFERED_QUAD(q) if (offered_at[q] < count / 4u) tally(search, make_pair(best[q], 0u));
      end_pass(search, k);
    } while (search.admitted > most_admitted(k) && search.open != Element(0u));
    bound = make_pair(last_admitted(search), NO_INDEX);
  }
}

// Tightens the bound until it admits from k to most_admitted(k) of `share` and of the `chosen`
// offered keys, which are more than k. Their indices all differ, so the last digit leaves exactly k.
void tighten_bound(uint k, uint count, uint chosen) {
  // Mostly it is ties with the bound that make them too many. Then only the index is left to find.
  uint own = 0u, ahead;
  FOR_EACH_OFFERED(q, j, chosen) own += uint(offered[q].key[j] != key_of(bound));
  FOR_EACH_SHARED(i) own += uint(key_of(share[i]) != key_of(bound));
  claim(own, ahead);
  Search search = ahead < k ? begin_search(make_pair(key_of(bound), 0u), make_pair(Key(0u), index_bits(count)), ahead)
                            : begin_candidate_search(count);
  do {
    begin_pass(search);
    FOR_EACH_OFFERED(q, j, chosen) tally(search, OFFERED(q, j));
    FOR_EACH_SHARED(i) tally(search, share[i]);
    end_pass(search, k);
  } while (search.admitted > most_admitted(k));
  Element found = search.prefix | search.open;
  bound = KEEP(true, bound, found);
}

// Adds the offered keys to the list. With `last`, it is then also cut down to little more than k.
void offer(uint k, uint count, bool last) {
  uint chosen = offered_within_bound(count), total;
  uint slot = listed + claim(uint(bitCount(chosen)), total);
  if (listed + total > (last ? min(k + k / 2u + 32u, CAPACITY) : CAPACITY)) {
    load_share();
    barrier();
    tighten_bound(k, count, chosen);
    chosen = offered_within_bound(count);
    uint own = uint(bitCount(chosen));
    FOR_EACH_SHARED(i) own += uint(!ELEMENT_LESS(bound, share[i]));
    slot = claim(own, total);
    FOR_EACH_SHARED(i) if (!ELEMENT_LESS(bound, share[i])) shared_store(slot++, share[i]);
    listed = 0u;
  }
  FOR_EACH_OFFERED(q, j, chosen) shared_store(slot++, OFFERED(q, j));
  listed += total;
  barrier();
}
