#include "tools/operations/jobs/script_run.h"

#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

// As script.comp has it.
struct DeviceNode {
  uint32_t action, wants_event, kind, argument_count, fails, watched, count;
  uint32_t waits, wait_count, children, child_count;
  std::array<uint32_t, 3> grid;
  VkDeviceAddress keys, values;
};

template <class Element>
std::string_view bytes_of(const std::vector<Element>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)};
}

template <class Element>
std::vector<Element> elements_of(std::string_view bytes) {
  std::vector<Element> elements(bytes.size() / sizeof(Element));
  bytes.copy(reinterpret_cast<char*>(elements.data()), bytes.size());
  return elements;
}

}  // namespace

AppShader script_shader(const Gpu& gpu) { return AppShader::of_tool(gpu, "jobs/script.comp"); }

ScriptRun::ScriptRun(const Gpu& gpu, const ReadySorter& sorter, const AppShader& shader,
                     const Script& script)
    : gpu_(gpu),
      sorter_(sorter),
      shader_(shader),
      script_(script),
      queue_(script.queue),
      queue_memory_(gpu),
      arrays_(gpu) {
  VkDeviceSize bytes = 0;
  check_runtime(sorter.sorter.queue_bytes(queue_, bytes));
  const GuardedArrays::Id memory = queue_memory_.add("the queue", bytes, HOTSORT_SCRATCH_ALIGNMENT);
  queue_memory_.allocate();
  queue_memory_.upload();
  queue_memory_.allow_all(memory);
  queue_.memory = queue_memory_.memory(memory);
  queue_.bind_kind = bind_kind;
  queue_.user = this;
  lay_out();
  commands_.emplace(gpu, [&](VkCommandBuffer commands) { record(commands); });
}

void ScriptRun::lay_out() {
  std::vector<uint32_t> lists;
  const auto append = [&](const std::vector<uint32_t>& list) {
    lists.insert(lists.end(), list.begin(), list.end());
    return static_cast<uint32_t>(lists.size() - list.size());
  };
  const auto size_of = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
  std::vector<DeviceNode> nodes;
  for (const Node& node : script_.nodes) {
    nodes.push_back({node.action, node.wants_event, node.kind, node.argument_count, node.fails,
                     node.watched, size_of(node.keys), append(node.waits), size_of(node.waits),
                     append(node.children), size_of(node.children), node.grid});
    if (node.action != Node::kSort) continue;
    const auto keys = arrays_.add("keys", node.keys.bytes.size(), node.keys.width, node.keys.bytes);
    sorted_.emplace_back(keys, arrays_.add("values", node.values.bytes.size(), node.values.width,
                                           node.values.bytes));
  }
  for (const Stage& stage : script_.stages) {
    std::vector<uint32_t> places;
    for (const auto& list : stage.lists) places.insert(places.end(), {append(list), size_of(list)});
    places.insert(places.end(), {0, 0});  // For the last workgroup's spare invocation.
    stage_lists_.push_back(append(places));
  }

  const std::vector<NodeLog> logs(nodes.size());
  const auto node_array = arrays_.add("nodes", bytes_of(nodes).size(), 8);
  const auto list_array = arrays_.add("lists", lists.size() * 4, 4, bytes_of(lists));
  events_ = arrays_.add("events", nodes.size() * 8, 8, std::string(nodes.size() * 8, 0));
  logs_ = arrays_.add("logs", bytes_of(logs).size(), 4, bytes_of(logs));
  statuses_ = arrays_.add("statuses", script_.stages.size() * sizeof(HotSortJobStatus), 4);
  arrays_.allocate();

  const auto address = [&](GuardedArrays::Id id) { return address_of(gpu_, arrays_.memory(id)); };
  auto sorted = sorted_.begin();
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = script_.nodes[i];
    if (node.action != Node::kSort) continue;
    const auto [keys, values] = *sorted++;
    nodes[i].keys = address(keys) + node.misalignment;
    nodes[i].values = node.values.width == 0 ? 0 : address(values);
  }
  arrays_.set(node_array, bytes_of(nodes));
  push_ = {address_of(gpu_, queue_.memory), address(node_array), address(list_array),
           address(events_), address(logs_)};
  push_.key_words = sorter_.spec.type.key_bytes() / 4;
}

void ScriptRun::bind_kind(void* user, VkCommandBuffer commands, uint32_t kind) {
  auto& run = *static_cast<ScriptRun*>(user);
  run.push_.kind = kind;
  if (kind == 0) ++run.push_.round;
  run.shader_.bind(commands, run.push_);
}

void ScriptRun::record(VkCommandBuffer commands) {
  const HotSortMemory statuses = arrays_.memory(statuses_);
  for (size_t i = 0; i < script_.stages.size(); ++i) {
    const Stage& stage = script_.stages[i];
    if (stage.reset) check_runtime(sorter_.sorter.record_reset(commands, queue_));
    compute_barrier(commands);
    push_.kind = kNoNode;
    push_.stage = stage_lists_[i];
    shader_.bind(commands, push_);
    vkCmdDispatch(commands, static_cast<uint32_t>(stage.lists.size() + 1) / 2, 1, 1);
    compute_barrier(commands);
    check_runtime(sorter_.sorter.record_drain(commands, queue_, stage.rounds));
    full_barrier(commands);
    const VkBufferCopy status{queue_.memory.offset, statuses.offset + i * sizeof(HotSortJobStatus),
                              sizeof(HotSortJobStatus)};
    vkCmdCopyBuffer(commands, queue_.memory.buffer, statuses.buffer, 1, &status);
    full_barrier(commands);
  }
}

void ScriptRun::reset() {
  gpu_.run([&](VkCommandBuffer commands) {
    check_runtime(sorter_.sorter.record_reset(commands, queue_));
  });
}

FrameLog ScriptRun::frame() {
  arrays_.upload();
  gpu_.submit({commands_->handle()});
  for (const GuardedArrays::Id id : {events_, logs_, statuses_}) arrays_.allow_all(id);
  for (const auto& [keys, values] : sorted_) {
    arrays_.allow_all(keys);
    arrays_.allow_all(values);
  }
  arrays_.download();
  queue_memory_.download();

  static_assert(sizeof(QueueStatus) == sizeof(HotSortJobStatus));
  FrameLog log{elements_of<NodeLog>(arrays_.downloaded(logs_)),
               {},
               elements_of<QueueStatus>(arrays_.downloaded(statuses_))};
  auto sorted = sorted_.begin();
  for (const Node& node : script_.nodes) {
    SortResult& result = log.arrays.emplace_back();
    if (node.action != Node::kSort) continue;
    const auto [keys, values] = *sorted++;
    result = {{node.keys.width, std::string(arrays_.downloaded(keys))},
              {node.values.width, std::string(arrays_.downloaded(values))}};
  }
  return log;
}

}  // namespace hotsort::tools
