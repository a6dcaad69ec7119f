// HotSort's job queue, for an app's compute shaders. Include this before other declarations, since
// it turns on extensions. A queue is its memory's device address, low word first.
//
// To describe a job:
//
//   HotSortJob hotsort_kernel_job(uint kind, uvec3 grid)   A dispatch of one of the app's kinds.
//   HotSortJob hotsort_sort_job(uvec2 keys, uvec2 values, uint count)
//                                                          In place. `values` may be uvec2(0).
//   HotSortJob hotsort_marker_job()                        No work.
//   void hotsort_add_argument(inout HotSortJob job, uint word)
//   void hotsort_add_wait(inout HotSortJob job, uvec2 event)
//
// These return a HOTSORT_JOB_* code, and never wait:
//
//   uint hotsort_enqueue(uvec2 queue, HotSortJob job)
//   uint hotsort_enqueue(uvec2 queue, HotSortJob job, out uvec2 event)
//   uint hotsort_release_event(uvec2 queue, uvec2 event)
//
// In the shader of a kind, every invocation begins with the first of these, and returns if that is
// false. It is the same across a workgroup. What a job then enqueues in its own queue is its child.
//
//   bool hotsort_begin_job(uvec2 queue, uint kind)
//   uvec3 hotsort_job_grid()                In place of gl_NumWorkGroups.
//   uvec3 hotsort_job_workgroup()           In place of gl_WorkGroupID.
//   uint hotsort_job_argument(uint index)   0 past the last.
//   void hotsort_fail_job()                 The invocation goes on.
//
// The members of HotSortJob, and names that begin with hsq, Hsq or HSQ, are private.
#ifndef HOTSORT_JOBS_GLSL
#define HOTSORT_JOBS_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

const uint HOTSORT_JOB_OK = 0u;
const uint HOTSORT_JOB_QUEUE_FULL = 1u;
const uint HOTSORT_JOB_EVENTS_FULL = 2u;
const uint HOTSORT_JOB_TOO_MANY_WAITS = 3u;
const uint HOTSORT_JOB_TOO_MANY_ARGUMENTS = 4u;
const uint HOTSORT_JOB_UNKNOWN_KIND = 5u;
const uint HOTSORT_JOB_GRID_TOO_LARGE = 6u;
const uint HOTSORT_JOB_STALE_EVENT = 7u;  // Released, another queue's, from before a reset, or from a failed enqueue.
const uint HOTSORT_JOB_SORT_TOO_LONG = 8u;
const uint HOTSORT_JOB_BAD_ARRAY = 9u;    // Null or misaligned; or values, but the sorter has none.
const uint HOTSORT_JOB_NOT_A_QUEUE = 10u;  // The memory has had no reset.

const uint HOTSORT_JOB_MAX_WAITS = 8u;

// ---- The queue's memory ----
//
// The scheduler in every bundle is compiled from this too, so it is part of the bundle format.
// Shaders only take slots and events, and the scheduler only gives them back, never at the same
// time. So nothing here waits or tries again.

const uint HSQ_LAYOUT_1 = 0x31514A48u;

// The first words are HotSortJobStatus. The last two of those are also the tops of the free lists.
const uint HSQ_FINISHED = 0u, HSQ_FAILED = 1u, HSQ_REFUSED = 2u, HSQ_JOBS_IN_USE = 3u, HSQ_EVENTS_IN_USE = 4u;
// The reset writes these, in a cache line of their own.
const uint HSQ_LAYOUT = 32u, HSQ_SIGNATURE = 33u, HSQ_JOB_COUNT = 34u, HSQ_EVENT_COUNT = 35u,
           HSQ_ARGUMENT_WORDS = 36u, HSQ_KIND_COUNT = 37u, HSQ_GRID_LIMIT = 38u, HSQ_MAX_SORT_COUNT = 41u,
           HSQ_KEY_BYTES = 42u, HSQ_VALUE_BYTES = 43u, HSQ_RECORD_WORDS = 44u;
// Each of these holds the word at which an array begins.
const uint HSQ_STATES = 45u, HSQ_RECORDS = 46u, HSQ_FREE_JOBS = 47u, HSQ_EVENTS = 48u, HSQ_FREE_EVENTS = 49u,
           HSQ_KINDS = 50u, HSQ_ENTRIES = 51u;

const uint HSQ_NONE = ~0u;

// A slot's state, and its record. LIFE counts the job itself and its incomplete children. SIZE is
// in workgroups or elements, and 0 for no work. WORK is a grid, or two addresses.
const uint HSQ_FREE = 0u, HSQ_WAITING = 1u;
const uint HSQ_KIND = 0u, HSQ_SIZE = 1u, HSQ_LIFE = 2u, HSQ_PARENT = 3u, HSQ_EVENT = 4u, HSQ_WAIT_COUNT = 5u,
           HSQ_ARGUMENT_COUNT = 6u, HSQ_WORK = 8u, HSQ_WAITS = 12u, HSQ_ARGUMENTS = 20u;
