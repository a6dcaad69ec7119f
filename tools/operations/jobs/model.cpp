#include "tools/operations/jobs/model.h"

#include <algorithm>
#include <set>
#include <utility>

#include "gen/support/error.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {
namespace {

constexpr size_t kMaxWaits = 8;

std::string describe(const NodeLog& log) {
  return concat("code ", static_cast<int32_t>(log.code), ", ", log.workgroups,
                " workgroups in round ", log.round, ", checksum ", log.checksum, ", saw ",
                log.seen);
}

// As script.comp sums it.
uint32_t checksum(const Node& node, uint32_t index) {
  uint32_t each = node.kind;
  for (uint32_t i = 0; i < node.argument_count; ++i) each += index + i * 0x01000193;
  uint32_t sum = 0;
  for (uint32_t z = 0; z < node.grid[2]; ++z) {
    for (uint32_t y = 0; y < node.grid[1]; ++y) {
      for (uint32_t x = 0; x < node.grid[0]; ++x) sum += each + x + y * 1000 + z * 1000000;
    }
  }
  return sum;
}

}  // namespace

uint32_t QueueModel::jobs_in_use() const {
  return static_cast<uint32_t>(jobs_.size()) - finished_ - failed_;
}

uint32_t QueueModel::events_in_use() const {
  const auto has_event = [](const Job& job) { return job.has_event; };
  return unused_events_ +
         static_cast<uint32_t>(std::count_if(jobs_.begin(), jobs_.end(), has_event));
}

JobCode QueueModel::refusal(const Node& node) const {
  const HotSortJobQueue& queue = script_.queue;
  if (node.waits.size() > kMaxWaits) return kTooManyWaits;
  const bool is_kernel = node.action == Node::kKernel;
  if (is_kernel && node.argument_count * 4 > queue.argument_bytes) return kTooManyArguments;
  for (const uint32_t wait : node.waits) {
    if (event_of_[wait] == nullptr || !event_of_[wait]->holds_event) return kStaleEvent;
  }
  if (is_kernel && node.kind >= queue.kind_count) return kUnknownKind;
  if (node.keys.size() > queue.max_sort_count) return kSortTooLong;
  if (node.keys.size() > 0 && node.misalignment != 0) return kBadArray;
  if (node.wants_event && events_in_use() == queue.event_count) return kEventsFull;
  return jobs_in_use() == queue.job_count ? kQueueFull : kJobOk;
}

JobCode QueueModel::perform(uint32_t index, Job* parent) {
  const Node& node = script_.nodes[index];
  if (node.action == Node::kRelease) {
    Job* job = event_of_[node.waits[0]];
    return job != nullptr && std::exchange(job->holds_event, false) ? kJobOk : kStaleEvent;
  }
  if (const JobCode code = refusal(node); code != kJobOk) {
    ++refused_;
    unused_events_ += code == kQueueFull && node.wants_event;
    return code;
  }
  Job& job = jobs_.emplace_back(Job{index, parent, {}, node.wants_event, node.wants_event});
  for (const uint32_t wait : node.waits) job.waits.push_back(event_of_[wait]);
  if (parent != nullptr) ++parent->open_children;
  event_of_[index] = &job;
  most_jobs_ = std::max(most_jobs_, jobs_in_use());
  most_events_ = std::max(most_events_, events_in_use());
  return kJobOk;
}

void QueueModel::run(Job& job) {
  const Node& node = script_.nodes[job.node];
  if (node.action == Node::kSort) {
    const uint32_t key_type = script_.queue.key_type != 0 ? script_.queue.key_type : type_.key->id;
    log_.arrays[job.node] =
        reference_sort(SortCase{key_type, node.keys, node.values, script_.queue.sort_flags});
  }
  const uint32_t workgroups = node.grid[0] * node.grid[1] * node.grid[2];
  if (node.action != Node::kKernel || workgroups == 0) return;
  NodeLog& log = log_.nodes[job.node];
  log.workgroups = workgroups;
  log.checksum = checksum(node, job.node);
  log.round = round_;
  if (node.watched != kNoNode) {
    const Column& keys = log_.arrays[node.watched].keys;
    log.seen = static_cast<uint32_t>(keys[keys.size() / 2]);
  }
  job.failed = node.fails;
  for (const uint32_t child : node.children) log_.nodes[child].code = perform(child, &job);
}

void QueueModel::complete(Job& job) {
  for (Job* next = &job; next != nullptr && next->open_children == 0; next = next->parent) {
    next->complete = true;
    ++(next->failed ? failed_ : finished_);
    if (next->parent == nullptr) continue;
    next->parent->failed |= next->failed;
    --next->parent->open_children;
  }
}

void QueueModel::run_round() {
  ++round_;
  std::vector<Job*> starting;
  for (Job& job : jobs_) {
    const auto is_over = [](const Job* wait) { return wait->complete; };
    if (!job.started && std::all_of(job.waits.begin(), job.waits.end(), is_over))
      starting.push_back(&job);
  }
  for (Job* job : starting) {
    job->started = true;
    for (const Job* wait : std::exchange(job->waits, {})) job->failed |= wait->failed;
    if (!job->failed) run(*job);
  }
  for (Job* job : starting) complete(*job);

  std::set<const Job*> awaited;
  for (const Job& job : jobs_) awaited.insert(job.waits.begin(), job.waits.end());
  for (Job& job : jobs_)
    job.has_event &= job.holds_event || !job.complete || awaited.contains(&job);
  unused_events_ = 0;
}

FrameLog QueueModel::frame() {
  round_ = 0;
  event_of_.assign(script_.nodes.size(), nullptr);
  log_ = {std::vector<NodeLog>(script_.nodes.size()), {}, {}};
  for (const Node& node : script_.nodes) log_.arrays.push_back({node.keys, node.values});
  for (const Stage& stage : script_.stages) {
    if (stage.reset) {
      jobs_.clear();
      event_of_.assign(script_.nodes.size(), nullptr);
      finished_ = failed_ = refused_ = unused_events_ = 0;
    }
    for (const auto& list : stage.lists) {
      for (const uint32_t node : list) log_.nodes[node].code = perform(node, nullptr);
    }
    for (uint32_t round = 0; round < stage.rounds; ++round) run_round();
    log_.statuses.push_back({finished_, failed_, refused_, jobs_in_use(), events_in_use()});
  }
  return log_;
}

void expect_same(const FrameLog& got, const FrameLog& wanted) {
  for (size_t i = 0; i < wanted.nodes.size(); ++i) try {
      if (got.nodes[i] != wanted.nodes[i]) {
        throw Error(describe(got.nodes[i]), "; but should be ", describe(wanted.nodes[i]), ".");
      }
      expect_same(got.arrays[i], wanted.arrays[i]);
    } catch (const Error& error) {
      throw Error("Node ", i, ": ", error.what());
    }
  for (size_t i = 0; i < wanted.statuses.size(); ++i) {
    if (got.statuses[i] == wanted.statuses[i]) continue;
    throw Error("After stage ", i,
                ", the jobs finished, failed, refused and left over, and the events, are ",
                join(got.statuses[i]), ", but should be ", join(wanted.statuses[i]), ".");
  }
}

}  // namespace hotsort::tools
