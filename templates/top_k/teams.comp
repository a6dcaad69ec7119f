// In: rows of up to QUADS quads for each of a team's `team_size` invocations, which are at least 2 k.
// Out: the k best of each, best first or by index. A workgroup has as many teams as fit.
//
// A team takes the best key of each of `groups` interleaved groups. The kth best of those is a bound
// that admits at least k keys, and mostly few more. They go into a list, where each finds its rank by
// counting. If they are too many, the list's kth best is a tighter bound for the rest, and so on. Counting
// is quadratic, so a long list is first thinned by a bound from its own groups.
#include "block/slab.glsl"
#include "top_k/input.glsl"
#include "top_k/output.glsl"

layout(push_constant) uniform Push {
  TOP_K_MEMBERS
  ROWS_MEMBERS
  RESULTS_MEMBERS
  uint team_size;
  uint teams;
  uint own_quads;  // At most.
  uint groups;     // A multiple of 4, from k to team_size.
  uint unsorted;
};

const uint MOST_TEAMS = INVOCATIONS / 4u;

// Of keys, only the top words are looked at until they are listed.
shared uint group_bests[INVOCATIONS];
shared uint bounds[MOST_TEAMS];
shared uint claims[MOST_TEAMS];
shared uint last_full_round, last_long_round;

bool has_row;
uint team, part;
uint listed = 0u;  // The same in a team.

// A team's list has two slots for each invocation.
Element list_load(uint slot) { return shared_load(2u * team * team_size + slot); }
void list_store(uint slot, Element element) { shared_store(2u * team * team_size + slot, element); }

// Of this invocation's key with that bit in a mask.
uint index_at(uint bit) { return 4u * (bit / 4u * team_size + part) + bit % 4u; }

uint kth_group_best(uint own_best) {
  uint first = team * (groups / 4u) * 4u;
  if (has_row) atomicMin(group_bests[first + part % groups], own_best);
  barrier();
  if (has_row && part < groups) {
    uint own = group_bests[first + part], ahead = 0u;
    for (uint other = first; other < first + groups; other += 4u) {
      [[unroll]] for (uint j = 0u; j < 4u; ++j) ahead += uint(group_bests[other + j] < own);
    }
    if (ahead < k) atomicMax(bounds[team], own);
  }
  barrier();
  return bounds[team];
}

// Raises a bound on top words so that it also admits the keys that tie with one within it.
uint with_ties(const KeyOrder order, uint bound) {
  Key last = tied(order, ~key_from_top_word(~bound));
  return last == tied(order, ~Key(0u)) ? ~0u : top_word(last);
}

// Reads the row, and returns a bit for each of this invocation's keys that is within the first bound.
uint choose_keys(const Input from) {
  uint count = has_row ? from.live.count : 0u, quad[QUADS];
  Quad keys[QUADS];
  [[unroll]] for (uint q = 0u; q < QUADS; ++q) {
    quad[q] = q * team_size + part;
    keys[q] = NO_KEYS;
  }
  if (count > 0u) keys = fetch_row(from, quad, own_quads);
  barrier();

  uint best = ~0u, present = 0u, tops[4u * QUADS];
  [[unroll]] for (uint i = 0u; i < 4u * QUADS; ++i) tops[i] = 0u;
  FOR_EACH_QUAD(q, own_quads) {
    Quad mapped = mapped_quad(without_ties(from), keys[q]);
    uint quad_best = ~0u, in_quad = min(count - min(count, 4u * quad[q]), 4u);
    [[unroll]] for (uint j = 0u; j < 4u; ++j) {
      tops[4u * q + j] = top_word(mapped.key[j]);
      quad_best = min(quad_best, tops[4u * q + j]);
    }
    if (in_quad == 4u) best = min(best, quad_best);
    present += in_quad;
  }

  uint bound = with_ties(from.order, kth_group_best(best)), chosen = 0u;
  FOR_EACH_QUAD(q, own_quads) {
    [[unroll]] for (uint j = 0u; j < 4u; ++j) chosen |= mix(0u, 1u << (4u * q + j), tops[4u * q + j] <= bound);
  }
  return chosen & (shift_left(1u, present) - 1u);
}

// Lists the first chosen key of every invocation, and as many others as have room. Returns those that
// had none. Registers cannot be indexed, so it reads the keys again.
uint list_keys(const Input from, uint chosen) {
  uint claim = 0u, room = 2u * team_size;
  if (chosen != 0u) claim = atomicAdd(claims[team], 0x10000u + uint(bitCount(chosen)) - 1u);
  barrier();
  uint totals = has_row ? claims[team] : 0u;
  uint slot = listed + (claim >> 16), next = listed + (totals >> 16) + (claim & 0xFFFFu);
  for (; chosen != 0u && slot < room; chosen &= chosen - 1u) {
    list_store(slot, read_candidate(from, index_at(uint(findLSB(chosen)))));
    slot = next++;
  }
  listed = min(listed + (totals >> 16) + (totals & 0xFFFFu), room);
  return chosen;
}

