#include <thrust/gather.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "tools/comparison/cub_scans.h"
#include "tools/comparison/cuda_timer.h"

namespace hotsort::comparison {
namespace {

// With no scratch, run(scratch, bytes, stream) only says how much it needs.
template <class Run>
double time_with_scratch(size_t count, const Run& run) {
  size_t bytes = 0;
  check(run(nullptr, bytes, nullptr));
  const DeviceArray scratch(bytes);
  return median_us(count,
                   [&](cudaStream_t stream) { check(run(scratch.as<void>(), bytes, stream)); });
}

// As many elements as the word at `count` says.
Column download_counted(const DeviceArray& array, uint32_t width, const DeviceArray& count) {
  Column column = array.download(width);
  column.bytes.resize(count.download(4)[0] * width);
  return column;
}

template <class Key>
PeerOutcome time_select(const Column& keys, const Column& flags) {
  const DeviceArray in(keys), keep(flags), out(keys.bytes.size()), kept(4);
  const double us =
      time_with_scratch(keys.size(), [&](void* scratch, size_t& bytes, cudaStream_t stream) {
        return cub::DeviceSelect::Flagged(scratch, bytes, in.as<const Key>(),
                                          keep.as<const uint32_t>(), out.as<Key>(), kept.as<int>(),
                                          static_cast<int>(keys.size()), stream);
      });
  return {us, download_counted(out, sizeof(Key), kept)};
}

template <class Key>
PeerOutcome time_run_lengths(const Column& keys) {
  const DeviceArray in(keys), out(keys.bytes.size()), lengths(keys.size() * 4), runs(4);
  const double us =
      time_with_scratch(keys.size(), [&](void* scratch, size_t& bytes, cudaStream_t stream) {
        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, in.as<const Key>(), out.as<Key>(),
                                                  lengths.as<int>(), runs.as<int>(),
                                                  static_cast<int>(keys.size()), stream);
      });
  return {us, download_counted(out, sizeof(Key), runs), download_counted(lengths, 4, runs)};
}

template <class Element>
PeerOutcome time_gather(const Column& words, const Column& indices) {
  const DeviceArray in(words), map(indices), out(indices.size() * sizeof(Element));
  const double us = median_us(indices.size(), [&](cudaStream_t stream) {
    const uint32_t* first = map.as<uint32_t>();
    thrust::gather(thrust::cuda::par_nosync.on(stream), first, first + indices.size(),
                   in.as<const Element>(), out.as<Element>());
  });
  return {us, out.download(4)};
}

}  // namespace

PeerOutcome time_cub_scan(const Column& words) {
  const DeviceArray in(words), out(words.bytes.size());
  const double us =
      time_with_scratch(words.size(), [&](void* scratch, size_t& bytes, cudaStream_t stream) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, in.as<const uint32_t>(),
                                             out.as<uint32_t>(), static_cast<int>(words.size()),
                                             stream);
      });
  return {us, out.download(4)};
}

PeerOutcome time_cub_select(const Column& keys, const Column& flags) {
  return keys.width == 8 ? time_select<uint64_t>(keys, flags) : time_select<uint32_t>(keys, flags);
}

PeerOutcome time_cub_run_lengths(const Column& keys) {
  return keys.width == 8 ? time_run_lengths<uint64_t>(keys) : time_run_lengths<uint32_t>(keys);
}

PeerOutcome time_thrust_gather(const Column& words, uint32_t element_words, const Column& indices) {
  if (element_words == 1) return time_gather<uint32_t>(words, indices);
  if (element_words == 2) return time_gather<uint2>(words, indices);
  return element_words == 3 ? time_gather<uint3>(words, indices)
                            : time_gather<uint4>(words, indices);
}

}  // namespace hotsort::comparison
