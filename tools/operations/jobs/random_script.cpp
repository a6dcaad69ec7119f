#include "tools/operations/jobs/random_script.h"

#include <algorithm>
#include <utility>

#include "tools/operations/jobs/model.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {
namespace {

// Nodes that may run at the same time must not race. So a node waits only on nodes of earlier
// stages and of its own list, and only that list, or a stage of releases alone, releases their
// events.
class ScriptMaker {
 public:
  ScriptMaker(Random& random, const ElementType& width, uint32_t max_count)
      : random_(random), width_(width), elements_left_(max_count), may_deadlock_(random.one_in(3)) {
    const SortCase order = random_sort_case(random, width, 0);
    HotSortJobQueue& queue = script_.queue;
    queue.key_type = order.key_type;
    queue.sort_flags = order.flags & (HOTSORT_SORT_DESCENDING | HOTSORT_SORT_TIES_BY_VALUE);
    queue.max_sort_count = random.one_in(2) ? max_count : random_count(random, max_count);
    queue.round_sort_count = max_count;
    queue.kind_count = random.one_in(8) ? 32 : 1 + random.below(4);
    queue.argument_bytes = 4 + 4 * random.below(32);
    queue.job_count = queue.event_count = UINT32_MAX;
  }

  Script make() {
    const uint32_t most_lists = random_.one_in(4) ? 150 : 6;
    for (uint32_t stages = 1 + random_.below(4); stages > 0; --stages) {
      Stage stage{{}, random_.below(4)};
      for (uint32_t lists = 1 + random_.below(most_lists); lists > 0; --lists) {
        stage.lists.push_back(make_list(kNoNode, 0));
      }
      for (const auto& list : stage.lists)
        earlier_.insert(earlier_.end(), list.begin(), list.end());
      script_.stages.push_back(stage);
      if (random_.one_in(2))
        script_.stages.push_back({{{release(pick(earlier_))}}, random_.below(2)});
    }
    drain_until_still();
    Stage releases{{}, 1};
    for (auto node = static_cast<uint32_t>(script_.nodes.size()); node-- > 0;) {
      if (script_.nodes[node].action != Node::kRelease) releases.lists.push_back({release(node)});
    }
    script_.stages.push_back(releases);
    return script_;
  }

 private:
  uint32_t pick(const std::vector<uint32_t>& nodes) { return nodes[random_.below(nodes.size())]; }
  uint32_t release(uint32_t node) { return script_.add({Node::kRelease, {node}}); }

  std::vector<uint32_t> make_list(uint32_t parent, uint32_t depth) {
    std::vector<uint32_t> list;
    std::vector<uint32_t> jobs;
    for (uint32_t size = 1 + random_.below(3); size > 0; --size) {
      const uint32_t index = script_.add({});
      Node node = make_sort_case(index, depth);
      for (uint32_t waits = random_.one_in(20) ? 7 + random_.below(3) : random_.below(3); waits > 0;
           --waits) {
        const std::vector<uint32_t>& known = random_.one_in(2) ? jobs : earlier_;
        if (!known.empty()) node.waits.push_back(pick(known));
      }
      // A job that waits for its own parent never runs.
      if (may_deadlock_ && depth == 1 && random_.one_in(3)) node.waits.push_back(parent);
      for (const uint32_t wait : node.waits) {
        const Node& sort = script_.nodes[wait];
        if (sort.keys.size() > 0 && sort.misalignment == 0) node.watched = wait;
      }
      script_.nodes[index] = node;
      list.push_back(index);
      jobs.push_back(index);
      if (random_.one_in(6)) list.push_back(release(pick(jobs)));
    }
    return list;
  }

  Node make_sort_case(uint32_t index, uint32_t depth) {
    Node node;
    node.action = random_.one_in(2)   ? Node::kKernel
                  : random_.one_in(3) ? Node::kMarker
                                      : Node::kSort;
    node.wants_event = !random_.one_in(12);
    if (node.action == Node::kSort) fill_sort(node);
    if (node.action != Node::kKernel) return node;
    node.kind = random_.below(script_.queue.kind_count + random_.one_in(10));
    node.argument_count = 1 + random_.below(script_.queue.argument_bytes / 4 + random_.one_in(10));
    for (uint32_t& axis : node.grid)
      axis = random_.one_in(40) ? 0 : 1 + random_.one_in(3) * random_.below(5);
    node.fails = random_.one_in(16);
    if (depth < 3 && random_.one_in(2)) node.children = make_list(index, depth + 1);
    return node;
  }

  void fill_sort(Node& node) {
    const uint32_t most = std::min(elements_left_, script_.queue.max_sort_count + 1);
    const size_t count =
        random_.one_in(8) ? most - random_.below(most / 2 + 1) : random_count(random_, most / 4);
    elements_left_ -= static_cast<uint32_t>(count);
    node.keys = random_keys(random_, *runtime::find_key_type(script_.queue.key_type), count);
    if (!random_.one_in(5)) {
      node.values =
          Column::generate(width_.value_bytes, count, [&](size_t) { return random_.bits(); });
    }
    node.misalignment = random_.one_in(30) ? 2 : 0;
  }

  void drain_until_still() {
    // A round that leaves the status as it was may still have begun a parent, but four in a row
    // cannot.
    constexpr uint32_t kStillRounds = 5;
    for (QueueStatus before{};;) {
      script_.stages.push_back({{}, kStillRounds});
      const QueueStatus after = QueueModel(script_, width_).frame().statuses.back();
      if (after[3] == 0 || after == std::exchange(before, after)) return;
    }
  }

  Random& random_;
  ElementType width_;
  uint32_t elements_left_;
  bool may_deadlock_;
  Script script_;
  std::vector<uint32_t> earlier_;
};

}  // namespace

Script random_script(Random& random, const ElementType& width, uint32_t max_count,
                     uint32_t frames) {
  Script script = ScriptMaker(random, width, max_count).make();
  QueueModel model(script, width);
  for (uint32_t frame = 0; frame < frames; ++frame) model.frame();
  script.queue.job_count = std::max(model.most_jobs(), 1U);
  script.queue.event_count = model.most_events();
  return script;
}

}  // namespace hotsort::tools
