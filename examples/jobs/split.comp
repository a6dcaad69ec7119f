// A workgroup gathers the points of one cell, and enqueues their sort and a kernel that waits for it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

shared uint count, first, placed;

bool is_in_cell(uint id) {
  return uvec2(vec2(points.at[id].x, points.at[id].y) * vec2(gl_NumWorkGroups.xy)) == gl_WorkGroupID.xy;
}

uvec2 address_of(uvec2 array, uint word) {
  uint carry;
  uint low = uaddCarry(array.x, word * 4u, carry);
  return uvec2(low, array.y + carry);
}

// A refusal would show in the queue's status, and would make the next two calls fail too.
void enqueue_cell() {
  uvec2 sorted;
  hotsort_enqueue(queue, hotsort_sort_job(address_of(uvec2(depths), first), address_of(uvec2(ids), first), count), sorted);

  HotSortJob rank = hotsort_kernel_job(RANK_KIND, uvec3((count + 127u) / 128u, 1u, 1u));
  hotsort_add_argument(rank, first);
  hotsort_add_argument(rank, count);
  hotsort_add_wait(rank, sorted);
  hotsort_enqueue(queue, rank);
  hotsort_release_event(queue, sorted);
}

void main() {
  uint own = gl_LocalInvocationIndex;
  if (own == 0u) count = placed = 0u;
  barrier();
  for (uint id = own; id < point_count; id += gl_WorkGroupSize.x) {
    if (is_in_cell(id)) atomicAdd(count, 1u);
  }
  barrier();
  if (own == 0u) {
    first = atomicAdd(listed.at[0], count);
    enqueue_cell();  // No job runs before this dispatch has ended.
  }
  barrier();
  for (uint id = own; id < point_count; id += gl_WorkGroupSize.x) {
    if (!is_in_cell(id)) continue;
    uint place = first + atomicAdd(placed, 1u);
    depths.at[place] = points.at[id].z;
    ids.at[place] = id;
  }
}
