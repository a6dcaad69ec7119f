// Times recorded work with GPU timestamps. docs/benchmarks.md gives the method.
#pragma once

#include <chrono>

#include "tools/harness/buffer.h"

namespace hotsort::tools {

class Timer {
 public:
  // A quick timer takes about a tenth as long, and is a little less exact.
  explicit Timer(const Gpu& gpu, bool quick = false);

  // The median time of one `call` on that many elements, in microseconds. Calls follow each other
  // with a barrier between them, so `call` must leave its input as it found it, unless `refill`
  // puts that back. `refill` ends with a barrier, comes before each call, and is not counted.
  // `prelude` is recorded first in each command buffer.
  double median_us(uint64_t elements, const Work& call, const Work& prelude = nullptr,
                   const Work& refill = nullptr);

  // One call, on a GPU that may be cold.
  double once_us(const Work& call);

  // The median of each stretch between the barriers of one call. A timestamp costs a little, so
  // these add up to more than median_us().
  std::vector<double> phases_us(const Work& call, const Work& refill = nullptr);

  // Let phases_us() see the barriers of sorters that were made with this for their loader.
  static PFN_vkVoidFunction VKAPI_CALL get_instance_proc_addr(VkInstance instance,
                                                              const char* name);

 private:
  using Clock = std::chrono::steady_clock;

  void warm_up(const Work& call);
  // Runs `repeat` many times after a warm-up. Returns the medians between its calls of mark().
  std::vector<double> measure(const Work& call, const Work& refill, const Work& repeat);
  void mark(VkCommandBuffer commands);
  std::vector<double> run_marked(const Work& work);

  const Gpu& gpu_;
  bool quick_;
  Work prelude_;
  VkQueryPool pool_ = VK_NULL_HANDLE;
  std::shared_ptr<void> pool_owner_;
  uint32_t marks_ = 0;
  Clock::time_point last_work_ = Clock::now() - std::chrono::seconds(1);
};

}  // namespace hotsort::tools
