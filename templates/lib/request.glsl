// The caller's options, which arrive as one word, and the order of keys that they ask for.
//
//   FIXED_REQUEST  if defined, the only word that the kernel will get
#include "lib/key.glsl"
#include "lib/options.glsl"

// What every sort kernel's push block begins with. See live_count() in lib/source.glsl.
#define REQUEST_MEMBERS  \
  Address count_address; \
  uint count;            \
  uint request;

uint request_from(uint request, uint bit) {
#ifdef FIXED_REQUEST
  request = FIXED_REQUEST;
#endif
  return request >> bit;
}

bool asks(uint request, uint flag) { return (request_from(request, flag) & 1u) != 0u; }
bool is_argsort(uint request) { return VALUE_WORDS == 1u && asks(request, REQUEST_ARGSORT); }
bool has_key_output(uint request) { return VALUE_WORDS != 1u || asks(request, REQUEST_KEY_OUTPUT); }
bool ties_by_value(uint request) { return VALUE_WORDS != 0u && asks(request, REQUEST_TIES_BY_VALUE); }
uint value_bits(uint request) { return request_from(request, REQUEST_VALUE_BITS) & 0xFFu; }

// The bits of a Key that a 16-bit key leaves 0, mapped or not.
const uint UNSTORED_BITS = KEY_BITS - STORED_BITS;
const Key STORED_MASK = Key(~0u << UNSTORED_BITS);

// A bijection under which the wanted order of keys is the unsigned order of their bits. For floats:
// flip all bits of a negative number or the sign of a positive one, then subtract the all-ones
// mantissa, which wraps negative NaNs round to the top. Descending complements the result.
struct KeyOrder {
  Key negative_flip;  // What a set sign bit flips, besides `flip`.
  Key flip;
  Key offset;
  uint low_bit;  // The compared field of a mapped key.
  uint field_bits;
};

KeyOrder key_order(uint request) {
  const Key sign = key_from_top_word(0x80000000u);
  uint kind = request_from(request, REQUEST_KEY_KIND) & 3u;
  uint exponent_bits = STORED_BITS == 64u ? 11u : STORED_BITS == 16u && kind == KEY_KIND_FLOAT ? 5u : 8u;
  Key mantissa = shift_right(STORED_MASK, 1u + exponent_bits) & STORED_MASK;
  bool is_float = kind >= KEY_KIND_FLOAT;
  KeyOrder order;
  order.low_bit = request_from(request, REQUEST_LOW_BIT) & 0xFFu;
  order.field_bits = (request_from(request, REQUEST_HIGH_BIT) & 0xFFu) - order.low_bit;
  order.negative_flip = is_float ? STORED_MASK ^ sign : Key(0u);
  order.flip = kind == KEY_KIND_UNSIGNED ? Key(0u) : sign;
  // In a shorter field the subtraction would carry in from the ignored bits.
  order.offset = is_float && order.field_bits == STORED_BITS ? mantissa : Key(0u);
  if (asks(request, REQUEST_DESCENDING)) {
    order.flip ^= STORED_MASK;  // ~(x - m) is ~x + m.
  } else {
    order.offset = subtract(Key(0u), order.offset);
  }
  return order;
}

Key flip_if_negative(KeyOrder order, Key key) {
  return key ^ (order.negative_flip & uint(int(top_word(key)) >> 31));
}

Key map_key(KeyOrder order, Key key) {
  return add(flip_if_negative(order, key) ^ order.flip, order.offset);
}

Key unmap_key(KeyOrder order, Key mapped) {
  return flip_if_negative(order, subtract(mapped, order.offset) ^ order.flip);
}

// That order, or else the one whose map changes nothing.
KeyOrder order_if(bool wanted, KeyOrder order) {
  if (!wanted) order.negative_flip = order.flip = order.offset = Key(0u);
  return order;
}

// The compared bits of a mapped key, in their places.
Key field_mask(KeyOrder order) {
  return shift_left(shift_right(~Key(0u), KEY_BITS - order.field_bits), order.low_bit);
}

// A mapped key as it is compared. In NumPy's order of whole floats, the zeros become one, and so do the NaNs.
//
// Ascending f32 has the offset 0xFF800001. It maps the zeros to 0x7F800000 and 0x7F800001, which is the sign
// bit plus the offset, and the NaNs from 0xFF000002 up, which is twice the offset. Descending mirrors that.
Key tied(const KeyOrder order, Key mapped) {
  const Key unit = Key(widen(1u << UNSTORED_BITS));
  bool is_float = order.offset != Key(0u), ascends = int(top_word(order.offset)) < 0;
  Key twice = add(order.offset, order.offset), zero = add(key_from_top_word(0x80000000u), order.offset);
  Key least = pick(is_float != ascends, subtract(twice, unit), Key(0u)), most = pick(ascends, twice, ~Key(0u));
  Key other_zero = pick(is_float, subtract(zero, unit), zero);
  return pick(numpy_order(), pick(mapped == other_zero, zero, clamped(mapped, least, most)), mapped);
}

// Its compared bits.
Key compared_bits(const KeyOrder order, Key mapped) { return tied(order, mapped) & field_mask(order); }

// Whether keys that compare equal are the same.
bool compares_all(const KeyOrder order) { return mix(order.field_bits == STORED_BITS, false, numpy_order()); }
