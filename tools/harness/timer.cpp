#include "tools/harness/timer.h"

#include <algorithm>
#include <string_view>

#include "gen/support/error.h"

namespace hotsort::tools {
namespace {

constexpr uint32_t kMaxMarks = 4096;

// Set only while phases_us() records.
thread_local Work after_barrier;

VKAPI_ATTR void VKAPI_CALL watched_barrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                           VkPipelineStageFlags to, VkDependencyFlags flags,
                                           uint32_t count, const VkMemoryBarrier* barriers,
                                           uint32_t buffer_count,
                                           const VkBufferMemoryBarrier* buffers,
                                           uint32_t image_count,
                                           const VkImageMemoryBarrier* images) {
  vkCmdPipelineBarrier(commands, from, to, flags, count, barriers, buffer_count, buffers,
                       image_count, images);
  if (after_barrier) after_barrier(commands);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL get_device_proc_addr(VkDevice device, const char* name) {
  if (std::string_view(name) != "vkCmdPipelineBarrier") return vkGetDeviceProcAddr(device, name);
  return reinterpret_cast<PFN_vkVoidFunction>(watched_barrier);
}

}  // namespace

PFN_vkVoidFunction Timer::get_instance_proc_addr(VkInstance instance, const char* name) {
  if (std::string_view(name) != "vkGetDeviceProcAddr") return vkGetInstanceProcAddr(instance, name);
  return reinterpret_cast<PFN_vkVoidFunction>(get_device_proc_addr);
}

Timer::Timer(const Gpu& gpu, bool quick) : gpu_(gpu), quick_(quick) {
  if (!gpu.properties().limits.timestampComputeAndGraphics)
    throw Error("The device has no timestamps.");
  const VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                   VK_QUERY_TYPE_TIMESTAMP, kMaxMarks};
  check_vulkan(vkCreateQueryPool(gpu.device(), &info, nullptr, &pool_), "vkCreateQueryPool");
  pool_owner_ = on_release(
      [device = gpu.device(), pool = pool_] { vkDestroyQueryPool(device, pool, nullptr); });
}

void Timer::mark(VkCommandBuffer commands) {
  if (marks_ == kMaxMarks) throw Error("The work has too many barriers to time them all.");
  vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, marks_++);
}

// Returns the time of each mark, from the first.
std::vector<double> Timer::run_marked(const Work& work) {
  marks_ = 0;
  gpu_.run([&](VkCommandBuffer commands) { vkCmdResetQueryPool(commands, pool_, 0, kMaxMarks); });
  gpu_.run([&](VkCommandBuffer commands) {
    if (prelude_) prelude_(commands);
    work(commands);
  });
  std::vector<uint64_t> ticks(marks_);
  check_vulkan(
      vkGetQueryPoolResults(gpu_.device(), pool_, 0, marks_, ticks.size() * 8, ticks.data(), 8,
                            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
      "vkGetQueryPoolResults");
  std::vector<double> times;
  times.reserve(ticks.size());
  for (const uint64_t tick : ticks) {
    times.push_back(static_cast<double>(tick - ticks[0]) *
                    gpu_.properties().limits.timestampPeriod / 1000);
  }
  return times;
}

double Timer::once_us(const Work& call) {
  const auto marked = [&](VkCommandBuffer commands) {
    mark(commands);
    call(commands);
    mark(commands);
  };
  return run_marked(marked).back();
}

// A GPU that idles much of the time drops its clocks to a fifth, and takes most of a second of work
// to raise them again. So each pause is followed by three times as much work.
void Timer::warm_up(const Work& call) {
  using namespace std::chrono_literals;
  const std::chrono::microseconds least = quick_ ? 1ms : 20ms;
  const auto length = std::clamp<Clock::duration>(3 * (Clock::now() - last_work_), least, 1000ms);
  const double first_us = once_us(call);
  if (gpu_.is_software()) return;
  const Commands burst(gpu_, [&](VkCommandBuffer commands) {
    if (prelude_) prelude_(commands);
    for (int i = 0; i * std::max(first_us, 10.0) < static_cast<double>(least.count()) / 2; ++i) {
      call(commands);
      compute_barrier(commands);
    }
  });
  const Clock::time_point end = Clock::now() + length;
  while (Clock::now() < end) gpu_.submit({burst.handle()});
}

std::vector<double> Timer::measure(const Work& call, const Work& refill, const Work& repeat) {
  const size_t repeats = gpu_.is_software() ? 3 : quick_ ? 6 : 14;
  const size_t dropped = gpu_.is_software() ? 0 : quick_ ? 1 : 3;
  warm_up([&](VkCommandBuffer commands) {
    if (refill) refill(commands);
    call(commands);
  });
  const std::vector<double> times = run_marked([&](VkCommandBuffer commands) {
    for (size_t i = 0; i < repeats; ++i) repeat(commands);
  });
  last_work_ = Clock::now();

  const size_t marks_each = times.size() / repeats;
  std::vector<double> medians;
  for (size_t mark = 1; mark < marks_each; ++mark) {
    std::vector<double> spans;
    for (size_t at = dropped * marks_each + mark; at < times.size(); at += marks_each) {
      spans.push_back(times[at] - times[at - 1]);
    }
    std::sort(spans.begin(), spans.end());
    medians.push_back(spans[spans.size() / 2]);
  }
  return medians;
}

double Timer::median_us(uint64_t elements, const Work& call, const Work& prelude,
                        const Work& refill) {
  prelude_ = prelude;
  const auto forget = on_release([&] { prelude_ = nullptr; });
  // Short calls are timed twenty at a time, to drown the cost of the timestamps.
  const int calls = elements <= 1 << 22 && !gpu_.is_software() ? (quick_ ? 5 : 20) : 1;
  // Refills then lie between the timestamps, so as many are timed alone and subtracted.
  const bool subtracts = refill && calls > 1;
  const auto repeat = [&](VkCommandBuffer commands) {
    if (subtracts) mark(commands);
    for (int i = 0; refill && i < calls; ++i) refill(commands);
    mark(commands);
    for (int i = 0; i < calls; ++i) {
      if (subtracts) refill(commands);
      call(commands);
      compute_barrier(commands);
    }
    mark(commands);
  };
  const std::vector<double> spans = measure(call, refill, repeat);
  return (spans.back() - (subtracts ? spans.front() : 0)) / calls;
}

std::vector<double> Timer::phases_us(const Work& call, const Work& refill) {
  return measure(call, refill, [&](VkCommandBuffer commands) {
    if (refill) refill(commands);
    const auto unwatch = on_release([] { after_barrier = nullptr; });
    after_barrier = [this](VkCommandBuffer watched) { mark(watched); };
    mark(commands);
    call(commands);
    compute_barrier(commands);
    mark(commands);
  });
}

}  // namespace hotsort::tools
