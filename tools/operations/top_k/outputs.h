// The files that `hotsort top-k` writes.
#pragma once

#include "tools/harness/axis.h"
#include "tools/operations/top_k/batches.h"

namespace hotsort::tools {

struct TopKOutput {
  std::string path;  // Empty if it is not wanted.
  Column TopKResult::* column;
  NpyArray array;  // With the axis last, and no elements.
};

// Runs the batches, and writes all outputs or none. The first to be written is never held whole,
// unless the axis is strided. `input_bytes` is the size of the file of keys.
void write_top_k(TopKBatches batches, const Gpu& gpu, uint64_t input_bytes, const Axis& axis,
                 const std::vector<TopKOutput>& outputs);

}  // namespace hotsort::tools
