// In: anything. Out: a queue with every slot and event free.
#define KERNEL_MEMBERS \
  uint argument_words; \
  uint kind_count;     \
  uint grid_limit_x;   \
  uint grid_limit_y;   \
  uint grid_limit_z;   \
  uint max_sort_count;
#include "jobs/queue.glsl"

void store_head() {
  for (uint word = 0u; word < HSQ_LAYOUT; ++word) store(queue, word, 0u);
  store(queue, HSQ_LAYOUT, HSQ_LAYOUT_1);
  store(queue, HSQ_SIGNATURE, signature);
  store(queue, HSQ_JOB_COUNT, job_count);
  store(queue, HSQ_EVENT_COUNT, event_count);
  store(queue, HSQ_ARGUMENT_WORDS, argument_words);
  store(queue, HSQ_KIND_COUNT, kind_count);
  store(queue, HSQ_GRID_LIMIT, grid_limit_x);
  store(queue, HSQ_GRID_LIMIT + 1u, grid_limit_y);
  store(queue, HSQ_GRID_LIMIT + 2u, grid_limit_z);
  store(queue, HSQ_MAX_SORT_COUNT, max_sort_count);
  store(queue, HSQ_KEY_BYTES, KEY_BITS / 8u);
  store(queue, HSQ_VALUE_BYTES, VALUE_WORDS * 4u);
  store(queue, HSQ_RECORD_WORDS, record_words);
  store(queue, HSQ_STATES, states);
  store(queue, HSQ_RECORDS, records);
  store(queue, HSQ_FREE_JOBS, free_jobs);
  store(queue, HSQ_EVENTS, events);
  store(queue, HSQ_FREE_EVENTS, free_events);
  store(queue, HSQ_KINDS, kinds);
  store(queue, HSQ_ENTRIES, entries);
}

void main() {
  uint index = own_index();
  if (index == 0u) store_head();
  if (index < job_count) {
    store(queue, states + index, HSQ_FREE);
    store(queue, free_jobs + index, index);
  }
  if (index < event_count) {
    // A tag goes on from whatever it was, so that handles from before the reset stay stale. The
    // length of its leap follows the address, so that another queue's handles are stale too.
    uvec2 address = address_words(queue);
    uint leap = ((address.x >> 4 ^ address.y * 0x85EBCA6Bu) * 2u + 1u) * 0x9E3779B1u * 2u;
    uint tag = event_word(index, HSQ_TAG);
    store(queue, tag, (load_word(queue, tag) & ~1u) + leap);
    store(queue, event_word(index, HSQ_OUTCOME), HSQ_FREE);
    store(queue, event_word(index, HSQ_WAITERS), 0u);
    store(queue, free_events + index, index);
  }
}
