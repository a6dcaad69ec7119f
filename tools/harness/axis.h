// The axis of a file that a command works along. The device takes rows, so it is moved last.
#pragma once

#include "tools/harness/npy.h"

namespace hotsort::tools {

class Axis {
 public:
  // A negative `number` counts from the end. Throws if the file `name` has no such axis.
  Axis(const std::string& name, const NpyArray& array, int64_t number);

  // Whether moving it changes the order of the elements.
  bool is_strided() const { return stride_ > 1; }
  // The elements from one along it to the next, before it is moved.
  uint64_t stride() const { return stride_; }

  void move_last(NpyArray& array) const;
  // The axis may have got another length meanwhile.
  void move_back(NpyArray& array) const;

 private:
  int64_t index_;
  uint64_t stride_ = 1;  // In elements.
};

}  // namespace hotsort::tools
