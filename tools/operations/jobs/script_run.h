#pragma once

#include "tools/harness/app_shader.h"
#include "tools/harness/device_arrays.h"
#include "tools/operations/jobs/script.h"

namespace hotsort::tools {

AppShader script_shader(const Gpu& gpu);

// A script on the device, recorded once. Its queue begins as noise.
class ScriptRun {
 public:
  ScriptRun(const Gpu& gpu, const ReadySorter& sorter, const AppShader& shader,
            const Script& script);

  const HotSortJobQueue& queue() const { return queue_; }
  void reset();
  // Each frame gets the script's own arrays afresh, and the queue as the last one left it. Throws
  // if anything was written outside them.
  FrameLog frame();

 private:
  struct Push {
    VkDeviceAddress queue, nodes, lists, events, logs;
    uint32_t kind, stage, round, key_words;
  };

  void lay_out();
  void record(VkCommandBuffer commands);
  static void bind_kind(void* user, VkCommandBuffer commands, uint32_t kind);

  const Gpu& gpu_;
  const ReadySorter& sorter_;
  const AppShader& shader_;
  const Script& script_;
  HotSortJobQueue queue_;
  DeviceArrays queue_memory_;
  DeviceArrays arrays_;
  std::string node_bytes_;
  std::vector<uint32_t> lists_;
  std::vector<NodeLog> empty_logs_;
  size_t events_ = 0, logs_ = 0, statuses_ = 0;
  std::vector<std::pair<size_t, size_t>> sorted_;  // The keys and the values of each sort.
  std::vector<uint32_t> stage_lists_;
  Push push_{};
  std::optional<Commands> commands_;
};

}  // namespace hotsort::tools
