// The last step of a round. In: the queue, after the STARTED kernels have run. Out: the jobs that
// are complete have ended their events and told their parents, and all that nobody needs is free.
//
// Whoever takes the last count from a job's LIFE completes it. The bit for failure is in that same
// word, so it cannot be missed.
#define KERNEL_MEMBERS
#include "jobs/queue.glsl"

// Of one invocation in one round. It keeps a deep line of parents from taking too long.
const uint MOST_ANCESTORS = 1024u;

// Returns the top of a free list, after making room for `count` there.
uint lower_top(uint in_use, uint count) { return atomic_add(queue, in_use, 0u - count) - count; }

// Neither of these words changes during this step.
bool is_unwanted(uint event) {
  return load_word(queue, event_word(event, HSQ_TAG)) % 2u == 0u && load_word(queue, event_word(event, HSQ_WAITERS)) == 0u;
}

// An unwanted event is freed at once and never shows its outcome, so it cannot be freed twice.
void end_event(uint event, uint outcome) {
  bool unwanted = is_unwanted(event);
  atomic_store(queue, event_word(event, HSQ_OUTCOME), unwanted ? HSQ_FREE : outcome);
  if (unwanted) store(queue, free_events + lower_top(HSQ_EVENTS_IN_USE, 1u), event);
}

// Takes a count from the job's LIFE, and says whether it was the last.
bool let_go(uint slot, inout bool failed) {
  uint life = record_word(slot, HSQ_LIFE);
  if (failed) atomic_or(queue, life, HSQ_LIFE_FAILED);
  uint was = atomic_add(queue, life, ~0u);
  failed = was >= HSQ_LIFE_FAILED;
  return (was & ~HSQ_LIFE_FAILED) == 1u;
}

void complete(uint slot, bool failed) {
  atomic_store(queue, states + slot, HSQ_FREE);
  uint event = load_record(slot, HSQ_EVENT);
  if (event != HSQ_NONE) end_event(event, failed ? HSQ_DID_FAIL : HSQ_SUCCEEDED);
}

// The job ends in the next round instead, as a marker.
void put_off(uint slot) {
  atomic_add(queue, record_word(slot, HSQ_LIFE), 1u);
  store(queue, record_word(slot, HSQ_SIZE), 0u);
  store(queue, record_word(slot, HSQ_WAIT_COUNT), 0u);
  atomic_store(queue, states + slot, HSQ_WAITING);
}

void tell_ancestors(uint slot, bool failed) {
  for (uint told = 0u;; ++told) {
    slot = load_record(slot, HSQ_PARENT);
    if (slot == HSQ_NONE || !let_go(slot, failed)) return;
    if (told == MOST_ANCESTORS) break;
    complete(slot, failed);
    atomic_add(queue, failed ? HSQ_FAILED : HSQ_FINISHED, 1u);
    store(queue, free_jobs + lower_top(HSQ_JOBS_IN_USE, 1u), slot);
  }
  put_off(slot);
}

// Most jobs complete by themselves, and the workgroup counts those together.
shared uint completed_jobs, failed_jobs, top;

void main() {
  if (!was_reset()) return;
  if (gl_LocalInvocationIndex == 0u) completed_jobs = failed_jobs = 0u;
  barrier();

  uint index = own_index(), rank = 0u;
  if (index < event_count) {
    uint outcome = atomic_load(queue, event_word(index, HSQ_OUTCOME));
    if (outcome > HSQ_PENDING && is_unwanted(index)) end_event(index, outcome);
  }
  bool failed = false;
  bool completed = index < job_count && atomic_load(queue, states + index) == STARTED && let_go(index, failed);
  if (completed) {
    rank = atomicAdd(completed_jobs, 1u);
    if (failed) atomicAdd(failed_jobs, 1u);
    complete(index, failed);
    tell_ancestors(index, failed);
  }
  barrier();
  if (completed && rank == 0u) {
    atomic_add(queue, HSQ_FINISHED, completed_jobs - failed_jobs);
    atomic_add(queue, HSQ_FAILED, failed_jobs);
    top = lower_top(HSQ_JOBS_IN_USE, completed_jobs);
  }
  barrier();
  if (completed) store(queue, free_jobs + top + rank, index);
}
