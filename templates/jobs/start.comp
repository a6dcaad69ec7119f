// The second step of a round. In: the tallies of wake. Out: the READY jobs are STARTED, and listed
// for their dispatches, whose grids are written. The sorts are listed as a segmented sort's are.
//
// Each job gets an index in its bin, and the sum of the sizes before it there. That sum places a
// kernel among its kind's workgroups, and a sort in the round's room. A job that would pass the end
// of either is listed as empty, and stays READY. The first job always fits.
#define KERNEL_MEMBERS     \
  Address stretch_tallies; \
  Address summary;         \
  Address sorts;           \
  Address pieces;          \
  uint stretch_slots;      \
  uint stretches;          \
  uint piece_keys;         \
  uint piece_room;         \
  uint kind_count;         \
  uint round_sort_count;
#include "jobs/bins.glsl"
#include "jobs/sort_record.glsl"
#include "segmented/store_summary.glsl"

shared uint tallies[BINS];  // Of jobs.

// Of so many long sorts, with that sum of sizes. This leaves up to one spare piece after each.
uint pieces_of(uint jobs, uint sizes) { return sizes / piece_keys + jobs; }

uint class_tally(uint counted_class) {
  uint jobs = tallies[counted_class];
  return counted_class < LONG_CLASS ? jobs : pieces_of(jobs, sum(BINS + counted_class));
}

// For each bin: its place in the list of sorts or among the entries; the sizes of the longer classes,
// which get the round's room first so that short sorts cannot keep them out for ever; and the index and
// the sum that this stretch has got to.
shared uint bin_first[BINS], class_offset[BINS], next_index[BINS], next_sum[BINS];

void sum_stretches() {
  clear_sums();
  FOR_EACH(i, stretches * TALLY_WORDS) {
    uint amount = load_word(stretch_tallies, i);
    if (amount != 0u) {
      add_to_sum(i % TALLY_WORDS, amount);
      if (i / TALLY_WORDS < workgroup_index()) add_to_sum(TALLY_WORDS + i % TALLY_WORDS, amount);
    }
  }
  barrier();
  FOR_EACH(bin, BINS) {
    uint first = 0u, offset = 0u;
    for (uint other = bin < CLASSES ? 0u : CLASSES; other < bin; ++other) first += sums[other];
    for (uint other = bin + 1u; other < CLASSES; ++other) offset = capped_add(offset, sum(BINS + other));
    tallies[bin] = sums[bin];
    bin_first[bin] = first;
    class_offset[bin] = offset;
    next_index[bin] = sums[TALLY_WORDS + bin];
    next_sum[bin] = sum(TALLY_WORDS + BINS + bin);
  }
  barrier();
}

void store_kind(uint kind) {
  uint bin = CLASSES + kind, run = kinds + kind * HSQ_KIND_WORDS;
  uint workgroups = min(sum(BINS + bin), HSQ_MAX_WORKGROUPS);
  uvec3 grid = grid_for(workgroups);
  [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) store(queue, run + axis, grid[axis]);
  store(queue, run + HSQ_FIRST_ENTRY, bin_first[bin]);
  store(queue, run + HSQ_ENTRY_COUNT, tallies[bin]);
  store(queue, run + HSQ_WORKGROUPS, workgroups);
}

// These two say whether the job fits.
bool list_kernel(uint slot, uint bin, uint size, uint index, uint before) {
  bool fits = before + size <= HSQ_MAX_WORKGROUPS;
  uint entry = entries + (bin_first[bin] + index) * HSQ_ENTRY_WORDS;
  store(queue, entry + HSQ_ENTRY_SLOT, slot);
  store(queue, entry + HSQ_ENTRY_FIRST, before);
  store(queue, entry + HSQ_ENTRY_SIZE, fits ? size : 0u);
  return fits;
}

bool list_sort(uint slot, uint bin, uint size, uint index, uint before) {
  uint offset = capped_add(class_offset[bin], before);
  bool fits = offset + size <= round_sort_count;
  Address work = advance(queue, record_word(slot, HSQ_WORK));
  Address keys = address_from(load_word_pair(work, 0u)), values = address_from(load_word_pair(work, 1u));
  store_sort(sorts, slot, SortRecord(keys, values, offset, fits ? size : 0u));
  if (bin < LONG_CLASS) {
    store(summary, SUMMARY_LIST + bin_first[bin] + index, slot);
  } else {
    uint first = pieces_of(index, before);
    list_pieces(slot, entries_before(bin) + first, pieces_of(index + 1u, capped_add(before, size)) - first);
  }
  return fits;
}

// In a turn, each invocation has one slot. The ready ones line up by bin, and scan their sizes.
shared uint turn_jobs[BINS], turn_sums[INVOCATIONS];

uint sizes_before(bool ready, uint bin, uint rank, uint size) {
  uint place = rank, fullest = 0u;
  for (uint other = 0u; other < BINS; ++other) {
    place += other < bin ? turn_jobs[other] : 0u;
    fullest = max(fullest, turn_jobs[other]);
  }
  for (uint distance = 1u;; distance *= 2u) {
    if (ready) turn_sums[place] = size;
    barrier();
    if (distance >= fullest) break;
    if (rank >= distance) size = capped_add(size, turn_sums[place - distance]);
    barrier();
  }
  return rank == 0u ? 0u : turn_sums[place - 1u];
}

void take_turn(uint slot, bool ready) {
  FOR_EACH(bin, BINS) turn_jobs[bin] = 0u;
  barrier();
  uint bin = 0u, size = 0u, rank = 0u;
  if (ready) {
    size = load_record(slot, HSQ_SIZE);
    bin = bin_of(load_record(slot, HSQ_KIND), size);
    rank = atomicAdd(turn_jobs[bin], 1u);
  }
  barrier();
  uint before = capped_add(sizes_before(ready, bin, rank, size), next_sum[bin]);
  uint index = next_index[bin] + rank;
  bool last = rank + 1u == turn_jobs[bin];
  barrier();
  if (!ready) return;
  if (last) {
    next_index[bin] = index + 1u;
    next_sum[bin] = capped_add(before, size);
  }
  if (bin < CLASSES ? list_sort(slot, bin, size, index, before) : list_kernel(slot, bin, size, index, before)) {
    store(queue, states + slot, STARTED);
  }
}

void main() {
  uvec2 stretch = own_stretch();
  sum_stretches();
  if (workgroup_index() == 0u) {
    store_summary();
    FOR_EACH(kind, kind_count) store_kind(kind);
    if (gl_LocalInvocationIndex == 0u) disown_unless_reset();
  }
  for (uint first = stretch.x; first < stretch.y; first += INVOCATIONS) {
    uint slot = first + gl_LocalInvocationIndex;
    take_turn(slot, slot < stretch.y && load_word(queue, states + slot) == READY);
  }
}