const uint HSQ_SORT = ~0u;                 // A KIND.
const uint HSQ_LIFE_FAILED = 0x80000000u;  // A bit of LIFE.

// An event. Its TAG counts up, and is odd while the app holds it. A handle is an index and a tag.
const uint HSQ_TAG = 0u, HSQ_OUTCOME = 1u, HSQ_WAITERS = 2u, HSQ_EVENT_WORDS = 3u;
const uint HSQ_PENDING = 1u, HSQ_SUCCEEDED = 2u, HSQ_DID_FAIL = 3u;  // An OUTCOME, unless HSQ_FREE.

// A kind in this round: an indirect grid of rows HSQ_GRID_WIDTH long, and its run of the entries.
const uint HSQ_FIRST_ENTRY = 3u, HSQ_ENTRY_COUNT = 4u, HSQ_WORKGROUPS = 5u, HSQ_KIND_WORDS = 6u;
const uint HSQ_GRID_WIDTH = 4096u, HSQ_MAX_WORKGROUPS = HSQ_GRID_WIDTH * 65535u;
// An entry gives a job a range of its kind's workgroups. The ranges rise.
const uint HSQ_ENTRY_SLOT = 0u, HSQ_ENTRY_FIRST = 1u, HSQ_ENTRY_SIZE = 2u, HSQ_ENTRY_WORDS = 3u;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer HsqWords { uint at[]; };
#define HSQ_AT(queue, index) HsqWords(queue).at[index]

uint hsq_record(uvec2 queue, uint slot) { return HSQ_AT(queue, HSQ_RECORDS) + slot * HSQ_AT(queue, HSQ_RECORD_WORDS); }
uint hsq_event(uvec2 queue, uint index) { return HSQ_AT(queue, HSQ_EVENTS) + index * HSQ_EVENT_WORDS; }

// ---- Describing a job ----

const uint HSQ_MAX_ARGUMENTS = 32u;

struct HotSortJob {
  bool is_kernel;
  uint kind_or_count;
  uvec4 work;
  uint wait_count;
  uvec2 waits[HOTSORT_JOB_MAX_WAITS];
  uint argument_count;
  uint arguments[HSQ_MAX_ARGUMENTS];
};

HotSortJob hsq_job(bool is_kernel, uint kind_or_count, uvec4 work) {
  HotSortJob job;
  job.is_kernel = is_kernel;
  job.kind_or_count = kind_or_count;
  job.work = work;
  job.wait_count = job.argument_count = 0u;
  return job;
}

HotSortJob hotsort_kernel_job(uint kind, uvec3 grid) { return hsq_job(true, kind, uvec4(grid, 0u)); }
HotSortJob hotsort_sort_job(uvec2 keys, uvec2 values, uint count) { return hsq_job(false, count, uvec4(keys, values)); }
HotSortJob hotsort_marker_job() { return hsq_job(false, 0u, uvec4(0u)); }

// One too many is counted but not kept, so that the enqueue fails.
void hotsort_add_argument(inout HotSortJob job, uint word) {
  if (job.argument_count < HSQ_MAX_ARGUMENTS) job.arguments[job.argument_count] = word;
  ++job.argument_count;
}

void hotsort_add_wait(inout HotSortJob job, uvec2 event) {
  if (job.wait_count < HOTSORT_JOB_MAX_WAITS) job.waits[job.wait_count] = event;
  ++job.wait_count;
}

// ---- Inside a job ----

uvec2 hsq_own_queue = uvec2(0u);
uint hsq_own_slot = HSQ_NONE;
uint hsq_own_workgroup = 0u;

bool hotsort_begin_job(uvec2 queue, uint kind) {
  if (kind >= HSQ_AT(queue, HSQ_KIND_COUNT)) return false;
  uint run = HSQ_AT(queue, HSQ_KINDS) + kind * HSQ_KIND_WORDS;
  uint entries = HSQ_AT(queue, HSQ_ENTRIES) + HSQ_AT(queue, run + HSQ_FIRST_ENTRY) * HSQ_ENTRY_WORDS;
  uint workgroup = gl_WorkGroupID.y * HSQ_GRID_WIDTH + gl_WorkGroupID.x;
  uint low = 0u, high = HSQ_AT(queue, run + HSQ_ENTRY_COUNT), workgroups = HSQ_AT(queue, run + HSQ_WORKGROUPS);
  if (workgroup >= workgroups) return false;
  // A bisection, whose first guess is right if all grids are alike.
  for (uint guess = min(workgroup / (workgroups / high), high - 1u); low < high; guess = (low + high) / 2u) {
    uint entry = entries + guess * HSQ_ENTRY_WORDS, first = HSQ_AT(queue, entry + HSQ_ENTRY_FIRST);
    if (workgroup < first) {
      high = guess;
    } else if (workgroup - first >= HSQ_AT(queue, entry + HSQ_ENTRY_SIZE)) {
      low = guess + 1u;
    } else {
      hsq_own_queue = queue;
      hsq_own_slot = HSQ_AT(queue, entry + HSQ_ENTRY_SLOT);
      hsq_own_workgroup = workgroup - first;
      return true;
    }
  }
  return false;
}

