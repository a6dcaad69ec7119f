// The arguments of a pass's kernels, and the arrays that the pass goes between.
//
// Elements go back and forth between the output and the spare arrays, with their keys mapped, in such
// a way that the last pass that runs writes the output. No pass writes what it reads. From one digit's
// pass to the next, 32-bit pairs are records.
#include "block/digit_count.glsl"
#include "sort/radix/schedule.glsl"

layout(push_constant) uniform Push {
  RADIX_MEMBERS
  uint pass_index;
  Address keys_in;
  Address values_in;
  Address keys_out;
  Address values_out;
  Address keys_spare;
  Address values_spare;
  Address rest_out;  // Of the records that those have no room for.
  Address rest_spare;
  Address summary;
  Address table;  // A word for each digit and each tile that looks back, or else each chunk.
  uint some_in_place;
  uint all_in_place;
  uint workgroups;  // That share out the tiles.
};

uint running_passes(const Survey survey) {
  return running_passes(request, survey, some_in_place != 0u, all_in_place != 0u);
}

uint passes_before(const Survey survey) { return bitCount(running_passes(survey) & (1u << pass_index) - 1u); }

// Says whether the pass runs.
bool begin_pass(const Survey survey, uint live, out Pass pass) {
  uint running = running_passes(survey), later = running >> pass_index + 1u;
  bool is_first = passes_before(survey) == 0u, is_last = later == 0u, to_output = bitCount(later) % 2 == 0;
  bool from_input = is_first && !(survey.copied && to_output);

  pass.digit = digit_of_pass(request, pass_index, folds(request, survey));
  pass.from = Source(from_input ? keys_in : to_output ? keys_spare : keys_out,
                     from_input ? values_in : to_output ? values_spare : values_out, is_argsort(request) && from_input, 0u);
  pass.to = Sink(to_output ? keys_out : keys_spare, to_output ? values_out : values_spare,
                 has_key_output(request) || !is_last, true);
  pass.from_records = records_in(!is_first, pass.from.keys, pass.from.values,
                                 to_output ? rest_spare : rest_out, live, TILE_ELEMENTS);
  pass.to_records = records_in((running & ~(1u << RUNS_PASS)) >> pass_index > 1u, pass.to.keys, pass.to.values,
                               to_output ? rest_out : rest_spare, live, TILE_ELEMENTS);
  pass.end = live;
  pass.order = key_order(request);
  pass.maps_keys = from_input;
  pass.unmaps_keys = is_last;
  return (running >> pass_index & 1u) != 0u;
}

bool begin_pass(out Pass pass) {
  uint live = own_count();
  return live != 0u && begin_pass(load_survey(summary), live, pass);
}
