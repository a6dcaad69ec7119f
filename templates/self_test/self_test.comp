// Writes HOTSORT_SELF_TEST_PASSED if subgroups are what the other kernels take them for: full, LANES
// wide, and numbered without gaps. Some drivers report more lanes than they run.
#include "lib/memory.glsl"
#include "lib/subgroup.glsl"

layout(push_constant) uniform Push { Address verdict; };

const uint PASSED = 0x600Du;

// How many sound invocations claim each index.
shared uint claims[INVOCATIONS];

void main() {
  claims[gl_LocalInvocationIndex] = 0u;
  barrier();

  uint faults = uint(count_lanes(ballot(true)) != LANES);
  faults += uint(subgroup_inclusive_add(1u) != lane() + 1u);
  faults += uint(shuffle_xor(invocation(), LANES - 1u) != (invocation() ^ (LANES - 1u)));
  if (faults == 0u && invocation() < INVOCATIONS) atomicAdd(claims[invocation()], 1u);
  barrier();

  if (gl_LocalInvocationIndex == 0u) {
    uint sound = 0u;
    for (uint i = 0u; i < INVOCATIONS; ++i) sound += uint(claims[i] == 1u);
    store(verdict, 0u, sound == INVOCATIONS ? PASSED : 0u);
  }
}
