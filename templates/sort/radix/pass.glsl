// The arguments of a pass's kernels, and the arrays that the pass goes between.
//
// Elements go back and forth between the output and a spare array, with their keys mapped, in such
// a way that the last pass that runs writes the output. No pass writes what it reads.
#include "block/digit_count.glsl"
#include "sort/radix/schedule.glsl"

layout(push_constant) uniform Push {
  REQUEST_MEMBERS
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  Address keys_spare;
  Address values_spare;
  Address summary;
  Address table;  // A word for each digit and each tile that looks back, or else each chunk.
  uint pass_index;
  uint some_in_place;
  uint all_in_place;
  uint workgroups;  // That share out the tiles.
};

// Says whether the pass runs. `passes_before` gets how many have run before it.
bool begin_pass(out Pass pass, out uint passes_before) {
  uint running = running_passes(request, summary, some_in_place != 0u, all_in_place != 0u);
  uint passes_after = bitCount(running >> pass_index + 1u);
  passes_before = bitCount(running & (1u << pass_index) - 1u);
  bool is_first = passes_before == 0u, is_last = passes_after == 0u, to_output = passes_after % 2u == 0u;

  pass.digit = digit_of_pass(request, pass_index, folds(request, summary));
  pass.from = Source(is_first ? keys_in : to_output ? keys_spare : keys_out,
                     is_first ? values_in : to_output ? values_spare : values_out, is_argsort(request) && is_first, 0u);
  pass.to = Sink(to_output ? keys_out : keys_spare, to_output ? values_out : values_spare,
                 has_key_output(request) || !is_last, true);
  pass.end = live_count(request, count, count_address);
  pass.order = key_order(request);
  pass.maps_keys = is_first;
  pass.unmaps_keys = is_last;
  pass.room = 0u;
  return (running >> pass_index & 1u) != 0u;
}

bool begin_pass(out Pass pass) {
  uint passes_before;
  return begin_pass(pass, passes_before);
}
