// What an app chooses as it makes a sorter. Each is a specialization constant, so that other sorters do
// not pay for it. The ids are format::Option's.
//
//   MAY_TIE_FLOATS  1 if the kernel has NumPy's float order
//   MAY_INTERLEAVE  1 if it has records
//
// These are functions because an expression of such constants would be an OpSpecConstantOp.
#if MAY_TIE_FLOATS
layout(constant_id = 0) const bool NUMPY_ORDER = false;
bool numpy_order() { return NUMPY_ORDER; }
#else
bool numpy_order() { return false; }
#endif

// With records, each array of keys, in scratch too, has the values between its keys. It then takes up the
// room of the array of values as well, whose address means nothing.
#if MAY_INTERLEAVE
layout(constant_id = 1) const bool RECORDS = false;
layout(constant_id = 2) const bool VALUE_FIRST = false;
bool in_records() { return RECORDS; }
bool value_first() { return VALUE_FIRST; }
#else
bool in_records() { return false; }
bool value_first() { return false; }
#endif
