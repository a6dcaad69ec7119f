// A case is one problem for one operation, with its input and a way to judge its output. An
// operation gives a struct that meets `Case`. runner.h runs it, and bench.h times it.
#pragma once

#include "tools/harness/device_arrays.h"
#include "tools/harness/runtime_error.h"
#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

// The arrays of one case on the device, by their names.
class Placed {
 public:
  Placed(const Gpu& gpu, const ReadySorter& sorter, const DeviceArrays& all, size_t first,
         size_t end)
      : gpu_(gpu), sorter_(sorter), all_(all), first_(first), end_(end) {}

  const Gpu& gpu() const { return gpu_; }
  const ReadySorter& sorter() const { return sorter_; }

  const Array& array(std::string_view name) const { return all_.arrays()[find(name)]; }
  HotSortMemory memory(std::string_view name) const { return all_.memory(find(name)); }
  Column read(std::string_view name) const { return all_.read(find(name)); }
  Column read(std::string_view name, Span span) const { return all_.read(find(name), span); }
  Column read_written(std::string_view name, Column rest = {}) const {
    return all_.read_written(find(name), std::move(rest));
  }

 private:
  size_t find(std::string_view name) const {
    for (size_t i = first_; i < end_; ++i) {
      if (all_.arrays()[i].name == name) return i;
    }
    throw Error("The case has no array named ", name, ".");
  }

  const Gpu& gpu_;
  const ReadySorter& sorter_;
  const DeviceArrays& all_;
  size_t first_, end_;
};

// What to record. It owns what it needs besides the arrays and the sorter.
struct Call {
  Work work;
  // Untimed steps on each side, such as copies to and from images.
  Work before = [](VkCommandBuffer) {};
  Work after = [](VkCommandBuffer) {};
};

template <class C>
concept Case = requires(const C& one, const ReadySorter& sorter, const Placed& placed,
                        std::span<const C> cases, std::span<const Placed> places) {
  // It throws if the sorter refuses the case, so nothing is allocated for one that is too large.
  { one.arrays(sorter) } -> std::same_as<std::vector<Array>>;
  // Several cases, in one call of the runtime.
  { C::call(sorter, cases, places) } -> std::same_as<Call>;
  // Throws unless the outputs are right: equal to a CPU reference, or, where that would be too
  // slow, sound in a pass over them.
  one.verify(placed);
  { one.describe() } -> std::same_as<std::string>;
};

// For Case::arrays: exactly the scratch that `request` needs.
template <class Request>
Array scratch_for(const ReadySorter& sorter, const Request& request) {
  VkDeviceSize bytes = 0;
  check_runtime(sorter.sorter.scratch_bytes(request, bytes));
  return Array::scratch(bytes);
}

// For Case::call.
template <class Request>
Work recording(const ReadySorter& sorter, std::vector<Request> requests) {
  return [&sorter, requests = std::move(requests)](VkCommandBuffer commands) {
    check_runtime(
        sorter.sorter.record(commands, requests.data(), static_cast<uint32_t>(requests.size())));
  };
}

}  // namespace hotsort::tools
