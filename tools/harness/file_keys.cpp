#include "tools/harness/file_keys.h"

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {

FileKeys::FileKeys(const std::string& name, const NpyArray& array, bool bf16,
                   uint32_t least_float_bits)
    : bits_(array.elements.width * 8) {
  const std::string held = array.type_name();
  if (bf16 && held != "uint16" && held != "void16") {
    throw Error("--bf16 takes uint16 or 2-byte void, but ", name, " holds ", held, ".");
  }
  const bool is_half = held == "float16";
  if (is_half || bf16 || held == "void16") {
    const auto own = is_half ? HOTSORT_KEY_F16 : HOTSORT_KEY_BF16;
    type_ = runtime::find_key_type(least_float_bits <= 16 ? own : HOTSORT_KEY_F32);
  } else if (array.kind != 'b' && array.kind != 'i' && array.kind != 'u' && array.kind != 'f') {
    throw Error(name, " holds ", held, ", but keys must be bool, integers or floats.");
  } else if (bits_ < 32 && array.kind != 'f') {
    type_ = runtime::find_key_type(array.kind == 'i' ? HOTSORT_KEY_I32 : HOTSORT_KEY_U32);
  } else {
    type_ = &key_type_of(name, array);
  }
  if (type_->bits == bits_) return;
  shift_ = is_half ? 13 : 32 - bits_;
  ones_ = is_half ? 0x70000000 : 0;
}

Column FileKeys::widen(Column keys) const {
  if (shift_ == 0) return keys;
  return Column::generate(4, keys.size(), [&](size_t i) {
    return keys[i] >> (bits_ - 1) << 31 | ones_ | (keys[i] & low_bits(bits_ - 1)) << shift_;
  });
}

Column FileKeys::narrow(Column keys) const {
  if (shift_ == 0) return keys;
  return Column::generate(bits_ / 8, keys.size(), [&](size_t i) {
    return keys[i] >> 31 << (bits_ - 1) | (keys[i] >> shift_ & low_bits(bits_ - 1));
  });
}

void FileKeys::widen_bit_range(HotSortSort& sort) const {
  if (shift_ == 0 || (sort.flags & HOTSORT_SORT_BIT_RANGE) == 0) return;
  if (sort.low_bit > sort.high_bit || sort.high_bit > bits_) {
    throw Error("The bit range [", sort.low_bit, ", ", sort.high_bit, ") is not within the keys' ",
                bits_, " bits.");
  }
  // The order map turns float16's ones into copies of its sign, so that bit can shift too.
  const bool is_whole = sort.high_bit - sort.low_bit == bits_;
  sort.low_bit = is_whole ? 0 : sort.low_bit + shift_;
  sort.high_bit = is_whole ? 32 : sort.high_bit + shift_;
}

}  // namespace hotsort::tools
