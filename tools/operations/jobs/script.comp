// Acts out a Script; script_run.cpp lays it out. As a kind, it runs the nodes that are kernels.
#include "hotsort/jobs.glsl"

layout(local_size_x = 2) in;

struct Node {
  uint action, wants_event, kind, argument_count, fails, watched, count, waits, wait_count, children, child_count;
  uint grid[3];
  uvec2 keys, values;
};
struct Log {
  uint code, workgroups, checksum, round, seen;
};
const uint KERNEL = 0u, SORT = 1u, RELEASE = 3u, NONE = ~0u;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Nodes { Node at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Events { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Logs { Log at[]; };

layout(push_constant) uniform Push {
  uvec2 queue;
  Nodes nodes;
  Words lists;
  Events events;
  Logs logs;
  uint kind;  // NONE for a stage's own lists, whose begins and sizes are at `stage`.
  uint stage;
  uint round;
  uint key_words;
};

uint argument_of(uint index, uint i) { return index + i * 0x01000193u; }

uint perform(uint index) {
  Node node = nodes.at[index];
  if (node.action == RELEASE) return hotsort_release_event(queue, events.at[lists.at[node.waits]]);
  HotSortJob job = hotsort_marker_job();
  if (node.action == SORT) job = hotsort_sort_job(node.keys, node.values, node.count);
  if (node.action == KERNEL) {
    job = hotsort_kernel_job(node.kind, uvec3(node.grid[0], node.grid[1], node.grid[2]));
    for (uint i = 0u; i < node.argument_count; ++i) hotsort_add_argument(job, argument_of(index, i));
  }
  for (uint i = 0u; i < node.wait_count; ++i) hotsort_add_wait(job, events.at[lists.at[node.waits + i]]);
  if (node.wants_event == 0u) return hotsort_enqueue(queue, job);
  uvec2 event;
  uint code = hotsort_enqueue(queue, job, event);
  events.at[index] = event;
  return code;
}

// Returns the begin and the size of the list that this invocation is to perform.
uvec2 run_kernel() {
  if (!hotsort_begin_job(queue, kind)) return uvec2(0u);
  uint index = hotsort_job_argument(0u);
  Node node = nodes.at[index];
  uvec3 place = hotsort_job_workgroup();
  bool last = place + 1u == hotsort_job_grid();
  if (gl_LocalInvocationIndex == 1u) {
    uint checksum = place.x + place.y * 1000u + place.z * 1000000u + kind;
    // One more than it was given.
    for (uint i = 0u; i <= node.argument_count; ++i) checksum += hotsort_job_argument(i);
    atomicAdd(logs.at[index].workgroups, 1u);
    atomicAdd(logs.at[index].checksum, checksum);
    atomicMax(logs.at[index].round, round);
    if (last && node.fails != 0u) hotsort_fail_job();
    if (last && node.watched != NONE) {
      logs.at[index].seen = Words(nodes.at[node.watched].keys).at[nodes.at[node.watched].count / 2u * key_words];
    }
    return uvec2(0u);
  }
  return place == uvec3(0u) ? uvec2(node.children, node.child_count) : uvec2(0u);
}

void main() {
  uint own = stage + 2u * gl_GlobalInvocationID.x;
  uvec2 list = kind == NONE ? uvec2(lists.at[own], lists.at[own + 1u]) : run_kernel();
  for (uint i = list.x; i < list.x + list.y; ++i) logs.at[lists.at[i]].code = perform(lists.at[i]);
}
