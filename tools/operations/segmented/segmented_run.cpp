#include "tools/operations/segmented/segmented_run.h"

#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

std::string_view bytes_of(const std::vector<uint32_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * 4};
}

}  // namespace

SegmentedRun::SegmentedRun(const Gpu& gpu, const ReadySorter& sorter,
                           std::vector<SegmentedCase> jobs)
    : gpu_(gpu), jobs_(std::move(jobs)), arrays_(gpu) {
  for (const SegmentedCase& job : jobs_) ids_.push_back(add_arrays(sorter, job));
  arrays_.allocate();
  std::vector<HotSortSort> wholes(jobs_.size());
  std::vector<HotSortSegmentedSort> sorts;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    HotSortSort& whole = wholes[i] = jobs_[i].sort.request();
    whole.keys_in = arrays_.memory(ids_[i].keys_in);
    whole.keys_out = arrays_.memory(ids_[i].keys_out);
    whole.values_in = arrays_.memory(ids_[i].values_in);
    whole.values_out = arrays_.memory(ids_[i].values_out);
    whole.scratch = arrays_.memory(ids_[i].scratch);
    whole.device_count = arrays_.memory(ids_[i].count);
    HotSortSegmentedSort& sort = sorts.emplace_back(jobs_[i].request());
    sort.sort = &whole;
    sort.begins = arrays_.memory(ids_[i].begins);
    sort.ends = arrays_.memory(ids_[i].ends);
    sort.device_segment_count = arrays_.memory(ids_[i].segment_count);
  }
  commands_.emplace(gpu, [&](VkCommandBuffer commands) {
    check_runtime(
        sorter.sorter.record(commands, sorts.data(), static_cast<uint32_t>(sorts.size())));
  });
}

SegmentedRun::Ids SegmentedRun::add_arrays(const ReadySorter& sorter, const SegmentedCase& job) {
  const SortCase& sort = job.sort;
  const HotSortSort whole = sort.request();
  HotSortSegmentedSort request = job.request();
  request.sort = &whole;
  VkDeviceSize scratch_bytes = 0;
  check_runtime(sorter.sorter.scratch_bytes(request, scratch_bytes));
  const auto add = [&](const char* name, size_t count, uint32_t width) {
    return arrays_.add(name, count * width, width);
  };
  const size_t count = sort.keys.size();
  Ids ids{};
  ids.keys_in = add("keys_in", count, sort.keys.width);
  ids.keys_out = sort.keys_in_place ? ids.keys_in : add("keys_out", count, sort.keys.width);
  ids.values_in = add("values_in", count, sort.value_bytes());
  ids.values_out =
      sort.values_in_place ? ids.values_in : add("values_out", count, sort.value_bytes());
  ids.scratch = arrays_.add("scratch", scratch_bytes, HOTSORT_SCRATCH_ALIGNMENT);
  ids.count = add("device_count", sort.device_count ? 1 : 0, 4);
  ids.begins = add("begins", job.begins.size(), 4);
  ids.ends = add("ends", job.ends.size(), 4);
  ids.segment_count = add("device_segment_count", job.device_segment_count ? 1 : 0, 4);
  return ids;
}

void SegmentedRun::set_inputs(const SegmentedCase& job, const Ids& ids) {
  arrays_.set(ids.keys_in, job.sort.keys.bytes);
  arrays_.set(ids.values_in, job.sort.values.bytes);
  arrays_.set(ids.count, bytes_of({job.sort.device_count.value_or(0)}));
  arrays_.set(ids.begins, bytes_of(job.begins));
  arrays_.set(ids.ends, bytes_of(job.ends));
  arrays_.set(ids.segment_count, bytes_of({job.device_segment_count.value_or(0)}));
}

std::vector<SortResult> SegmentedRun::run() {
  for (size_t i = 0; i < jobs_.size(); ++i) set_inputs(jobs_[i], ids_[i]);
  arrays_.upload();
  gpu_.submit({commands_->handle()});

  std::vector<SortResult> results;
  results.reserve(jobs_.size());
  for (const SegmentedCase& job : jobs_) results.push_back(job.unsorted());
  const auto for_each_output = [&](const auto& visit) {
    for (size_t i = 0; i < jobs_.size(); ++i) {
      for (const Span& span : jobs_[i].spans()) {
        for (const auto& [id, column] : {std::pair(ids_[i].keys_out, &results[i].keys),
                                         std::pair(ids_[i].values_out, &results[i].values)}) {
          visit(id, column->bytes, span.begin * column->width, span.size * column->width);
        }
      }
    }
  };
  for_each_output([&](GuardedArrays::Id id, std::string&, size_t offset, size_t bytes) {
    if (bytes > 0) arrays_.allow(id, bytes, offset);
  });
  for (const Ids& ids : ids_) arrays_.allow_all(ids.scratch);
  arrays_.download();
  for_each_output([&](GuardedArrays::Id id, std::string& result, size_t offset, size_t bytes) {
    arrays_.downloaded(id).copy(result.data() + offset, bytes, offset);
  });
  for (const Ids& ids : ids_) arrays_.set(ids.scratch, arrays_.downloaded(ids.scratch));
  return results;
}

void check_segmented_sorts(const Gpu& gpu, const ReadySorter& sorter,
                           const std::vector<SegmentedCase>& jobs) {
  std::string blamed = jobs.size() == 1 ? jobs[0].describe() : "Several sorts in one call";
  try {
    const std::vector<SortResult> results = SegmentedRun(gpu, sorter, jobs).run();
    for (size_t i = 0; i < jobs.size(); ++i) {
      blamed = jobs[i].describe();
      expect_same(results[i], reference_sort(jobs[i]));
    }
  } catch (const Error& error) {
    throw Error(blamed, ": ", error.what());
  }
}

}  // namespace hotsort::tools
