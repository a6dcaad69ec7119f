// The API's key types, as the width that picks a target and the kind that a plan takes.
#pragma once

#include <hotsort/hotsort.h>

#include "runtime/format/inputs.h"

namespace hotsort::runtime {

struct KeyType {
  uint32_t id;
  const char* name;
  uint32_t bits;
  format::KeyKind kind;

  bool is_float() const { return kind >= format::KeyKind::kFloat; }
  // Of a float as wide.
  uint32_t mantissa_bits() const {
    if (bits == 16) return kind == format::KeyKind::kBrainFloat ? 7 : 10;
    return bits == 64 ? 52 : 23;
  }
};

inline constexpr KeyType kKeyTypes[] = {
    {HOTSORT_KEY_U32, "u32", 32, format::KeyKind::kUnsigned},
    {HOTSORT_KEY_I32, "i32", 32, format::KeyKind::kSigned},
    {HOTSORT_KEY_F32, "f32", 32, format::KeyKind::kFloat},
    {HOTSORT_KEY_U64, "u64", 64, format::KeyKind::kUnsigned},
    {HOTSORT_KEY_I64, "i64", 64, format::KeyKind::kSigned},
    {HOTSORT_KEY_F64, "f64", 64, format::KeyKind::kFloat},
    {HOTSORT_KEY_F16, "f16", 16, format::KeyKind::kFloat},
    {HOTSORT_KEY_BF16, "bf16", 16, format::KeyKind::kBrainFloat},
    {HOTSORT_KEY_U16, "u16", 16, format::KeyKind::kUnsigned},
    {HOTSORT_KEY_I16, "i16", 16, format::KeyKind::kSigned},
};

// Null if `id` is none.
inline const KeyType* find_key_type(uint32_t id) {
  for (const KeyType& type : kKeyTypes) {
    if (type.id == id) return &type;
  }
  return nullptr;
}

// What follows the key type in `hotsort-gen --types`.
inline const char* value_suffix(uint32_t value_bytes) {
  return value_bytes == 0 ? "" : value_bytes == 4 ? "+u32" : "+u64";
}

}  // namespace hotsort::runtime
