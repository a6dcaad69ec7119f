#include <algorithm>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/functional>
#include <functional>
#include <memory>
#include <vector>

#include "gen/support/error.h"
#include "tools/comparison/cub_sorts.h"

namespace hotsort::comparison {
namespace {

using tools::Column;
using Call = std::function<void(cudaStream_t)>;

void check(cudaError_t result) {
  if (result != cudaSuccess) throw Error("CUDA failed: ", cudaGetErrorString(result), ".");
}

// A CUDA object, from the functions that make and destroy it.
template <class Object, class Make>
std::shared_ptr<Object> own(cudaError_t (*destroy)(Object*), Make make) {
  Object* object = nullptr;
  check(make(&object));
  return {object, destroy};
}

class DeviceArray {
 public:
  explicit DeviceArray(size_t bytes)
      : bytes_(bytes), memory_(own(cudaFree, [&](void** memory) {
          return cudaMalloc(memory, std::max<size_t>(bytes, 1));
        })) {}
  explicit DeviceArray(const Column& column) : DeviceArray(column.bytes.size()) {
    check(cudaMemcpy(memory_.get(), column.bytes.data(), bytes_, cudaMemcpyHostToDevice));
  }

  template <class Element>
  Element* as() const {
    return static_cast<Element*>(memory_.get());
  }
  Column download(uint32_t width) const {
    Column column(width, std::string(bytes_, 0));
    check(cudaMemcpy(column.bytes.data(), memory_.get(), bytes_, cudaMemcpyDeviceToHost));
    return column;
  }

 private:
  size_t bytes_;
  std::shared_ptr<void> memory_;
};

// The time of one call, in each of `repeats` replays of `calls` calls. All are queued behind
// `burst` more, so that the host's pace is not timed.
std::vector<double> replay_us(const Call& call, int calls, int burst, int repeats) {
  const auto stream = own(cudaStreamDestroy, cudaStreamCreate);
  const auto graph = own(cudaGraphDestroy, [&](cudaGraph_t* made) {
    check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
    for (int i = 0; i < calls; ++i) call(stream.get());
    return cudaStreamEndCapture(stream.get(), made);
  });
  const auto replay = own(cudaGraphExecDestroy, [&](cudaGraphExec_t* made) {
    return cudaGraphInstantiateWithFlags(made, graph.get(), 0);
  });
  std::vector<std::shared_ptr<CUevent_st>> marks;
  for (int i = 0; i <= repeats; ++i) {
    marks.push_back(own(cudaEventDestroy, [](cudaEvent_t* made) { return cudaEventCreate(made); }));
  }

  for (int i = 0; i < burst; ++i) check(cudaGraphLaunch(replay.get(), stream.get()));
  for (int i = 0; i <= repeats; ++i) {
    check(cudaEventRecord(marks[i].get(), stream.get()));
    if (i < repeats) check(cudaGraphLaunch(replay.get(), stream.get()));
  }
  check(cudaStreamSynchronize(stream.get()));
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    float ms = 0;
    check(cudaEventElapsedTime(&ms, marks[i].get(), marks[i + 1].get()));
    times.push_back(ms * 1000.0 / calls);
  }
  return times;
}

double median_us(size_t count, const Call& call) {
  constexpr int kRepeats = 14, kDropped = 3;
  // The first burst raises the clocks, and later ones keep them up.
  static double burst_us = 300'000;
  const int calls = count <= 1 << 22 ? 20 : 1;
  const double replay_length_us = std::max(replay_us(call, calls, 1, 1).front() * calls, 10.0);
  std::vector<double> times =
      replay_us(call, calls, static_cast<int>(burst_us / replay_length_us) + 1, kRepeats);
  burst_us = 10'000;
  times.erase(times.begin(), times.begin() + kDropped);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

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
  if (job.key_type == "u32") return time_keys<uint32_t>(sort, job);
  if (job.key_type == "u64") return time_keys<uint64_t>(sort, job);
  if (job.key_type == "f32") return time_keys<float>(sort, job);
  throw Error("The comparison sorts u32, u64 and f32 keys, not ", job.key_type, ".");
}

}  // namespace hotsort::comparison
