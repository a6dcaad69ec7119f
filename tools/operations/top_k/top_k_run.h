// Top-k jobs on a device, in one call, with every array between guards. The sorter's operation
// chooses between buffers and images.
#pragma once

#include <deque>

#include "tools/harness/guarded_arrays.h"
#include "tools/operations/top_k/row_images.h"

namespace hotsort::tools {

uint64_t top_k_scratch_bytes(const ReadySorter& sorter, const HotSortTopK& request);
void record_top_k(const ReadySorter& sorter, VkCommandBuffer commands,
                  const std::vector<HotSortTopK>& requests);

class TopKRun {
 public:
  // `jobs` must outlive it. Arrays of keys begin `skipped_keys` past a multiple of 256 bytes.
  TopKRun(const Gpu& gpu, const ReadySorter& sorter, std::span<const TopKCase> jobs,
          uint32_t skipped_keys = 1);

  // Submits the one recorded command buffer; scratch holds what the last run left. Throws if it
  // wrote outside its outputs and scratch.
  std::vector<TopKResult> run();

 private:
  struct Ids {
    GuardedArrays::Id keys_in, keys_out, indices_out, lengths, scratch;
  };

  const Gpu& gpu_;
  std::span<const TopKCase> jobs_;
  GuardedArrays arrays_;
  std::vector<Ids> ids_;
  std::deque<TopKImages> images_;  // One for each job, or none.
  std::optional<Commands> commands_;
};

// Throws unless all results equal the reference.
void check_top_k(const Gpu& gpu, const ReadySorter& sorter, std::span<const TopKCase> jobs,
                 uint32_t skipped_keys = 1);

}  // namespace hotsort::tools
