#pragma once

#include "tools/harness/guarded_arrays.h"
#include "tools/operations/segmented/case.h"

namespace hotsort::tools {

// Jobs recorded in one call, on guarded memory with exactly the scratch that they ask for. They can
// be run many times; each run finds the scratch as the last one left it.
class SegmentedRun {
 public:
  SegmentedRun(const Gpu& gpu, const ReadySorter& sorter, std::vector<SegmentedCase> jobs);

  // Change only what lies on the device: the contents of arrays, and counts that are there.
  SegmentedCase& job(size_t index) { return jobs_[index]; }

  // Throws if anything was written but the live segments' outputs and the scratch. The results are
  // as in SegmentedCase::unsorted() outside the segments.
  std::vector<SortResult> run();

 private:
  struct Ids {
    GuardedArrays::Id keys_in, keys_out, values_in, values_out, scratch, count, begins, ends,
        segment_count;
  };
  Ids add_arrays(const ReadySorter& sorter, const SegmentedCase& job);
  void set_inputs(const SegmentedCase& job, const Ids& ids);

  const Gpu& gpu_;
  std::vector<SegmentedCase> jobs_;
  GuardedArrays arrays_;
  std::vector<Ids> ids_;
  std::optional<Commands> commands_;
};

// Runs the jobs in one call, and throws unless each result is the reference's.
void check_segmented_sorts(const Gpu& gpu, const ReadySorter& sorter,
                           const std::vector<SegmentedCase>& jobs);

}  // namespace hotsort::tools
