#include "tools/operations/sort/sort_run.h"

#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {

SortRun::SortRun(const Gpu& gpu, const ReadySorter& sorter, std::vector<SortCase> jobs)
    : gpu_(gpu), sorter_(sorter), jobs_(std::move(jobs)), arrays_(gpu) {
  for (const SortCase& job : jobs_) ids_.push_back(add_arrays(job));
  arrays_.allocate();
  std::vector<HotSortSort> sorts;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    HotSortSort& sort = sorts.emplace_back(jobs_[i].request());
    sort.keys_in = arrays_.memory(ids_[i].keys_in);
    sort.keys_out = arrays_.memory(ids_[i].keys_out);
    sort.values_in = arrays_.memory(ids_[i].values_in);
    sort.values_out = arrays_.memory(ids_[i].values_out);
    sort.scratch = arrays_.memory(ids_[i].scratch);
    sort.device_count = arrays_.memory(ids_[i].count);
  }
  commands_.emplace(gpu, [&](VkCommandBuffer commands) {
    check_runtime(
        sorter.sorter.record(commands, sorts.data(), static_cast<uint32_t>(sorts.size())));
  });
}

size_t SortRun::room(const SortCase& job, size_t count) const {
  if (!job.has(HOTSORT_SORT_SLAB_ORDER)) return count;
  const size_t slab = size_t{sorter_.target.slab_lanes} * sorter_.target.slab_rows;
  return (count + slab - 1) / slab * slab;
}

SortRun::Ids SortRun::add_arrays(const SortCase& job) {
  VkDeviceSize scratch_bytes = 0;
  check_runtime(sorter_.sorter.scratch_bytes(job.request(), scratch_bytes));
  const size_t count = room(job, job.keys.size());
  const auto add = [&](const char* name, uint32_t width) {
    return arrays_.add(name, count * width, width);
  };
  Ids ids{};
  ids.keys_in = add("keys_in", job.keys.width);
  ids.keys_out = job.keys_in_place ? ids.keys_in : add("keys_out", job.keys.width);
  ids.values_in = add("values_in", job.value_bytes());
  ids.values_out = job.values_in_place ? ids.values_in : add("values_out", job.value_bytes());
  ids.scratch = arrays_.add("scratch", scratch_bytes, HOTSORT_SCRATCH_ALIGNMENT);
  ids.count = arrays_.add("device_count", job.device_count ? 4 : 0, 4);
  return ids;
}

void SortRun::fill_scratch(char byte) {
  for (const Ids& ids : ids_)
    arrays_.set(ids.scratch, std::string(arrays_.memory(ids.scratch).bytes, byte));
}

void SortRun::upload() {
  for (size_t i = 0; i < jobs_.size(); ++i) {
    arrays_.set(ids_[i].keys_in, jobs_[i].keys.bytes);
    arrays_.set(ids_[i].values_in, jobs_[i].values.bytes);
    arrays_.set(ids_[i].count,
                Column(4, std::vector<uint64_t>{jobs_[i].device_count.value_or(0)}).bytes);
  }
  arrays_.upload();
}

std::vector<SortResult> SortRun::download() {
  const auto key_width = [](const SortCase& job) {
    return job.has(HOTSORT_SORT_NO_KEY_OUTPUT) ? 0 : job.keys.width;
  };
  for (size_t i = 0; i < jobs_.size(); ++i) {
    const size_t live = room(jobs_[i], jobs_[i].live_count());
    arrays_.allow(ids_[i].keys_out, live * key_width(jobs_[i]));
    arrays_.allow(ids_[i].values_out, live * jobs_[i].value_bytes());
    arrays_.allow_all(ids_[i].scratch);
  }
  arrays_.download();

  std::vector<SortResult> results;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    const size_t live = room(jobs_[i], jobs_[i].live_count());
    const auto column = [&](GuardedArrays::Id id, uint32_t width) {
      return Column(width, std::string(arrays_.downloaded(id).substr(0, live * width)));
    };
    results.push_back({column(ids_[i].keys_out, key_width(jobs_[i])),
                       column(ids_[i].values_out, jobs_[i].value_bytes())});
    arrays_.set(ids_[i].scratch, arrays_.downloaded(ids_[i].scratch));
  }
  return results;
}

std::vector<SortResult> SortRun::run() {
  upload();
  gpu_.submit({commands()});
  return download();
}

SortResult run_sort(const Gpu& gpu, const ReadySorter& sorter, SortCase job) {
  std::vector<SortCase> jobs;
  jobs.push_back(std::move(job));
  return std::move(SortRun(gpu, sorter, std::move(jobs)).run().front());
}

void check_sorts(const Gpu& gpu, const ReadySorter& sorter, const std::vector<SortCase>& jobs) {
  const SortCase* blamed = jobs.size() == 1 ? &jobs.front() : nullptr;
  try {
    const std::vector<SortResult> results = SortRun(gpu, sorter, jobs).run();
    for (size_t i = 0; i < jobs.size(); ++i) {
      blamed = &jobs[i];
      expect_same(results[i], reference_sort(jobs[i], sorter.target));
    }
  } catch (const Error& error) {
    throw Error(blamed ? blamed->describe() : concat(jobs.size(), " sorts in one call"), ": ",
                error.what());
  }
}

}  // namespace hotsort::tools
