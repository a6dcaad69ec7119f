// The job queue, on the device. Cases with a known answer state it, and so also check the model.
#include <gmock/gmock.h>

#include <set>

#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tests/support/small_segments.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/jobs/model.h"
#include "tools/operations/jobs/random_script.h"
#include "tools/operations/jobs/script_run.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Nodes = std::vector<uint32_t>;

constexpr format::Operation kJobs = format::Operation::kJobs;

struct Variant {
  const char* config;
  const char* type;
};

class JobGraphs : public testing::TestWithParam<Variant> {};

TEST_P(JobGraphs, RunAsTheModelSays) {
  const Rig rig(small_segments_config(GetParam().config));
  rig.check(rig.sorter(GetParam().type, kJobs), 3000, 45);
}

INSTANTIATE_TEST_SUITE_P(Seeded, JobGraphs,
                         testing::Values(Variant{"generic/subgroup4", "u64"},
                                         Variant{"generic/subgroup8", "u32+u32"},
                                         Variant{"generic/subgroup16", "u64+u64"},
                                         Variant{"generic/portable", "u32"}),
                         [](const auto& info) { return test_name(info.param.config); });

TEST(RandomScripts, ReachEveryOutcome) {
  Random random(1);
  std::set<uint32_t> codes;
  std::set<bool> left_over;
  uint32_t failed = 0, most_jobs = 0;
  for (int i = 0; i < 15; ++i) {
    const Script script = random_script(random, {}, 3000, 1);
    const FrameLog log = QueueModel(script, {}).frame();
    for (const NodeLog& node : log.nodes) codes.insert(node.code);
    const QueueStatus last = log.statuses.back();
    failed += last[1];
    left_over.insert(last[3] > 0);
    most_jobs = std::max(most_jobs, script.queue.job_count);
    if (last[3] == 0) {
      EXPECT_EQ(last[4], 0) << "An event did not come back.";
    }
  }
  EXPECT_THAT(codes, ElementsAre(kJobOk, kTooManyWaits, kTooManyArguments, kUnknownKind,
                                 kStaleEvent, kSortTooLong, kBadArray, kNotReached));
  EXPECT_EQ(left_over.size(), 2);
  EXPECT_GT(failed, 0);
  EXPECT_GT(most_jobs, 128) << "No script needs several workgroups of the scheduler.";
}

class JobQueue : public testing::Test {
 protected:
  explicit JobQueue(const std::string& config = small_segments_config("generic/subgroup8"),
                    const char* type = "u32")
      : rig_(config), sorter_(rig_.sorter(type, kJobs)), shader_(script_shader(rig_.gpu())) {
    queue_.job_count = queue_.event_count = 16;
    queue_.argument_bytes = 8;
    queue_.kind_count = 1;
    queue_.max_sort_count = queue_.round_sort_count = 100;
  }

  uint32_t kernel(const Nodes& waits = {}) { return script_.add({Node::kKernel, waits}); }
  uint32_t marker(const Nodes& waits = {}) { return script_.add({Node::kMarker, waits}); }
  uint32_t release(uint32_t node) { return script_.add({Node::kRelease, {node}}); }
  uint32_t sort(size_t count, const Nodes& waits = {}) {
    Node node{Node::kSort, waits};
    node.keys = Column::generate(4, count, scramble);
    return script_.add(node);
  }
  Node& node(uint32_t index) { return script_.nodes[index]; }
  void stage(const Nodes& list, uint32_t rounds) { script_.stages.push_back({{list}, rounds}); }

  // For what the model leaves out.
  FrameLog run_alone() {
    ScriptRun device(rig_.gpu(), sorter_, shader_, script_);
    device.reset();
    return log_ = device.frame();
  }
  void run() { expect_same(run_alone(), QueueModel(script_, sorter_.spec.type).frame()); }

  Nodes codes(const Nodes& nodes) const {
    Nodes all;
    for (const uint32_t index : nodes) all.push_back(log_.nodes[index].code);
    return all;
  }
  bool is_sorted(uint32_t index) {
    const SortResult wanted =
        reference_sort({HOTSORT_KEY_U32, node(index).keys, node(index).values});
    return log_.arrays[index].keys == wanted.keys && log_.arrays[index].values == wanted.values;
  }

