// Ranks a block of up to RANK_ROWS elements an invocation, one 32-bit word of the order at a time.
//
// Elements not yet told apart form a group, which owns a span of ranks; each has a slot in it. At
// first the block is one group. A crowded group is spread over bins between its own lowest and
// highest word, and the bins are the new groups. That divides the range of a group by at least
// CROWD / 2, so a word takes few rounds whatever the keys are; even ones take one. In a group of at
// most CROWD, each element counts the smaller words. Those that still tie go on to the next word.
#include "sort/sample/cells.glsl"
#include "sort/sample/order.glsl"

const uint RANK_KEYS = RANK_ROWS * INVOCATIONS;

// Buckets vary in size, so the work follows the rows in use.
uint ranked;
uint ranked_rows;
#define FOR_EACH_RANKED(r) FOR_ROWS(r, RANK_ROWS, ranked_rows)

void set_ranked(uint elements) {
  ranked = elements;
  ranked_rows = min(CEIL_DIV(elements, INVOCATIONS) | 1u, RANK_ROWS);
}
uint origin[RANK_ROWS];  // In: where in keys_in each element is.
uint slot[RANK_ROWS];    // Out: its rank.
uint group[RANK_ROWS];   // A span; an empty one past the last element.
uint word[RANK_ROWS];

bool is_tied(uint span) { return span >= 2u << 16; }
bool is_crowded(uint span) { return span >= (CROWD + 1u) << 16; }
bool is_small(uint span) { return span - (2u << 16) < (CROWD - 1u) << 16; }

// Word 0 is the highest of the key.
void load_words(uint which) {
  if (which < KEY_WORDS) {
    Key key[RANK_ROWS];
    FOR_EACH_RANKED(r) {
      key[r] = Key(0u);
      if (is_tied(group[r])) key[r] = load_key(input_source(), origin[r]);
    }
    FOR_EACH_RANKED(r) {
      Key field = map_key(input_order, key[r]) & compared_bits;
      word[r] = which == 0u ? top_word(field) : low_word(field);
    }
    return;
  }
  FOR_EACH_RANKED(r) word[r] = origin[r];
  if (VALUE_WORDS != 0u && which < KEY_WORDS + VALUE_WORDS) {
    FOR_EACH_RANKED(r) {
      if (!makes_values() && is_tied(group[r])) {
        Value value = load_value(input_source(), origin[r]);
        word[r] = which == KEY_WORDS ? top_word(value) : low_word(value);
      }
    }
  } else if (loads_positions()) {
    FOR_EACH_RANKED(r) if (is_tied(group[r])) word[r] = load_word(positions, origin[r]);
  }
}

// These two put each element's bin in `slot`, and leave the cells clear. They return whether a bin
// of a crowded group may hold different words.

// For a block that is one group, with words from `lowest` to `lowest + range`.
bool bin_block(uint lowest, uint range) {
  uint bins = ranked_rows * INVOCATIONS, scale = ~0u / (range / bins + 1u);
  FOR_EACH_RANKED(r) {
    uint scaled, fraction;
    umulExtended(word[r] - lowest, scale, scaled, fraction);
    slot[r] = range < bins ? word[r] - lowest : scaled;
  }
  return range >= bins;
}

uint peek(uint cell) { return atomicLoad(cells[cell], gl_ScopeWorkgroup, 0, gl_SemanticsRelaxed); }

// A group's bins are the cells of its span, the first two of which hold its bounds meanwhile.
bool bin_groups() {
  barrier();
  clear_cells(0u, RANK_ROWS, ranked_rows);
  barrier();
  FOR_EACH_RANKED(r) {
    // Atomics on one cell take turns, so only those that would change it are made.
    uint start = span_start(group[r]);
    if (is_crowded(group[r])) {
      if (~word[r] > peek(start)) atomicMax(cells[start], ~word[r]);
      if (word[r] > peek(start + 1u)) atomicMax(cells[start + 1u], word[r]);
    }
  }
  barrier();
  bool coarse = false;
  FOR_EACH_RANKED(r) {
    slot[r] = span_start(group[r]);
    if (is_crowded(group[r])) {
      uint lowest = ~cells[slot[r]], range = cells[slot[r] + 1u] - lowest, size = span_size(group[r]);
      int shift = max(findMSB(range) - findMSB(size), 0);
      shift += int(range >> shift >= size);
      slot[r] += (word[r] - lowest) >> shift;
      coarse = coarse || shift > 0;
    }
  }
  barrier();
  clear_cells(0u, RANK_ROWS, ranked_rows);
  return workgroup_max(uint(coarse)) != 0u;
}