#define HSQ_OWN(member) HSQ_AT(hsq_own_queue, hsq_record(hsq_own_queue, hsq_own_slot) + (member))

uvec3 hotsort_job_grid() { return uvec3(HSQ_OWN(HSQ_WORK), HSQ_OWN(HSQ_WORK + 1u), HSQ_OWN(HSQ_WORK + 2u)); }

uvec3 hotsort_job_workgroup() {
  uvec3 grid = hotsort_job_grid();
  uint row = hsq_own_workgroup / grid.x;
  return uvec3(hsq_own_workgroup % grid.x, row % grid.y, row / grid.y);
}

uint hotsort_job_argument(uint index) {
  if (index >= HSQ_OWN(HSQ_ARGUMENT_COUNT)) return 0u;
  return HSQ_OWN(HSQ_ARGUMENTS + index);
}

void hotsort_fail_job() { atomicOr(HSQ_OWN(HSQ_LIFE), HSQ_LIFE_FAILED); }

// ---- Enqueuing ----

bool hsq_is_queue(uvec2 queue) { return queue != uvec2(0u) && HSQ_AT(queue, HSQ_LAYOUT) == HSQ_LAYOUT_1; }

// Whether the event is held; if so, its tag goes up by `step`.
bool hsq_step_tag(uvec2 queue, uvec2 event, uint step) {
  if (event.x >= HSQ_AT(queue, HSQ_EVENT_COUNT) || event.y % 2u == 0u) return false;
  return atomicCompSwap(HSQ_AT(queue, hsq_event(queue, event.x) + HSQ_TAG), event.y, event.y + step) == event.y;
}

uint hsq_check_kernel(uvec2 queue, uint kind, uvec3 grid) {
  if (kind >= HSQ_AT(queue, HSQ_KIND_COUNT)) return HOTSORT_JOB_UNKNOWN_KIND;
  for (uint axis = 0u; axis < 3u; ++axis) {
    if (grid[axis] > HSQ_AT(queue, HSQ_GRID_LIMIT + axis)) return HOTSORT_JOB_GRID_TOO_LARGE;
  }
  if (any(equal(grid, uvec3(0u)))) return HOTSORT_JOB_OK;
  return grid.x <= HSQ_MAX_WORKGROUPS / grid.y / grid.z ? HOTSORT_JOB_OK : HOTSORT_JOB_GRID_TOO_LARGE;
}

uint hsq_check_sort(uvec2 queue, uvec2 keys, uvec2 values, uint count) {
  if (count == 0u) return HOTSORT_JOB_OK;
  if (count > HSQ_AT(queue, HSQ_MAX_SORT_COUNT)) return HOTSORT_JOB_SORT_TOO_LONG;
  uint value_bytes = HSQ_AT(queue, HSQ_VALUE_BYTES);
  bool keys_fit = keys != uvec2(0u) && keys.x % HSQ_AT(queue, HSQ_KEY_BYTES) == 0u;
  bool values_fit = values == uvec2(0u) || (value_bytes != 0u && values.x % value_bytes == 0u);
  return keys_fit && values_fit ? HOTSORT_JOB_OK : HOTSORT_JOB_BAD_ARRAY;
}

uint hsq_check(uvec2 queue, HotSortJob job) {
  if (job.wait_count > HOTSORT_JOB_MAX_WAITS) return HOTSORT_JOB_TOO_MANY_WAITS;
  if (job.argument_count > min(HSQ_AT(queue, HSQ_ARGUMENT_WORDS), HSQ_MAX_ARGUMENTS)) {
    return HOTSORT_JOB_TOO_MANY_ARGUMENTS;
  }
  for (uint i = 0u; i < job.wait_count; ++i) {
    if (!hsq_step_tag(queue, job.waits[i], 0u)) return HOTSORT_JOB_STALE_EVENT;
  }
  if (job.is_kernel) return hsq_check_kernel(queue, job.kind_or_count, job.work.xyz);
  return hsq_check_sort(queue, job.work.xy, job.work.zw, job.kind_or_count);
}

