#include "tools/operations/top_k/top_k_run.h"

#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

bool on_images(const ReadySorter& sorter) {
  return sorter.spec.operation == format::Operation::kTopKImages;
}

}  // namespace

uint64_t top_k_scratch_bytes(const ReadySorter& sorter, const HotSortTopK& request) {
  VkDeviceSize bytes = 0;
  check_runtime(on_images(sorter) ? sorter.sorter.images_scratch_bytes(request, bytes)
                                  : sorter.sorter.scratch_bytes(request, bytes));
  return bytes;
}

void record_top_k(const ReadySorter& sorter, VkCommandBuffer commands,
                  const std::vector<HotSortTopK>& requests) {
  const auto count = static_cast<uint32_t>(requests.size());
  check_runtime(on_images(sorter) ? sorter.sorter.record_images(commands, requests.data(), count)
                                  : sorter.sorter.record(commands, requests.data(), count));
}

TopKRun::TopKRun(const Gpu& gpu, const ReadySorter& sorter, std::span<const TopKCase> jobs,
                 uint32_t skipped_keys)
    : gpu_(gpu), jobs_(jobs), arrays_(gpu) {
  for (const TopKCase& job : jobs) {
    // This comes first, since it refuses sizes that nothing should allocate.
    const uint64_t scratch_bytes = top_k_scratch_bytes(sorter, job.request());
    if (on_images(sorter)) images_.emplace_back(gpu, sorter, job);
    const std::string_view keys = on_images(sorter) ? std::string_view() : job.keys.bytes;
    const std::string_view lengths = job.lengths ? job.lengths->bytes : std::string_view();
    const auto slots = [&](uint32_t unless) {
      return on_images(sorter) || job.has(unless) ? 0 : uint64_t{job.row_count} * job.k;
    };
    const uint32_t key_offset = job.keys.width * skipped_keys;
    ids_.push_back(
        {arrays_.add("keys_in", keys.size(), key_offset, keys),
         arrays_.add("keys_out", slots(HOTSORT_TOP_K_NO_KEY_OUTPUT) * job.keys.width, key_offset),
         arrays_.add("indices_out", slots(HOTSORT_TOP_K_NO_INDEX_OUTPUT) * 4, 4),
         arrays_.add("row_lengths", lengths.size(), 4, lengths),
         arrays_.add("scratch", scratch_bytes, HOTSORT_SCRATCH_ALIGNMENT)});
  }
  arrays_.allocate();

  std::vector<HotSortTopK> requests;
  for (size_t i = 0; i < jobs.size(); ++i) {
    HotSortTopK& request = requests.emplace_back(jobs[i].request());
    request.keys_in = arrays_.memory(ids_[i].keys_in);
    request.keys_out = arrays_.memory(ids_[i].keys_out);
    request.indices_out = arrays_.memory(ids_[i].indices_out);
    request.row_lengths = arrays_.memory(ids_[i].lengths);
    request.scratch = arrays_.memory(ids_[i].scratch);
    if (on_images(sorter)) request.images = images_[i].set();
  }
  commands_.emplace(gpu,
                    [&](VkCommandBuffer commands) { record_top_k(sorter, commands, requests); });
}

std::vector<TopKResult> TopKRun::run() {
  arrays_.upload();
  gpu_.submit({commands_->handle()});
  for (const Ids& ids : ids_) {
    for (const GuardedArrays::Id id : {ids.keys_out, ids.indices_out, ids.scratch}) {
      arrays_.allow_all(id);
    }
  }
  arrays_.download();

  std::vector<TopKResult> results;
  for (size_t i = 0; i < jobs_.size(); ++i) {
    arrays_.set(ids_[i].scratch, arrays_.downloaded(ids_[i].scratch));
    results.push_back(
        !images_.empty()
            ? images_[i].download(jobs_[i])
            : TopKResult{{jobs_[i].keys.width, std::string(arrays_.downloaded(ids_[i].keys_out))},
                         {4, std::string(arrays_.downloaded(ids_[i].indices_out))}});
  }
  return results;
}

void check_top_k(const Gpu& gpu, const ReadySorter& sorter, std::span<const TopKCase> jobs,
                 uint32_t skipped_keys) {
  const TopKCase* blamed = jobs.size() == 1 ? &jobs.front() : nullptr;
  try {
    const std::vector<TopKResult> results = TopKRun(gpu, sorter, jobs, skipped_keys).run();
    for (size_t i = 0; i < jobs.size(); ++i) {
      blamed = &jobs[i];
      expect_same(results[i], reference_top_k(jobs[i]));
    }
  } catch (const Error& error) {
    throw Error(blamed ? blamed->describe() : concat(jobs.size(), " problems in one call"), ": ",
                error.what());
  }
}

}  // namespace hotsort::tools
