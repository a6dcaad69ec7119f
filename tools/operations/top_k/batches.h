// Runs a file's top-k in parts, for a device whose memory is the host's.
#pragma once

#include "tools/harness/file_keys.h"
#include "tools/operations/top_k/case.h"

namespace hotsort::tools {

class TopKBatches {
 public:
  // The keys of `job` are packed rows, of the file's type. It throws if the runtime would refuse
  // the whole.
  TopKBatches(const Gpu& gpu, const ReadySorter& sorter, const FileKeys& file, TopKCase job);

  // Gives `take` the results piece after piece, with keys of the file's type. No batch holds much
  // more than `most_bytes`, on the host and the device together.
  using Take = std::function<void(TopKResult piece)>;
  void run(uint64_t most_bytes, const Take& take) &&;

 private:
  // A key's place in the order, and its index.
  using Candidate = std::pair<uint64_t, uint32_t>;

  uint64_t bytes_of(uint32_t rows, uint32_t length, uint32_t k) const;
  TopKCase like_job(uint32_t rows, uint32_t length, uint32_t k) const;
  TopKResult run_on_device(TopKCase batch) const;
  TopKCase batch_of(uint32_t first_row, uint32_t rows) const;

  std::vector<Candidate> splitters(uint32_t row, uint32_t slice_keys) const;
  std::vector<uint32_t> indices_within(uint32_t row, Candidate first, Candidate end) const;
  std::vector<uint32_t> those_within(uint32_t row, std::span<const uint32_t> indices,
                                     Candidate first, Candidate end) const;
  Column keys_at(uint32_t row, std::span<const uint32_t> indices) const;
  void give_winners(uint32_t row, std::span<const uint32_t> indices, const Take& take) const;
  void run_in_slices(uint32_t row, uint32_t slice_keys, const Take& take) const;

  const Gpu& gpu_;
  const ReadySorter& sorter_;
  const FileKeys& file_;
  TopKCase job_;
};

}  // namespace hotsort::tools
