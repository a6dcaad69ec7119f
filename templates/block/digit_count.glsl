// A pass of a radix sort over elements in memory, and the histogram of its digits.
//
// Every invocation of the workgroup must reach each call.
#include "block/digit.glsl"
#include "block/tile.glsl"
#include "lib/records.glsl"
#include "lib/sink.glsl"

struct Pass {
  Digit digit;
  Source from;
  Sink to;
  uint end;  // Of the elements to take.
  KeyOrder order;
  bool maps_keys;    // As they are loaded,
  bool unmaps_keys;  // and as they are stored.
  // Where these are used, they take the place of `from` and `to`. No tile lies in two of their parts.
  Records from_records;
  Records to_records;
};

Pass pass_between(const Digit digit, const Source from, const Sink to, uint end, const KeyOrder order, bool maps_keys,
                  bool unmaps_keys) {
  return Pass(digit, from, to, end, order, maps_keys, unmaps_keys, own_records(from.keys), own_records(to.keys));
}

uint digit_of_mapped(const Pass pass, Key key) { return extract(pass.digit, tied(pass.order, key)); }
uint digit_of_mapped(const Pass pass, Key key, Value value) { return extract(pass.digit, tied(pass.order, key), value); }

// The tile that begins at element `first`, as load_tile() gives it.
void load_pass_tile(const Pass pass, uint first, inout Tile tile) {
  if (pass.from_records.used) {
    Address records = record_at(pass.from_records, first);
    FOR_EACH_ROW(r) load_record(records, min(tile_place(r), pass.end - 1u - first), tile.key[r], tile.value[r]);
  } else {
    load_tile(pass.from, first, pass.end, tile);
  }
}

// A word for each digit. It is a count here; a scatter uses it too.
shared uint digit_words[RADIX];

void clear_digit_words() {
  FOR_EACH_OWNED(k) digit_words[owned_digit(k)] = 0u;
  barrier();
}

uint digit_of_key(const Pass pass, Key key) {
  return digit_of_mapped(pass, map_key(order_if(pass.maps_keys, pass.order), key));
}

bool counts_values(const Pass pass) { return VALUE_WORDS != 0u && pass.digit.of_value; }

uint digit_of_record(const Pass pass, Address records, uint index) {
  Key key;
  Value value;
  load_record(records, index, key, value);
  return digit_of_mapped(pass, map_key(order_if(mix(false, pass.maps_keys, in_records()), pass.order), key), value);
}

// Leaves the counts of the elements from `begin` on in digit_words, after a barrier.
void count_digits(const Pass pass, uint begin) {
  clear_digit_words();
  for (uint first = begin + invocation(); first < pass.end; first += TILE_ELEMENTS) {
    uint digits[ROWS];
#define COUNTED(r) min(first + r * INVOCATIONS, pass.end - 1u)
    if (pass.from_records.used) {
      uint tile_first = first - invocation();
      Address records = record_at(pass.from_records, tile_first);
      FOR_EACH_ROW(r) digits[r] = digit_of_record(pass, records, COUNTED(r) - tile_first);
    } else if (counts_values(pass)) {
      FOR_EACH_ROW(r) digits[r] = extract(pass.digit, load_or_make_value(pass.from, COUNTED(r)));
    } else {
      FOR_EACH_ROW(r) digits[r] = digit_of_key(pass, load_key(pass.from, COUNTED(r)));
    }
    FOR_EACH_ROW(r) if (first + r * INVOCATIONS < pass.end) atomicAdd(digit_words[digits[r]], 1u);
  }
  barrier();
}

// The same for the whole tile that begins at `first`, in few registers and little code.
void count_digits_slowly(const Pass pass, uint first) {
  clear_digit_words();
  [[dont_unroll]] for (uint r = 0u; r < ROWS; ++r) {
    uint index = first + tile_place(r);
    uint digit = pass.from_records.used ? digit_of_record(pass, record_at(pass.from_records, first), tile_place(r))
                 : counts_values(pass)  ? extract(pass.digit, load_or_make_value(pass.from, index))
                                        : digit_of_key(pass, load_key(pass.from, index));
    atomicAdd(digit_words[digit], 1u);
  }
  barrier();
}
