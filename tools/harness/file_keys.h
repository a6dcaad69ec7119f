// The key type of a file. Bytes are widened to 16 bits, as the high half, which keeps their order.
#pragma once

#include "tools/harness/npy.h"

namespace hotsort::tools {

class FileKeys {
 public:
  // Throws if the file `name` holds no keys. `bf16` reads uint16 as that, as 2-byte void always is.
  FileKeys(const std::string& name, const NpyArray& array, bool bf16);
  explicit FileKeys(const runtime::KeyType& type) : type_(&type), has_bytes_(false) {}

  // As the device gets them.
  const runtime::KeyType& type() const { return *type_; }

  Column widen(Column keys) const;
  Column narrow(Column keys) const;
  // Turns a bit range of the file's keys into one of the device's.
  void widen_bit_range(HotSortSort& sort) const;

 private:
  const runtime::KeyType* type_;
  bool has_bytes_;
};

}  // namespace hotsort::tools
