#pragma once

#include "tools/harness/guarded_arrays.h"
#include "tools/operations/sort/case.h"

namespace hotsort::tools {

// Jobs recorded in one call, on guarded memory with exactly the scratch that they ask for. They can
// be run many times; each run finds the scratch as the last one left it.
class SortRun {
 public:
  SortRun(const Gpu& gpu, const ReadySorter& sorter, std::vector<SortCase> jobs);

  // Change only `device_count`, and the contents of `keys` and `values`.
  SortCase& job(size_t index) { return jobs_[index]; }
  void fill_scratch(char byte);

  // Throws if anything was written but the live outputs and the scratch.
  std::vector<SortResult> run();

  // As the last run left it.
  std::string_view scratch(size_t index) const { return arrays_.downloaded(ids_[index].scratch); }

  // run() in its three parts, to submit several together.
  void upload();
  VkCommandBuffer commands() const { return commands_->handle(); }
  std::vector<SortResult> download();

 private:
  struct Ids {
    GuardedArrays::Id keys_in, keys_out, values_in, values_out, scratch, count;
  };
  Ids add_arrays(const SortCase& job);
  size_t room(const SortCase& job, size_t count) const;

  const Gpu& gpu_;
  const ReadySorter& sorter_;
  std::vector<SortCase> jobs_;
  GuardedArrays arrays_;
  std::vector<Ids> ids_;
  std::optional<Commands> commands_;
};

SortResult run_sort(const Gpu& gpu, const ReadySorter& sorter, SortCase job);

// Runs the jobs in one call, and throws unless each result is the reference's.
void check_sorts(const Gpu& gpu, const ReadySorter& sorter, const std::vector<SortCase>& jobs);

}  // namespace hotsort::tools
