// The queue as the scheduler sees it. hotsort/jobs.glsl gives the layout; the places of its arrays
// arrive here as push constants, which saves a load.
//
//   KERNEL_MEMBERS  the rest of the push block
#include "hotsort/jobs.glsl"
#include "lib/kernel.glsl"
#include "lib/memory.glsl"

layout(push_constant) uniform Push {
  Address queue;
  uint signature;  // Of the queue's sizes.
  uint job_count;
  uint event_count;
  uint record_words;
  uint states;
  uint records;
  uint free_jobs;
  uint events;
  uint free_events;
  uint kinds;
  uint entries;
  KERNEL_MEMBERS
};

// A job goes from HSQ_WAITING through these states. It is READY once its waits are over, STARTED for
// the one round that runs it, and after that a PARENT until its children are complete.
const uint READY = 2u, STARTED = 3u, PARENT = 4u;

// Memory that was not reset with these sizes may hold anything, and is taken as empty.
bool was_reset() { return atomic_load(queue, HSQ_SIGNATURE) == signature; }

// A round writes its tables even then, and they may lie on the jobs of a queue of other sizes.
void disown_unless_reset() {
  if (was_reset()) return;
  atomic_store(queue, HSQ_SIGNATURE, ~signature);
  store(queue, HSQ_LAYOUT, 0u);
}

uint record_word(uint slot, uint member) { return records + slot * record_words + member; }
uint load_record(uint slot, uint member) { return load_word(queue, record_word(slot, member)); }
uint event_word(uint event, uint member) { return events + event * HSQ_EVENT_WORDS + member; }

uint own_index() { return workgroup_index() * INVOCATIONS + gl_LocalInvocationIndex; }
