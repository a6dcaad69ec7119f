// A kind of job: tells each point of a sorted cell its place there.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

void main() {
  if (!hotsort_begin_job(queue, RANK_KIND)) return;
  uint first = hotsort_job_argument(0u), count = hotsort_job_argument(1u);
  uint rank = hotsort_job_workgroup().x * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  if (rank < count) ranks.at[ids.at[first + rank]] = rank;
}