  Rig rig_;
  ReadySorter sorter_;
  AppShader shader_;
  Script script_;
  HotSortJobQueue& queue_ = script_.queue;
  FrameLog log_;
};

TEST_F(JobQueue, RunsAJobInTheRoundAfterItsWaits) {
  const uint32_t sorted = sort(100), gate = marker({sorted}), last = kernel({sorted, gate});
  node(last).grid = {3, 2, 2};
  node(last).watched = sorted;
  stage({sorted, gate, last}, 2);
  stage({}, 1);
  run();
  EXPECT_TRUE(is_sorted(sorted));
  EXPECT_EQ(log_.nodes[last].round, 3);
  EXPECT_EQ(log_.nodes[last].workgroups, 12);
  EXPECT_EQ(log_.nodes[last].seen, log_.arrays[sorted].keys[50]);
  EXPECT_THAT(log_.statuses, ElementsAre(QueueStatus{2, 0, 0, 1, 3}, QueueStatus{3, 0, 0, 0, 3}));
}

TEST_F(JobQueue, CompletesAParentOnlyAfterItsChildren) {
  const uint32_t parent = kernel(), child = kernel(), grandchild = kernel(),
                 after = kernel({parent});
  node(parent).children = {child};
  node(child).children = {grandchild};
  stage({parent, after}, 4);
  run();
  EXPECT_EQ(log_.nodes[grandchild].round, 3);
  EXPECT_EQ(log_.nodes[after].round, 4);
}

TEST_F(JobQueue, PassesAFailureToParentsAndWaiters) {
  const uint32_t parent = kernel(), child = kernel(), sibling = kernel();
  const uint32_t sorted = sort(50, {parent}), last = kernel({sorted}), apart = kernel();
  node(parent).children = {child, sibling};
  node(child).fails = true;
  stage({parent, sorted, last, apart}, 4);
  run();
  EXPECT_EQ(log_.arrays[sorted].keys, node(sorted).keys);
  EXPECT_EQ(log_.nodes[last].workgroups, 0);
  EXPECT_EQ(log_.nodes[sibling].workgroups, 1);
  EXPECT_THAT(log_.statuses, ElementsAre(QueueStatus{2, 4, 0, 0, 6}));
}

TEST_F(JobQueue, KeepsJobsThatCanNeverRunUntilAReset) {
  const uint32_t parent = kernel(), child = kernel({parent}), late = marker({parent});
  node(parent).children = {child};
  stage({parent}, 20);
  script_.stages.push_back({{{late}}, 1, true});
  run();
  EXPECT_THAT(log_.statuses, ElementsAre(QueueStatus{0, 0, 0, 2, 2}, QueueStatus{0, 0, 1, 0, 0}));
  EXPECT_EQ(log_.nodes[late].code, kStaleEvent);
}

TEST_F(JobQueue, RefusesEachBadEnqueueAndLeaksNothing) {
  queue_.job_count = queue_.event_count = 2;
  const uint32_t first = marker();
  const Nodes bad = {marker(Nodes(9, first)),
                     kernel(),
                     kernel(),
                     kernel(),
                     kernel(),
                     kernel(),
                     sort(101),
                     sort(5),
                     sort(5)};
  node(bad[1]).argument_count = 3;
  node(bad[2]).argument_count = 1000;
  node(bad[3]).kind = UINT32_MAX;
  node(bad[4]).grid = {1, rig_.gpu().abilities().grid[1] + 1, 0};
  node(bad[5]).grid = {4096, 4096, 256};  // 2^32 in all.
  node(bad[7]).misalignment = 2;
  node(bad[8]).values = node(bad[8]).keys;
  const uint32_t after_refused = marker({first, bad[1]}), good = kernel(Nodes(8, first));
  stage({first}, 0);
  stage(bad, 0);
  stage({after_refused, good, release(first), release(good)}, 2);
  run_alone();
  EXPECT_THAT(codes(bad),
              ElementsAre(kTooManyWaits, kTooManyArguments, kTooManyArguments, kUnknownKind,
                          kGridTooLarge, kGridTooLarge, kSortTooLong, kBadArray, kBadArray));
  EXPECT_THAT(codes({after_refused, good}), ElementsAre(kStaleEvent, kJobOk));
  EXPECT_THAT(log_.statuses, ElementsAre(QueueStatus{0, 0, 0, 1, 1}, QueueStatus{0, 0, 9, 1, 1},
                                         QueueStatus{2, 0, 10, 0, 0}));
}

