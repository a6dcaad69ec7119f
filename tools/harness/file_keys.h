// The key type of a file. One that is too narrow for an operation is widened to a 32-bit type with
// the same order, and zero bits narrow to zero bits:
//
//   int8     sxxxxxxx          ->  int32    sxxxxxxx 00000000 00000000 00000000
//   float16  seeeeemm mmmmmmmm ->  float32  s111eeee emmmmmmm mmm00000 00000000
//
// The ones keep infinities and NaNs what they are. The other types go as int8 does.
#pragma once

#include "tools/harness/npy.h"

namespace hotsort::tools {

class FileKeys {
 public:
  // Throws if the file `name` holds no keys. `bf16` reads uint16 as that, as 2-byte void always is.
  // The operation takes floats from `least_float_bits` up.
  FileKeys(const std::string& name, const NpyArray& array, bool bf16, uint32_t least_float_bits);

  // As the device gets them.
  const runtime::KeyType& type() const { return *type_; }

  Column widen(Column keys) const;
  Column narrow(Column keys) const;
  // Turns a bit range of the file's keys into one of the device's.
  void widen_bit_range(HotSortSort& sort) const;

 private:
  const runtime::KeyType* type_;
  uint32_t bits_;       // In the file.
  uint32_t shift_ = 0;  // Of all bits but the highest, which stays the highest.
  uint32_t ones_ = 0;
};

}  // namespace hotsort::tools
