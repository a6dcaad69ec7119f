// A flat sort, as a planner sees it. It comes from the API's inputs, or from another planner that
// wants arrays of its own sorted.
#pragma once

#include "gen/target.h"

namespace hotsort::gen {

// An array that is left out has no bytes.
struct Elements {
  Array keys{0, 0};
  Array values{0, 0};
};

inline Elements select(const Value& condition, const Elements& then, const Elements& otherwise) {
  return {select(condition, then.keys, otherwise.keys),
          select(condition, then.values, otherwise.values)};
}

// The values follow the keys, so that the two arrays can be one of records.
Elements take_elements(Scratch& scratch, ElementWidth element, const Value& count);

struct DeviceCount {
  Value given = 0;
  Array word{0, 0};
  Value typical = 0;      // 0 if unknown.
  Value guest_up_to = 0;  // See SortAlgorithm::guests.
};

// The default is a stable sort of whole unsigned keys, ascending.
struct SortOrder {
  Value key_kind = 0;
  Value descending = 0;
  Value ignored_low_bits = 0;
  Value ignored_high_bits = 0;
  Value ties_by_value = 0;  // Never with an argsort, or without values.
  Value unused_value_bits = 0;
  Value numpy_order = 0;  // Only of whole floats. The kernels know it by lib/options.glsl.
};

struct SortRequest {
  ElementWidth element;
  Value count;  // With a count on the device, the capacity.
  Elements in;
  Elements out;
  DeviceCount device_count = {};
  SortOrder order = {};
  Value argsort = 0;
  Value key_output = 1;
  Value no_scratch = 0;
  Value alone = 0;                  // Whether no other sort shares its barriers.
  Value known_multiprocessors = 0;  // Input::kMultiprocessors, for a band to end by.
  Value out_of_place = !keys_in_place() && !values_in_place();
  // The counts that the algorithm is there for. Others are rare, and need no kernels of their own.
  Range usual_counts = {};
  std::function<void()> after_first_barrier = [] {};  // Of a host.

  // The same for a count that is no larger.
  SortRequest with(const Value& smaller_count, Range usual, const Value& guest_up_to = 0) const;

  // The caller's best guess at the live count; at most `count`.
  Value expected_count() const;
  Value key_bits() const;    // That are compared.
  Value value_bits() const;  // Likewise.
  Value whole_key() const { return key_bits() == element.key_bits; }
  // Whether elements that compare equal can differ, so that their input order shows.
  Value ties_visible() const;
  Value keys_in_place() const { return key_output && in.keys.address == out.keys.address; }
  Value values_in_place() const {
    return element.value_bytes > 0 && !argsort && in.values.address == out.values.address;
  }

  // The options, packed for templates/lib/request.glsl.
  Value word() const;
  // What every sort kernel begins its push block with: `count_address`, `count` and `request`.
  Arguments arguments() const;
};

// Declare the inputs of a HotSortSort. `output_multiple` is the count that the outputs' room is a
// multiple of.
SortRequest read_sort_request(PlanBuilder& plan, ElementWidth element,
                              const Value& output_multiple = 1);

// Where the fields of SortRequest::word() lie.
Macros request_macros();

}  // namespace hotsort::gen