// Among the first `slots`, of a slot that may be past them.
uint rank_of(uint slot, uint slots, out Element own) {
  uint rank = ~0u;
  own = INFINITY;
  BRANCH if (slot < slots) {
    own = list_load(slot);
    rank = 0u;
    for (uint other = 0u; other < slots; ++other) {
      Element element = list_load(other);
      rank += uint(ELEMENT_LESS(element, own));
    }
  }
  return rank;
}

bool is_long() { return listed > 2u * groups + 64u; }

// Leaves the kth best of the bests of a long list's groups in slot `groups`, and overwrites those before it.
void bound_list(uint long_listed) {
  uint own_groups = min(groups, long_listed);
  Element best = INFINITY;
  for (uint slot = mix(long_listed, part, part < groups); slot < long_listed; slot += groups) {
    Element element = list_load(slot);
    best = KEEP(true, best, element);
  }
  barrier();
  if (part < own_groups) list_store(part, best);
  barrier();
  if (rank_of(part, own_groups, best) == k - 1u) list_store(groups, best);
  barrier();
}

// It needs a team's claims to be 0, and leaves them so.
void thin_list() {
  bool thins = is_long();
  uint long_listed = mix(0u, listed, thins);
  Element first = INFINITY, second = INFINITY, bound = INFINITY;
  if (part < long_listed) first = list_load(part);
  if (team_size + part < long_listed) second = list_load(team_size + part);
  bound_list(long_listed);
  if (thins) bound = list_load(groups);
  bool keeps_first = all(bvec2(part < long_listed, !ELEMENT_LESS(bound, first)));
  bool keeps_second = all(bvec2(team_size + part < long_listed, !ELEMENT_LESS(bound, second)));
  uint slot = 0u, kept = uint(keeps_first) + uint(keeps_second);
  if (kept != 0u) slot = atomicAdd(claims[team], kept);
  barrier();
  if (keeps_first) list_store(slot++, first);
  if (keeps_second) list_store(slot, second);
  if (thins) listed = claims[team];
  barrier();
  if (has_row && part == 0u) claims[team] = 0u;
}

// Sorts the list, and cuts it to k.
void keep_best() {
  Element first, second;
  uint first_rank = rank_of(part, listed, first), second_rank = rank_of(team_size + part, listed, second);
  barrier();
  if (first_rank < k) list_store(first_rank, first);
  if (second_rank < k) list_store(second_rank, second);
  listed = min(listed, k);
  barrier();
}

// Those of the chosen keys that beat the kth of a full list.
uint still_chosen(const Input from, uint chosen) {
  for (uint left = chosen; left != 0u; left &= left - 1u) {
    uint bit = uint(findLSB(left));
    Element own = read_candidate(from, index_at(bit)), kth = list_load(k - 1u);
    if (ELEMENT_LESS(kth, own)) chosen ^= 1u << bit;
  }
  return chosen;
}

void order_by_index() {
  Element held = INFINITY;
  uint rank = 0u;
  if (part < listed) {
    held = list_load(part);
    for (uint other = 0u; other < listed; ++other) rank += uint(value_of(list_load(other)) < value_of(held));
  }
  barrier();
  if (part < listed) list_store(rank, held);
  barrier();
}

void main() {
  uint own = gl_LocalInvocationIndex;
  team = own / team_size;
  part = own - team * team_size;
  uint row_index = workgroup_index() * teams + team;
  has_row = team < teams && row_index < row_count;
  team = min(team, teams - 1u);
  Input from = PUSHED_INPUT(min(row_index, row_count - 1u));
  group_bests[own] = ~0u;
  if (own < MOST_TEAMS) bounds[own] = claims[own] = 0u;
  if (own == 0u) last_full_round = last_long_round = 0u;

  uint chosen = choose_keys(from);
  for (uint round = 1u;; ++round) {
    chosen = list_keys(from, chosen);
    if (chosen != 0u) atomicMax(last_full_round, round);
    if (part == 0u && is_long()) atomicMax(last_long_round, round);
    barrier();
    if (has_row && part == 0u) claims[team] = 0u;
    bool is_last = last_full_round != round;
    if (last_long_round == round) thin_list();
    keep_best();
    if (is_last) break;
    chosen = still_chosen(from, chosen);
  }
  if (unsorted != 0u) order_by_index();

  BRANCH if (has_row && 4u * part < k) {
    FOR_EACH_ROW(r) {
      row[r] = INFINITY;
      if (4u * part + r < listed) row[r] = list_load(4u * part + r);
    }
    write_results(PUSHED_RESULTS(from.live), 4u * part, k, row);
  }
}