TEST_F(JobQueue, RefusesWhatHasNoRoomUntilARoundMakesSome) {
  queue_.job_count = 2;
  queue_.event_count = 1;
  const Nodes nodes = {marker(), marker(), marker(), marker(),
                       marker(), marker(), marker(), marker()};
  for (const int i : {2, 3, 4, 5}) node(nodes[i]).wants_event = false;
  stage({nodes[0], nodes[1], nodes[2], nodes[3], release(nodes[0])}, 1);
  stage({nodes[4], nodes[5], nodes[6]}, 1);
  stage({nodes[7]}, 1);
  run();
  EXPECT_THAT(codes(nodes), ElementsAre(kJobOk, kEventsFull, kJobOk, kQueueFull, kJobOk, kJobOk,
                                        kQueueFull, kJobOk));
}

TEST_F(JobQueue, FillsExactlyWhenManyEnqueueAtOnce) {
  queue_.job_count = 300;
  queue_.event_count = 400;
  Stage crowd{{}, 0};
  Stage releases{{}, 1};
  for (int i = 0; i < 1000; ++i) {
    crowd.lists.push_back({kernel()});
    releases.lists.push_back({release(crowd.lists.back()[0])});
  }
  script_.stages = {crowd, releases, crowd, releases};
  run_alone();
  EXPECT_EQ(log_.statuses[1], (QueueStatus{300, 0, 700, 0, 0}));
  EXPECT_EQ(log_.statuses[3], (QueueStatus{600, 0, 1400, 0, 0}));
}

TEST_F(JobQueue, KnowsAStaleEventWhoseRoomWasReused) {
  queue_.event_count = 1;
  const uint32_t old = marker(), fresh = marker(), late = marker({old});
  const Nodes releases = {release(old), release(old), release(old), release(fresh)};
  stage({old, releases[0], releases[1]}, 1);
  stage({fresh, late, releases[2], releases[3]}, 1);
  run();
  EXPECT_THAT(codes({fresh, late}), ElementsAre(kJobOk, kStaleEvent));
  EXPECT_THAT(codes(releases), ElementsAre(kJobOk, kStaleEvent, kStaleEvent, kJobOk));
}

TEST_F(JobQueue, RunsFrameAfterFrameInTheRoomOfOne) {
  queue_.job_count = queue_.event_count = 2;
  const uint32_t sorted = sort(100), after = kernel({sorted});
  stage({sorted, after, release(sorted), release(after)}, 2);
  ScriptRun device(rig_.gpu(), sorter_, shader_, script_);
  device.reset();
  for (uint32_t frame = 1; frame <= 200; ++frame) {
    ASSERT_THAT(device.frame().statuses, ElementsAre(QueueStatus{2 * frame, 0, 0, 0, 0}));
  }
}

