// What a job queue must do with a script, round by round, computed plainly on the CPU.
#pragma once

#include <deque>

#include "tools/operations/jobs/script.h"

namespace hotsort::tools {

// It does a stage's lists, and a round's kernels, one after the other, and takes every round to
// have room for its sorts. So it serves the scripts whose results depend on neither.
class QueueModel {
 public:
  QueueModel(const Script& script, const ElementType& type) : script_(script), type_(type) {}

  FrameLog frame();

  uint32_t most_jobs() const { return most_jobs_; }
  uint32_t most_events() const { return most_events_; }

 private:
  struct Job {
    uint32_t node;
    Job* parent;
    std::vector<Job*> waits;  // Until it starts.
    bool holds_event;         // The app does.
    bool has_event;           // It takes up room.
    bool started = false;
    bool complete = false;
    bool failed = false;
    uint32_t open_children = 0;
  };

  JobCode refusal(const Node& node) const;
  JobCode perform(uint32_t index, Job* parent);
  void run(Job& job);
  void complete(Job& job);
  void run_round();
  uint32_t jobs_in_use() const;
  uint32_t events_in_use() const;

  const Script& script_;
  ElementType type_;
  std::deque<Job> jobs_;
  std::vector<Job*> event_of_;  // By node.
  uint32_t finished_ = 0, failed_ = 0, refused_ = 0;
  uint32_t unused_events_ = 0;  // Taken by enqueues that then found no slot.
  uint32_t most_jobs_ = 0, most_events_ = 0;
  uint32_t round_ = 0;
  FrameLog log_;
};

// Throws, naming the first thing that differs.
void expect_same(const FrameLog& got, const FrameLog& wanted);

}  // namespace hotsort::tools
