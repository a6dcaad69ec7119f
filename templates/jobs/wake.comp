// The first step of a round. In: the queue. Out: jobs whose waits are over are READY, or STARTED if
// they have nothing to run; and for each workgroup, the tallies of its READY jobs.
#define KERNEL_MEMBERS     \
  Address stretch_tallies; \
  uint stretch_slots;      \
  uint piece_keys;
#include "jobs/bins.glsl"

// Even a job that is bound to fail sees out all its waits, so that its own event ends after theirs.
uint state_after_waits(uint slot) {
  uint waits = load_record(slot, HSQ_WAIT_COUNT);
  bool failed = false;
  for (uint i = 0u; i < waits; ++i) {
    uint outcome = load_word(queue, event_word(load_record(slot, HSQ_WAITS + i), HSQ_OUTCOME));
    if (outcome == HSQ_PENDING) return HSQ_WAITING;
    failed = failed || outcome == HSQ_DID_FAIL;
  }
  for (uint i = 0u; i < waits; ++i) atomic_add(queue, event_word(load_record(slot, HSQ_WAITS + i), HSQ_WAITERS), ~0u);
  if (failed) store(queue, record_word(slot, HSQ_LIFE), HSQ_LIFE_FAILED | 1u);
  return failed || load_record(slot, HSQ_SIZE) == 0u ? STARTED : READY;
}

void wake(uint slot) {
  uint was = load_word(queue, states + slot), state = was;
  if (was == STARTED) state = PARENT;
  if (was == HSQ_WAITING) state = state_after_waits(slot);
  if (state != was) store(queue, states + slot, state);
  if (state == READY) {
    uint size = load_record(slot, HSQ_SIZE), bin = bin_of(load_record(slot, HSQ_KIND), size);
    add_to_sum(bin, 1u);
    add_to_sum(BINS + bin, size);
  }
}

void main() {
  uvec2 stretch = own_stretch();
  clear_sums();
  for (uint slot = stretch.x + gl_LocalInvocationIndex; slot < stretch.y; slot += INVOCATIONS) wake(slot);
  barrier();
  FOR_EACH(i, TALLY_WORDS) store(stretch_tallies, workgroup_index() * TALLY_WORDS + i, sum(i));
}
