#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/functional>

#include "tools/comparison/cub_sorts.h"
#include "tools/comparison/cuda_timer.h"

namespace hotsort::comparison {
namespace {

template <class Key>
CubOutcome time_keys(CubSort sort, const CubCase& job) {
  const auto count = static_cast<int>(job.keys.size());
  const bool with_values = job.values.width > 0;
  const DeviceArray keys_in(job.keys), keys_out(job.keys.bytes.size());
  const DeviceArray values_in(job.values), values_out(job.values.bytes.size());
  const Key* keys = keys_in.as<Key>();
  const uint32_t* values = values_in.as<uint32_t>();
  Key* sorted_keys = keys_out.as<Key>();
  uint32_t* sorted_values = values_out.as<uint32_t>();

  size_t scratch_bytes = 0;
  // With no scratch, CUB only says how much it needs.
  const auto merge = [&](void* scratch, cudaStream_t stream, auto comes_first) {
    // It is stable, though only the forms in place promise that. The caller verifies it.
    if (with_values) {
      return cub::DeviceMergeSort::SortPairsCopy(scratch, scratch_bytes, keys, values, sorted_keys,
                                                 sorted_values, count, comes_first, stream);
    }
    return cub::DeviceMergeSort::SortKeysCopy(scratch, scratch_bytes, keys, sorted_keys, count,
                                              comes_first, stream);
  };
  const auto run = [&](void* scratch, cudaStream_t stream) {
    using Radix = cub::DeviceRadixSort;
    const int low = job.low_bit, high = job.high_bit;
    if (sort == CubSort::kMerge) {
      return job.descending ? merge(scratch, stream, cuda::std::greater<Key>())
                            : merge(scratch, stream, cuda::std::less<Key>());
    }
    if (with_values && job.descending) {
      return Radix::SortPairsDescending(scratch, scratch_bytes, keys, sorted_keys, values,
                                        sorted_values, count, low, high, stream);
    }
    if (with_values) {
      return Radix::SortPairs(scratch, scratch_bytes, keys, sorted_keys, values, sorted_values,
                              count, low, high, stream);
    }
    if (job.descending) {
      return Radix::SortKeysDescending(scratch, scratch_bytes, keys, sorted_keys, count, low, high,
                                       stream);
    }
    return Radix::SortKeys(scratch, scratch_bytes, keys, sorted_keys, count, low, high, stream);
  };
  check(run(nullptr, nullptr));
  const DeviceArray scratch(scratch_bytes);
  const double us =
      median_us(count, [&](cudaStream_t stream) { check(run(scratch.as<void>(), stream)); });
  return {us, keys_out.download(sizeof(Key)), values_out.download(job.values.width)};
}

}  // namespace

std::string cuda_device_name() {
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

CubOutcome time_cub(CubSort sort, const CubCase& job) {
  if (job.key_type == "u16") return time_keys<uint16_t>(sort, job);
  if (job.key_type == "u32") return time_keys<uint32_t>(sort, job);
  if (job.key_type == "u64") return time_keys<uint64_t>(sort, job);
  if (job.key_type == "f32") return time_keys<float>(sort, job);
  throw Error("The comparison sorts u16, u32, u64 and f32 keys, not ", job.key_type, ".");
}

}  // namespace hotsort::comparison