// Once the top has reached the end, each step past it is taken back, so it stays there.
uint hsq_take(uvec2 queue, uint in_use, uint count, uint free_list) {
  uint top = atomicAdd(HSQ_AT(queue, in_use), 1u);
  if (top < HSQ_AT(queue, count)) return HSQ_AT(queue, HSQ_AT(queue, free_list) + top);
  atomicAdd(HSQ_AT(queue, in_use), ~0u);
  return HSQ_NONE;
}

void hsq_fill_slot(uvec2 queue, uint slot, HotSortJob job, uint event) {
  uint record = hsq_record(queue, slot);
  uint parent = queue == hsq_own_queue ? hsq_own_slot : HSQ_NONE;
  if (parent != HSQ_NONE) atomicAdd(HSQ_OWN(HSQ_LIFE), 1u);
  HSQ_AT(queue, HSQ_AT(queue, HSQ_STATES) + slot) = HSQ_WAITING;
  HSQ_AT(queue, record + HSQ_KIND) = job.is_kernel ? job.kind_or_count : HSQ_SORT;
  HSQ_AT(queue, record + HSQ_SIZE) = job.is_kernel ? job.work.x * job.work.y * job.work.z : job.kind_or_count;
  HSQ_AT(queue, record + HSQ_LIFE) = 1u;
  HSQ_AT(queue, record + HSQ_PARENT) = parent;
  HSQ_AT(queue, record + HSQ_EVENT) = event;
  HSQ_AT(queue, record + HSQ_WAIT_COUNT) = job.wait_count;
  HSQ_AT(queue, record + HSQ_ARGUMENT_COUNT) = job.argument_count;
  for (uint i = 0u; i < 4u; ++i) HSQ_AT(queue, record + HSQ_WORK + i) = job.work[i];
  for (uint i = 0u; i < job.argument_count; ++i) HSQ_AT(queue, record + HSQ_ARGUMENTS + i) = job.arguments[i];
  for (uint i = 0u; i < job.wait_count; ++i) {
    HSQ_AT(queue, record + HSQ_WAITS + i) = job.waits[i].x;
    atomicAdd(HSQ_AT(queue, hsq_event(queue, job.waits[i].x) + HSQ_WAITERS), 1u);
  }
}

// The event is taken first. If no slot is left, no enqueue can succeed before a round has ended,
// and that round takes the event back.
uint hsq_claim(uvec2 queue, HotSortJob job, bool wants_event, inout uvec2 event) {
  uint index = HSQ_NONE;
  if (wants_event) {
    index = hsq_take(queue, HSQ_EVENTS_IN_USE, HSQ_EVENT_COUNT, HSQ_FREE_EVENTS);
    if (index == HSQ_NONE) return HOTSORT_JOB_EVENTS_FULL;
  }
  uint slot = hsq_take(queue, HSQ_JOBS_IN_USE, HSQ_JOB_COUNT, HSQ_FREE_JOBS);
  if (wants_event) HSQ_AT(queue, hsq_event(queue, index) + HSQ_OUTCOME) = slot == HSQ_NONE ? HSQ_DID_FAIL : HSQ_PENDING;
  if (slot == HSQ_NONE) return HOTSORT_JOB_QUEUE_FULL;
  hsq_fill_slot(queue, slot, job, index);
  if (wants_event) event = uvec2(index, atomicAdd(HSQ_AT(queue, hsq_event(queue, index) + HSQ_TAG), 1u) + 1u);
  return HOTSORT_JOB_OK;
}

uint hsq_enqueue(uvec2 queue, HotSortJob job, bool wants_event, out uvec2 event) {
  event = uvec2(0u);
  if (!hsq_is_queue(queue)) return HOTSORT_JOB_NOT_A_QUEUE;
  uint code = hsq_check(queue, job);
  if (code == HOTSORT_JOB_OK) code = hsq_claim(queue, job, wants_event, event);
  if (code != HOTSORT_JOB_OK) atomicAdd(HSQ_AT(queue, HSQ_REFUSED), 1u);
  return code;
}

uint hotsort_enqueue(uvec2 queue, HotSortJob job, out uvec2 event) { return hsq_enqueue(queue, job, true, event); }

uint hotsort_enqueue(uvec2 queue, HotSortJob job) {
  uvec2 no_event;
  return hsq_enqueue(queue, job, false, no_event);
}

uint hotsort_release_event(uvec2 queue, uvec2 event) {
  if (!hsq_is_queue(queue)) return HOTSORT_JOB_NOT_A_QUEUE;
  return hsq_step_tag(queue, event, 1u) ? HOTSORT_JOB_OK : HOTSORT_JOB_STALE_EVENT;
}

#endif  // HOTSORT_JOBS_GLSL