// Makes the bins the new groups, and returns the size of the largest.
uint regroup() {
  FOR_EACH_RANKED(r) {
    if (item(r) < ranked) {
      group[r] = slot[r];
      slot[r] = atomicAdd(cells[slot[r]], 1u);
    }
  }
  barrier();
  uint largest = workgroup_max(counts_to_spans(0u, RANK_ROWS, ranked_rows));
  FOR_EACH_RANKED(r) if (item(r) < ranked) group[r] = cells[group[r]];
  return largest;
}

// Meanwhile the second byte of `slot` counts the smaller words, and the bits above mark the equal.
void split_small_groups(uint largest) {
  const uint at_once = 4u;
  barrier();
  FOR_EACH_RANKED(r) if (is_small(group[r])) cells[span_start(group[r]) + slot[r]] = word[r];
  barrier();
  [[dont_unroll]] for (uint met = 0u; met < min(largest, CROWD); met += at_once) {
    FOR_EACH_RANKED(r) {
      uint size = mix(0u, span_size(group[r]), is_small(group[r]));
      if (met < size) {
        uint first = span_start(group[r]) + met, left = size - met;
        [[unroll]] for (uint turn = 0u; turn < at_once; ++turn) {
          // The cells go on a little past the block, so that this needs no branch.
          uint other = cells[first + turn];
          slot[r] += mix(0u, 0x100u, other < word[r] && turn < left);
          slot[r] += mix(0u, 0x10000u << turn << met, other == word[r] && turn < left);
        }
      }
    }
  }
  FOR_EACH_RANKED(r) {
    if (is_small(group[r])) {
      uint equal = slot[r] >> 16;
      group[r] = span_start(group[r]) + (slot[r] >> 8 & 0xFFu) + (uint(bitCount(equal)) << 16);
      slot[r] = uint(bitCount(equal & ((1u << (slot[r] & 0xFFu)) - 1u)));
    }
  }
}

// Needs set_ranked() and begin_votes(), and a barrier since that and since the last use of the cells.
void rank_block(bool breaks_ties) {
  FOR_EACH_RANKED(r) {
    group[r] = item(r) < ranked ? ranked << 16 : 0u;
    slot[r] = item(r);
  }
  uint words = KEY_WORDS + (compares_values ? VALUE_WORDS : 0u);
  uint largest = ranked;
  bool one_group = true;
  [[dont_unroll]] for (uint turn = 0u;;) {
    load_words(turn < words ? turn : SPLITTER_WORDS - 1u);
    bool coarse = true, settled = false;
    [[dont_unroll]] while (largest > CROWD && coarse) {
      if (one_group) {
        uint lowest = ~0u, highest = 0u;
        clear_cells(0u, RANK_ROWS, ranked_rows);
        FOR_EACH_RANKED(r) {
          lowest = min(lowest, item(r) < ranked ? word[r] : ~0u);
          highest = max(highest, item(r) < ranked ? word[r] : 0u);
        }
        workgroup_bounds(lowest, highest);
        settled = lowest == highest;
        if (settled) break;
        coarse = bin_block(lowest, highest - lowest);
        settled = !coarse;
      } else {
        coarse = bin_groups();
      }
      largest = regroup();
      one_group = false;
    }
    if (!settled) split_small_groups(largest);
    if (++turn == words + uint(breaks_ties)) break;
    uint widest = 0u;
    FOR_EACH_RANKED(r) widest = max(widest, group[r]);
    largest = workgroup_max(span_size(widest));
    if (largest < 2u) break;
  }
  FOR_EACH_RANKED(r) slot[r] += span_start(group[r]);
}
