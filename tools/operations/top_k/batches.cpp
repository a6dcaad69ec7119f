#include "tools/operations/top_k/batches.h"

#include <algorithm>
#include <utility>

#include "tools/harness/random.h"

namespace hotsort::tools {
namespace {

constexpr uint32_t kSamplesPerSlice = 256;
constexpr uint32_t kSlicesPerScan = 8;    // Of the whole row.
constexpr uint32_t kPieceKeys = 1 << 16;  // That the host converts or gives out at a time.

Column part_of(const Column& column, size_t first, size_t count) {
  return {column.width, column.bytes.substr(first * column.width, count * column.width)};
}

// The largest of `most`, three quarters of it, and so on, that `fits`; or else 1.
uint32_t largest_that(uint32_t most, const std::function<bool(uint32_t)>& fits) {
  while (most > 1 && !fits(most)) most -= (most - 1) / 4 + 1;
  return most;
}

}  // namespace

TopKBatches::TopKBatches(const Gpu& gpu, const ReadySorter& sorter, const FileKeys& file,
                         TopKCase job)
    : gpu_(gpu), sorter_(sorter), file_(file), job_(std::move(job)) {
  job_.scratch_bytes(sorter_);
}

void TopKBatches::run(uint64_t most_bytes, const Take& take) && {
  // One call needs no copy of the input.
  const uint64_t whole_bytes = bytes_of(job_.row_count, job_.row_length, job_.k);
  if (whole_bytes - job_.keys.bytes.size() <= most_bytes)
    return take(run_on_device(std::move(job_)));

  // The allocator keeps some of what earlier batches have freed.
  const uint64_t batch_bytes = most_bytes / 2;
  const auto fit = [&](uint32_t rows) {
    return bytes_of(rows, job_.row_length, job_.k) <= batch_bytes;
  };
  // An image's rows are short, and its keys must pass through the device's conversions.
  if (fit(1) || sorter_.spec.operation == format::Operation::kTopKImages) {
    const uint32_t rows = largest_that(job_.row_count, fit);
    for (uint64_t row = 0; row < job_.row_count; row += rows)
      take(run_on_device(batch_of(row, std::min<uint64_t>(rows, job_.row_count - row))));
    return;
  }
  const uint32_t slice_keys = largest_that(std::max(job_.row_length, 1U), [&](uint32_t keys) {
    return bytes_of(1, keys, std::min(keys, job_.k)) + uint64_t{4} * (kSlicesPerScan + 1) * keys <=
           batch_bytes;
  });
  for (uint32_t row = 0; row < job_.row_count; ++row) run_in_slices(row, slice_keys, take);
}

// The host's copy of the input is gone before that of the outputs is made.
uint64_t TopKBatches::bytes_of(uint32_t rows, uint32_t length, uint32_t k) const {
  const uint64_t key_bytes = job_.type().bits / 8, input = key_bytes * rows * length;
  const uint64_t outputs = (key_bytes + 4) * rows * k;
  return input + outputs + std::max(input, outputs) +
         like_job(rows, length, k).scratch_bytes(sorter_);
}

TopKCase TopKBatches::like_job(uint32_t rows, uint32_t length, uint32_t k) const {
  TopKCase batch{job_.key_type, {}, rows, length, k, job_.flags};
  batch.options = job_.options;
  return batch;
}

TopKResult TopKBatches::run_on_device(TopKCase batch) const {
  const uint32_t k = batch.k;
  batch.keys = file_.widen(std::move(batch.keys));
  TopKRun run(gpu_, sorter_, std::move(batch), Guards::kOff);
  TopKResult best = read_top_k(run.consume(), k);
  best.keys = file_.narrow(std::move(best.keys));
  return best;
}

TopKCase TopKBatches::batch_of(uint32_t first_row, uint32_t rows) const {
  TopKCase batch = like_job(rows, job_.row_length, job_.k);
  batch.keys = part_of(job_.keys, job_.row_start(first_row), size_t{rows} * job_.row_length);
  if (job_.lengths) batch.lengths = part_of(*job_.lengths, first_row, rows);
  if (job_.begins) batch.begins = part_of(*job_.begins, first_row, rows);
  return batch;
}

// Slice i of the row's order lies from splitter i to the next. Indices split ties.
std::vector<TopKBatches::Candidate> TopKBatches::splitters(uint32_t row,
                                                           uint32_t slice_keys) const {
  const uint32_t begin = job_.live_begin(row), count = job_.live_length(row) - begin;
  const size_t slices = count / slice_keys + 1;
  Random random(row);
  std::vector<uint32_t> indices(slices > 1 ? slices * kSamplesPerSlice : 0);
  for (uint32_t& index : indices) index = begin + random.below(count);
  const Column keys = file_.widen(keys_at(row, indices));
  const KeyRank place_of = job_.best_first();
  std::vector<Candidate> sample(indices.size());
  for (size_t i = 0; i < sample.size(); ++i) sample[i] = {place_of(keys[i]), indices[i]};
  std::sort(sample.begin(), sample.end());

  std::vector<Candidate> chosen = {{0, 0}};
  for (size_t slice = 1; slice < slices; ++slice)
    chosen.push_back(sample[slice * kSamplesPerSlice]);
  chosen.emplace_back(UINT64_MAX, UINT32_MAX);
  return chosen;
}

std::vector<uint32_t> TopKBatches::indices_within(uint32_t row, Candidate first,
                                                  Candidate end) const {
  const KeyRank place_of = job_.best_first();
  std::vector<uint32_t> indices;
  for (uint32_t index = job_.live_begin(row), length = job_.live_length(row); index < length;) {
    const Column keys = file_.widen(
        part_of(job_.keys, job_.row_start(row) + index, std::min(kPieceKeys, length - index)));
    for (size_t i = 0, count = keys.size(); i < count; ++i, ++index) {
      const Candidate own{place_of(keys[i]), index};
      // Few keys pass this test, so its branch is well predicted.
      if (own.first - first.first > end.first - first.first) continue;
      if (first <= own && own < end) indices.push_back(index);
    }
  }
  return indices;
}

std::vector<uint32_t> TopKBatches::those_within(uint32_t row, std::span<const uint32_t> indices,
                                                Candidate first, Candidate end) const {
  const KeyRank place_of = job_.best_first();
  std::vector<uint32_t> within;
  for (size_t done = 0; done < indices.size(); done += kPieceKeys) {
    const auto piece = indices.subspan(done, std::min<size_t>(kPieceKeys, indices.size() - done));
    const Column keys = file_.widen(keys_at(row, piece));
    for (size_t i = 0; i < piece.size(); ++i) {
      const Candidate own{place_of(keys[i]), piece[i]};
      if (first <= own && own < end) within.push_back(piece[i]);
    }
  }
  return within;
}

Column TopKBatches::keys_at(uint32_t row, std::span<const uint32_t> indices) const {
  const size_t start = job_.row_start(row);
  return Column::generate(job_.keys.width, indices.size(), [&](size_t i) {
    return indices[i] == UINT32_MAX ? 0 : job_.keys[start + indices[i]];
  });
}

void TopKBatches::give_winners(uint32_t row, std::span<const uint32_t> indices,
                               const Take& take) const {
  TopKResult piece;
  if (!job_.has(HOTSORT_TOP_K_NO_KEY_OUTPUT)) piece.keys = keys_at(row, indices);
  if (!job_.has(HOTSORT_TOP_K_NO_INDEX_OUTPUT))
    piece.indices = Column::generate(4, indices.size(), [&](size_t i) { return indices[i]; });
  take(std::move(piece));
}

// For a row that is too large by itself. The device takes one slice of its order after another,
// best first, until there are k winners.
void TopKBatches::run_in_slices(uint32_t row, uint32_t slice_keys, const Take& take) const {
  const std::vector<Candidate> bounds = splitters(row, slice_keys);
  const bool unsorted = job_.has(HOTSORT_TOP_K_UNSORTED);
  std::vector<bool> wins(unsorted ? job_.row_length : 0);
  std::vector<uint32_t> scanned;
  uint32_t left = job_.k;
  for (size_t slice = 0; left > 0 && slice + 1 < bounds.size(); ++slice) {
    if (slice % kSlicesPerScan == 0) {
      scanned = std::vector<uint32_t>();
      scanned = indices_within(row, bounds[slice],
                               bounds[std::min(slice + kSlicesPerScan, bounds.size() - 1)]);
    }
    const std::vector<uint32_t> indices =
        those_within(row, scanned, bounds[slice], bounds[slice + 1]);
    const auto count = static_cast<uint32_t>(indices.size());
    TopKCase batch = like_job(1, count, std::min(count, left));
    batch.flags = (batch.flags & ~HOTSORT_TOP_K_NO_INDEX_OUTPUT) | HOTSORT_TOP_K_NO_KEY_OUTPUT;
    batch.keys = keys_at(row, indices);
    const Column places = run_on_device(std::move(batch)).indices;
    std::vector<uint32_t> winners(places.size());
    for (size_t i = 0; i < winners.size(); ++i) winners[i] = indices.at(places[i]);
    left -= winners.size();
    if (unsorted) {
      for (const uint32_t index : winners) wins[index] = true;
    } else {
      give_winners(row, winners, take);
    }
  }

  std::vector<uint32_t> piece;
  const auto add = [&](uint32_t index) {
    piece.push_back(index);
    if (piece.size() == kPieceKeys) give_winners(row, std::exchange(piece, {}), take);
  };
  for (uint32_t index = 0; index < wins.size(); ++index) {
    if (wins[index]) add(index);
  }
  for (; left > 0; --left) add(UINT32_MAX);
  give_winners(row, piece, take);
}

}  // namespace hotsort::tools
