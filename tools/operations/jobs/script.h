// A frame's use of a job queue, as data. script.comp acts it out on the device, and model.h on the
// CPU.
#pragma once

#include <array>

#include "tools/operations/sort/case.h"

namespace hotsort::tools {

constexpr uint32_t kNoNode = UINT32_MAX;

// The codes of hotsort/jobs.glsl.
enum JobCode : uint32_t {
  kJobOk,
  kQueueFull,
  kEventsFull,
  kTooManyWaits,
  kTooManyArguments,
  kUnknownKind,
  kGridTooLarge,
  kStaleEvent,
  kSortTooLong,
  kBadArray,
  kNotAQueue,
  kNotReached = UINT32_MAX
};

// One thing that an invocation does.
struct Node {
  enum Action : uint32_t { kKernel, kSort, kMarker, kRelease };

  Action action = kMarker;
  std::vector<uint32_t> waits;  // Nodes, for their events. A release has just one.
  bool wants_event = true;

  uint32_t kind = 0;
  std::array<uint32_t, 3> grid = {1, 1, 1};
  uint32_t argument_count = 1;  // The first is the node's index.
  bool fails = false;
  std::vector<uint32_t> children;  // Done in order by one of the kernel's invocations.
  uint32_t watched = kNoNode;      // A sort whose middle key the kernel notes.

  Column keys;
  Column values;
  uint32_t misalignment = 0;  // Added to the keys' address.
};

// First an invocation for each list does its nodes in order, and then comes a drain.
struct Stage {
  std::vector<std::vector<uint32_t>> lists;
  uint32_t rounds = 0;
  bool reset = false;  // Before all that.
};

struct Script {
  HotSortJobQueue queue = sized<HotSortJobQueue>();  // But for its memory and its callback.
  std::vector<Node> nodes;
  std::vector<Stage> stages;

  uint32_t add(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<uint32_t>(nodes.size() - 1);
  }
};

struct NodeLog {
  uint32_t code = kNotReached;
  uint32_t workgroups = 0;  // That ran.
  uint32_t checksum = 0;    // Of their places in the grid, and of the arguments that they saw.
  uint32_t round = 0;       // In which they ran, counting from 1 through the frame.
  uint32_t seen = 0;        // The low word of the watched key.

  bool operator==(const NodeLog&) const = default;
};

// Finished, failed, refused, left over and events, as in HotSortJobStatus.
using QueueStatus = std::array<uint32_t, 5>;

struct FrameLog {
  std::vector<NodeLog> nodes;
  std::vector<SortResult> arrays;     // For each node.
  std::vector<QueueStatus> statuses;  // After each stage.
};

}  // namespace hotsort::tools
