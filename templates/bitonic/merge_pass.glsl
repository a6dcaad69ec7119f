// What the passes of one doubling share. They make sorted spans of `span` elements from pairs of
// sorted halves.
#include "lib/request.glsl"

#define MERGE_PASS_MEMBERS \
  REQUEST_MEMBERS          \
  Address keys;            \
  Address values;          \
  uint span;               \
  uint backwards;

uint ordered_workgroup_index(uint backwards) {
  return backwards != 0u ? workgroup_count() - 1u - workgroup_index() : workgroup_index();
}

// Whether `index` lies in a span with anything in its right half. Any other span is sorted already.
bool span_needs_merge(uint index, uint span, uint total) {
  return index < total && index / span * span + span / 2u < total;
}
