// Uses every public name of both GLSL headers. As a dispatch it enqueues a sort, and a job that waits
// for it. That job sorts the first 64 pairs again, descending.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "hotsort/jobs.glsl"
#include "sort.glsl"

layout(local_size_x = HOTSORT_INVOCATIONS) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Push {
  uvec2 queue;
  Words keys;
  Words values;
  uint count;
  uint is_job;
};

const uint CODES[] = {HOTSORT_JOB_OK, HOTSORT_JOB_QUEUE_FULL, HOTSORT_JOB_EVENTS_FULL, HOTSORT_JOB_TOO_MANY_WAITS,
                      HOTSORT_JOB_TOO_MANY_ARGUMENTS, HOTSORT_JOB_UNKNOWN_KIND, HOTSORT_JOB_GRID_TOO_LARGE,
                      HOTSORT_JOB_STALE_EVENT, HOTSORT_JOB_SORT_TOO_LONG, HOTSORT_JOB_BAD_ARRAY, HOTSORT_JOB_NOT_A_QUEUE};

void enqueue() {
  uvec2 sorted;
  hotsort_enqueue(queue, hotsort_sort_job(uvec2(keys), uvec2(values), count), sorted);
  HotSortJob job = hotsort_kernel_job(0u, uvec3(1u));
  hotsort_add_argument(job, hotsort_enqueue(queue, hotsort_kernel_job(1u, uvec3(1u))));
  for (uint i = 0u; i < 8u && i < HOTSORT_JOB_MAX_WAITS; ++i) hotsort_add_wait(job, sorted);
  hotsort_enqueue(queue, job);
  hotsort_enqueue(queue, hotsort_marker_job());
  hotsort_release_event(queue, sorted);
}

void run_job() {
  bool right = hotsort_job_argument(0u) == HOTSORT_JOB_UNKNOWN_KIND && hotsort_job_workgroup() + 1u == hotsort_job_grid() &&
               HOTSORT_LANES * HOTSORT_ROWS == HOTSORT_SLAB_KEYS && HOTSORT_SLAB_KEYS * HOTSORT_SUBGROUPS == HOTSORT_BLOCK_KEYS;
  for (uint code = 0u; code < CODES.length(); ++code) right = right && CODES[code] == code;
  for (uint r = 0u; r < HOTSORT_ROWS; ++r) {
    hotsort_keys[r] = keys.at[hotsort_subgroup() * HOTSORT_SLAB_KEYS + hotsort_slab_index(r)];
    hotsort_values[r] = values.at[hotsort_block_index(r)];
  }
  hotsort_sort_subgroup(HOTSORT_SLAB_KEYS, false);
  for (uint r = 0u; r < HOTSORT_ROWS; ++r) {
    uint before = hotsort_key_before(r, 0u);
    right = right && before <= hotsort_keys[r] && hotsort_slab_rank(r) == hotsort_lane() * HOTSORT_ROWS + r;
  }
  hotsort_sort_workgroup(HOTSORT_BLOCK_KEYS, true);
  hotsort_to_linear();
  hotsort_to_ranked();
  for (uint r = 0u; r < HOTSORT_ROWS; ++r) {
    keys.at[hotsort_block_rank(r)] = hotsort_keys[r];
    values.at[hotsort_block_rank(r)] = hotsort_values[r];
  }
  if (!right) hotsort_fail_job();
}

void main() {
  if (is_job == 0u) {
    if (gl_LocalInvocationIndex == 0u) enqueue();
  } else if (hotsort_begin_job(queue, 0u)) {
    run_job();
  }
}
