// A HotSortSort, as a planner sees it.
#pragma once

#include "gen/target.h"

namespace hotsort::gen {

struct SortRequest {
  // Declares the inputs. `output_multiple` is the count that the outputs' room is a multiple of.
  SortRequest(PlanBuilder& plan, ElementWidth element, const Value& output_multiple = 1);
  // The same request for another count, to ask what scratch that would take.
  SortRequest(const SortRequest& request, const Value& other_count);

  ElementWidth element;
  Value count;  // With a count on the device, the capacity.
  Value count_on_device;
  Value expected_count;  // The caller's best guess at the live count; at most `count`.
  Value key_kind;
  Value descending;
  Value argsort;
  Value key_output;
  Value ties_by_value;  // Never with an argsort, or without values.
  Value value_bits;
  Value low_bit;
  Value high_bit;
  Value no_scratch;

  // Those that the request leaves out have no bytes.
  Array count_word;
  Array keys_in;
  Array keys_out;
  Array values_in;
  Array values_out;

  Value whole_key() const { return high_bit - low_bit == element.key_bits; }
  // Whether elements that compare equal can differ, so that their input order shows.
  Value ties_visible() const { return !whole_key() || (element.value_bytes > 0 && !ties_by_value); }
  // Whether neither the keys nor the values are sorted in place.
  Value out_of_place() const;

  // The options, packed for templates/lib/request.glsl.
  Value word() const;
  // What every sort kernel begins its push block with: `count_address`, `count` and `request`.
  Arguments arguments() const;
};

// Where the fields of SortRequest::word() lie.
Macros request_macros();

}  // namespace hotsort::gen
