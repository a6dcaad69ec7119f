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
      queue_memory_(gpu, Guards::kOn),
      arrays_(gpu, Guards::kOn) {
  VkDeviceSize bytes = 0;
  check_runtime(sorter.sorter.queue_bytes(queue_, bytes));
  queue_memory_.lay_out({Array::scratch(bytes)});
  queue_memory_.upload();
  queue_.memory = queue_memory_.memory(0);
  queue_.bind_kind = bind_kind;
  queue_.user = this;
  lay_out();
  commands_.emplace(gpu, [&](VkCommandBuffer commands) { record(commands); });
}

void ScriptRun::lay_out() {
  std::vector<Array> arrays;
  const auto add = [&](Array array) {
    arrays.push_back(std::move(array));
    return arrays.size() - 1;
  };
  const auto add_in_place = [&](const Array& input) {
    add(input);
    return add(Array::output(input.name, input.width, input.count, true));
  };
  const auto append = [&](const std::vector<uint32_t>& list) {
    lists_.insert(lists_.end(), list.begin(), list.end());
    return static_cast<uint32_t>(lists_.size() - list.size());
  };
  const auto size_of = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
  std::vector<DeviceNode> nodes;
  for (const Node& node : script_.nodes) {
    nodes.push_back({node.action, node.wants_event, node.kind, node.argument_count, node.fails,
                     node.watched, size_of(node.keys), append(node.waits), size_of(node.waits),
                     append(node.children), size_of(node.children), node.grid});
    if (node.action != Node::kSort) continue;
    const size_t keys = add_in_place(Array::input("keys", node.keys.width, node.keys.bytes));
    sorted_.emplace_back(
        keys, add_in_place(Array::input("values", node.values.width, node.values.bytes)));
  }
  for (const Stage& stage : script_.stages) {
    std::vector<uint32_t> places;
    for (const auto& list : stage.lists) places.insert(places.end(), {append(list), size_of(list)});
    places.insert(places.end(), {0, 0});  // For the last workgroup's spare invocation.
    stage_lists_.push_back(append(places));
  }

  node_bytes_ = bytes_of(nodes);
  empty_logs_.resize(nodes.size());
  const size_t node_array = add(Array::input("nodes", 8, node_bytes_));
  const size_t list_array = add(Array::input("lists", 4, bytes_of(lists_)));
  events_ = add_in_place(Array::generated("events", 8, nodes.size(), [](uint64_t) { return 0; }));
  logs_ = add_in_place(Array::input("logs", 4, bytes_of(empty_logs_)));
  statuses_ =
      add(Array::output("statuses", 4, script_.stages.size() * sizeof(HotSortJobStatus) / 4));
  arrays_.lay_out(std::move(arrays));

  const auto address = [&](size_t index) { return address_of(gpu_, arrays_.memory(index)); };
  auto sorted = sorted_.begin();
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = script_.nodes[i];
    if (node.action != Node::kSort) continue;
    const auto [keys, values] = *sorted++;
    nodes[i].keys = address(keys) + node.misalignment;
    nodes[i].values = node.values.width == 0 ? 0 : address(values);
  }
  bytes_of(nodes).copy(node_bytes_.data(), node_bytes_.size());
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
  arrays_.check_guards();
  queue_memory_.check_guards();

  static_assert(sizeof(QueueStatus) == sizeof(HotSortJobStatus));
  FrameLog log{elements_of<NodeLog>(arrays_.read(logs_).bytes),
               {},
               elements_of<QueueStatus>(arrays_.read(statuses_).bytes)};
  auto sorted = sorted_.begin();
  for (const Node& node : script_.nodes) {
    SortResult& result = log.arrays.emplace_back();
    if (node.action != Node::kSort) continue;
    const auto [keys, values] = *sorted++;
    result = {arrays_.read(keys), arrays_.read(values)};
  }
  return log;
}

}  // namespace hotsort::tools