TEST_F(JobQueue, FoldsTheGridOfManyWorkgroups) {
  const Nodes nodes = {kernel(), kernel(), kernel()};
  node(nodes[0]).grid = {300, 150, 1};
  node(nodes[2]).grid = {1, 2, 12'000};
  stage(nodes, 1);
  run();
  EXPECT_EQ(log_.nodes[nodes[2]].workgroups, 24'000);
}

TEST_F(JobQueue, EndsADeepLineOfParentsOverSeveralRounds) {
  queue_.job_count = 1100;
  queue_.max_sort_count = 0;
  const uint32_t endless = kernel();
  node(endless).children = {endless};
  node(endless).wants_event = false;
  stage({endless}, 1100);
  stage({}, 1);
  run_alone();
  EXPECT_THAT(log_.statuses,
              ElementsAre(QueueStatus{1025, 0, 1, 75, 0}, QueueStatus{1100, 0, 1, 0, 0}));
}

TEST_F(JobQueue, LeavesSortsBeyondTheRoundsRoomForLater) {
  queue_.max_sort_count = 1000;
  queue_.round_sort_count = 2000;
  const Nodes sorts = {sort(1000), sort(900), sort(1000), sort(700), sort(800)};
  stage(sorts, 1);
  stage({}, 1);
  stage({}, 1);
  run_alone();
  for (const uint32_t index : sorts) EXPECT_TRUE(is_sorted(index)) << index;
  EXPECT_THAT(log_.statuses, ElementsAre(QueueStatus{2, 0, 0, 3, 5}, QueueStatus{4, 0, 0, 1, 5},
                                         QueueStatus{5, 0, 0, 0, 5}));
}

TEST_F(JobQueue, LetsNoShortSortKeepALongOneOut) {
  const uint32_t longest = sort(100);
  stage({sort(3), longest}, 1);
  run_alone();
  EXPECT_TRUE(is_sorted(longest));
  EXPECT_THAT(log_.statuses, ElementsAre(QueueStatus{1, 0, 0, 1, 2}));
}

TEST_F(JobQueue, NeedsAResetAfterADrainOfOtherSizesOrWidths) {
  queue_.job_count = 1024;
  queue_.max_sort_count = queue_.round_sort_count = 0;
  const uint32_t only = kernel();
  stage({only, release(only)}, 1);
  ScriptRun device(rig_.gpu(), sorter_, shader_, script_);
  const auto after_drain = [&](const ReadySorter& sorter, uint32_t job_count) {
    device.reset();
    HotSortJobQueue other = device.queue();
    other.job_count = job_count;
    other.key_type = 0;
    rig_.gpu().run([&](VkCommandBuffer commands) {
      check_runtime(sorter.sorter.record_drain(commands, other, 1));
    });
    return device.frame().nodes[only];
  };
  EXPECT_EQ(after_drain(sorter_, 16), (NodeLog{kNotAQueue}));
  EXPECT_EQ(after_drain(rig_.sorter("u64", kJobs), 1024), (NodeLog{kNotAQueue}));
  device.reset();
  EXPECT_EQ(device.frame().nodes[only].workgroups, 1);
}

TEST_F(JobQueue, TakesNoEventOfAnotherQueue) {
  const AppShader shader(rig_.gpu(),
                         "#version 450\n" + gen::shipped_templates().at("hotsort/jobs.glsl") + R"(
    layout(push_constant) uniform Push { uvec2 one, other, codes; };
    void main() {
      uvec2 own, foreign;
      hotsort_enqueue(one, hotsort_marker_job(), own);
      hotsort_enqueue(other, hotsort_marker_job(), foreign);
      HsqWords(codes).at[0] = hotsort_release_event(one, foreign);
      HsqWords(codes).at[1] = hotsort_release_event(one, own);
    })");
  constexpr VkDeviceSize kQueueBytes = 1 << 15;
  const Buffer memory(rig_.gpu(), 2 * kQueueBytes + 8, Buffer::Place::kHost);
  std::memset(memory.mapped(), 0, memory.bytes());
  const VkDeviceAddress first = address_of(rig_.gpu(), memory.whole());
  rig_.gpu().run([&](VkCommandBuffer commands) {
    for (const VkDeviceSize offset : {VkDeviceSize{0}, kQueueBytes}) {
      queue_.memory = {memory.handle(), offset, kQueueBytes};
      check_runtime(sorter_.sorter.record_reset(commands, queue_));
    }
    compute_barrier(commands);
    shader.bind(commands, std::array{first, first + kQueueBytes, first + 2 * kQueueBytes});
    vkCmdDispatch(commands, 1, 1, 1);
  });
  Nodes codes(2);
  std::memcpy(codes.data(), memory.mapped() + 2 * kQueueBytes, 8);
  EXPECT_THAT(codes, ElementsAre(kStaleEvent, kJobOk));
}

TEST_F(JobQueue, LeavesMemoryThatHadNoResetAlone) {
  const uint32_t only = kernel();
  stage({only}, 3);
  const FrameLog log = ScriptRun(rig_.gpu(), sorter_, shader_, script_).frame();
  EXPECT_EQ(log.nodes[only], (NodeLog{kNotAQueue}));
}

TEST_F(JobQueue, RefusesBadCallsAndSaysWhy) {
  const Buffer memory(rig_.gpu(), 1 << 16);
  const auto refusal = [&](void (*change)(HotSortJobQueue&)) {
    HotSortJobQueue queue = queue_;
    queue.kind_count = 0;
    queue.memory = memory.whole();
    change(queue);
    return error_of([&] {
      rig_.gpu().run([&](VkCommandBuffer commands) {
        check_runtime(sorter_.sorter.record_drain(commands, queue, 0));
      });
    });
  };
  EXPECT_EQ(refusal([](auto&) {}), "no error");
  EXPECT_THAT(refusal([](auto& q) { q.job_count = 0; }), HasSubstr("job_count is 0"));
  EXPECT_THAT(refusal([](auto& q) { q.job_count = 1 << 21; }),
              HasSubstr("up to 1048576 for the number of jobs"));
  EXPECT_THAT(refusal([](auto& q) { q.argument_bytes = 132; }),
              HasSubstr("up to 128 for a job's argument bytes"));
  EXPECT_THAT(refusal([](auto& q) { q.kind_count = 2; }), HasSubstr("2 kinds, but no bind_kind"));
  EXPECT_THAT(refusal([](auto& q) { q.reserved = 1; }), HasSubstr("reserved"));
  EXPECT_THAT(refusal([](auto& q) { q.round_sort_count = 0; }), HasSubstr("round_sort_count is 0"));
  EXPECT_THAT(refusal([](auto& q) { q.round_sort_count = 99; }),
              HasSubstr("a sort of 100 could never run"));
  EXPECT_THAT(refusal([](auto& q) { q.max_sort_count = q.round_sort_count = 1 << 30; }),
              HasSubstr("up to 1073741823"));
  EXPECT_THAT(refusal([](auto& q) { q.sort_flags = HOTSORT_SORT_ARGSORT; }),
              HasSubstr("sort_flags"));
  EXPECT_THAT(refusal([](auto& q) { q.memory.bytes = 100; }), HasSubstr("memory is too short"));
  EXPECT_THAT(refusal([](auto& q) { q.memory = {VK_NULL_HANDLE, 4096, 1 << 16}; }),
              HasSubstr("must name its buffer"));
}

class JobQueueOfPairs : public JobQueue {
 protected:
  JobQueueOfPairs() : JobQueue("generic/subgroup8", "u32+u32") {}
};

TEST_F(JobQueueOfPairs, SortsAMillionInOneRound) {
  queue_.max_sort_count = queue_.round_sort_count = 1'000'000;
  queue_.job_count = 5000;
  const uint32_t large = sort(1'000'000);
  node(large).keys = Column::generate(4, 1'000'000, [](size_t i) { return scramble(i / 3); });
  node(large).values = Column::generate(4, 1'000'000, scramble);
  node(large).wants_event = false;
  stage({large}, 1);
  // The sizes of these add up to more than 32 bits hold, and still only one fits a round.
  script_.stages.push_back({std::vector<Nodes>(5000, {large}), 1});
  run_alone();
  EXPECT_TRUE(is_sorted(large));
  EXPECT_THAT(log_.statuses,
              ElementsAre(QueueStatus{1, 0, 0, 0, 0}, QueueStatus{2, 0, 0, 4999, 0}));
}

TEST(JobsExample, RanksThePointsOfEachCell) {
  use_lavapipe();
  EXPECT_EQ(Shell().ok("example-jobs"),
            "128 jobs finished, 0 failed, 0 were refused and 0 are left over.\n"
            "Ranked 60000 points in 64 cells correctly.\n");
}

TEST(JobsBench, TimesSortJobsAndAnIdleRound) {
  use_lavapipe();
  const Shell shell;
  shell.write("small.json", small_segments_config("generic/subgroup8"));
  const std::string table =
      shell.ok("hotsort bench --config=small.json --ops=jobs --types=u32 --sizes=256");
  EXPECT_THAT(table, HasSubstr("u32/100x256 "));
  EXPECT_THAT(table, HasSubstr("u32/100x256/idle"));
}

}  // namespace
}  // namespace hotsort::test
