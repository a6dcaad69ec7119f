// What wake and start share. Each workgroup takes one stretch of the slots, the same in both.
//
// A ready job falls in a bin: the class of a sort, or else one for each of the app's kinds. A bin's
// tally is its number of jobs and the sum of their sizes.
//
//   MAX_KINDS
//
// KERNEL_MEMBERS must hold `stretch_slots` and `piece_keys`.
#include "jobs/queue.glsl"
#include "segmented/classes.glsl"

const uint BINS = CLASSES + MAX_KINDS, TALLY_WORDS = 2u * BINS;
#define FOR_EACH(i, count) for (uint i = gl_LocalInvocationIndex; i < count; i += INVOCATIONS)

uint bin_of(uint kind, uint size) { return kind == HSQ_SORT ? class_of(size, piece_keys) : CLASSES + kind; }

// The workgroup's first slot, and the one after its last.
uvec2 own_stretch() {
  if (!was_reset()) return uvec2(0u);
  return min(uvec2(workgroup_index(), workgroup_index() + 1u) * stretch_slots, job_count);
}

// Sums stop here, which is more than one round takes of anything.
const uint TOO_MUCH = 1u << 30;
uint capped_add(uint a, uint b) { return min(a + b, TOO_MUCH); }

// Sums that invocations add to at once. One may wrap, but only after it has been marked.
shared uint sums[2u * TALLY_WORDS];
shared uint sum_is_too_much[2u * TALLY_WORDS];

void clear_sums() {
  FOR_EACH(i, 2u * TALLY_WORDS) sums[i] = sum_is_too_much[i] = 0u;
  barrier();
}

void add_to_sum(uint i, uint amount) {
  if (atomicAdd(sums[i], amount) + amount >= TOO_MUCH) atomicOr(sum_is_too_much[i], 1u);
}

uint sum(uint i) { return sum_is_too_much[i] != 0u ? TOO_MUCH : sums[i]; }
