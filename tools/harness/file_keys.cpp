#include "tools/harness/file_keys.h"

#include "gen/support/error.h"

namespace hotsort::tools {

FileKeys::FileKeys(const std::string& name, const NpyArray& array, bool bf16)
    : has_bytes_(array.elements.width == 1) {
  const std::string held = array.type_name();
  if (bf16 && held != "uint16" && held != "void16") {
    throw Error("--bf16 takes uint16 or 2-byte void, but ", name, " holds ", held, ".");
  }
  if (bf16 || held == "void16") {
    type_ = runtime::find_key_type(HOTSORT_KEY_BF16);
  } else if (array.kind != 'b' && array.kind != 'i' && array.kind != 'u' && array.kind != 'f') {
    throw Error(name, " holds ", held, ", but keys must be bool, integers or floats.");
  } else if (has_bytes_ && array.kind != 'f') {
    type_ = runtime::find_key_type(array.kind == 'i' ? HOTSORT_KEY_I16 : HOTSORT_KEY_U16);
  } else {
    type_ = &key_type_of(name, array, 16);
  }
}

Column FileKeys::widen(Column keys) const {
  if (!has_bytes_) return keys;
  return Column::generate(2, keys.size(), [&](size_t i) { return keys[i] << 8; });
}

Column FileKeys::narrow(Column keys) const {
  if (!has_bytes_) return keys;
  return Column::generate(1, keys.size(), [&](size_t i) { return keys[i] >> 8; });
}

void FileKeys::widen_bit_range(HotSortSort& sort) const {
  if (!has_bytes_ || (sort.flags & HOTSORT_SORT_BIT_RANGE) == 0) return;
  if (sort.low_bit > sort.high_bit || sort.high_bit > 8) {
    throw Error("The bit range [", sort.low_bit, ", ", sort.high_bit,
                ") is not within the keys' 8 bits.");
  }
  // A range of all 8 bits is the whole key, whose ties do not show.
  sort.low_bit = sort.high_bit - sort.low_bit == 8 ? 0 : sort.low_bit + 8;
  sort.high_bit += 8;
}

}  // namespace hotsort::tools
