// Sort jobs that a shader enqueues, with the round that runs them; and the same queue when idle.
//
// Sort jobs are in place, so all calls but the first find their keys in order. The time of a
// network does not depend on that, though a long sort's may.
#include "tools/harness/bench.h"
#include "tools/harness/app_shader.h"
#include "tools/harness/random.h"
#include "tools/operations/sort/load.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kJobs = format::Operation::kJobs;

struct Push {
  VkDeviceAddress queue, keys, values;
  uint32_t rows, row_length, key_words, value_words;
};

// A Case, in which a queue takes the place of scratch.
struct QueuedRows {
  const AppShader* shader;
  SortLoad sort;
  uint32_t rows, length;
  bool idle;  // The sorts then come before the timed round.

  HotSortJobQueue request() const {
    auto queue = sized<HotSortJobQueue>();
    queue.job_count = queue.event_count = rows;
    queue.max_sort_count = length;
    queue.round_sort_count = rows * length;
    return queue;
  }

  std::vector<Array> arrays(const ReadySorter& sorter) const {
    VkDeviceSize bytes = 0;
    check_runtime(sorter.sorter.queue_bytes(request(), bytes));
    return sort.arrays_with(Array::scratch(bytes));
  }

  // A call drains one queue, so it takes one case.
  static Call call(const ReadySorter& sorter, std::span<const QueuedRows> cases,
                   std::span<const Placed> places) {
    const QueuedRows& one = cases.front();
    const Placed& placed = places.front();
    const ElementType& type = one.sort.type;
    HotSortJobQueue queue = one.request();
    queue.memory = placed.memory("scratch");
    const auto address = [&](const char* name) {
      return address_of(placed.gpu(), placed.memory(name));
    };
    const Push push{address("scratch"),
                    address("keys_in"),
                    type.value_bytes > 0 ? address("values_in") : 0,
                    one.rows,
                    one.length,
                    type.key_bytes() / 4,
                    type.value_bytes / 4};
    const Work round = [&sorter, queue](VkCommandBuffer commands) {
      check_runtime(sorter.sorter.record_drain(commands, queue, 1));
    };
    const Work enqueue_and_round = [&one, push, round](VkCommandBuffer commands) {
      one.shader->bind(commands, push);
      vkCmdDispatch(commands, (one.rows + 127) / 128, 1, 1);
      compute_barrier(commands);
      round(commands);
    };
    const Work before = [&sorter, &one, queue, enqueue_and_round](VkCommandBuffer commands) {
      check_runtime(sorter.sorter.record_reset(commands, queue));
      full_barrier(commands);
      if (one.idle) enqueue_and_round(commands);
      full_barrier(commands);
    };
    return {one.idle ? round : enqueue_and_round, before};
  }

  std::string describe() const { return concat(sort.describe(), " in ", rows, " jobs"); }

  void verify(const Placed& placed) const {
    const Column status(4, placed.read("scratch", {0, sizeof(HotSortJobStatus)}).bytes);
    if (status[0] % rows != 0 || status[1] + status[2] + status[3] + status[4] != 0) {
      throw Error("Not every job finished.");
    }
    sort.verify(placed);
  }
};

void time_rows(Bench& bench, const Contender& contender, const AppShader& shader, uint32_t rows,
               uint32_t length) {
  SortLoad sort{contender.sorter.spec.type, {}, uint64_t{rows} * length, scramble};
  sort.in_place = true;
  sort.part_end = [length](uint64_t index) { return (index / length + 1) * length; };
  const std::string name = concat(sort.type.name(), "/", rows, "x", length);
  bench.time({&contender, 1}, name, sort.live, QueuedRows{&shader, sort, rows, length, false});
  bench.time({&contender, 1}, name + "/idle", rows, QueuedRows{&shader, sort, rows, length, true});
}

// The sizes are of one sort. There are as many as add up to a fixed number of elements.
void run(Bench& bench) {
  const uint64_t elements = bench.gpu().is_software() ? 25'600 : 2'560'000;
  std::vector<uint64_t> lengths = bench.filters().sizes;
  if (lengths.empty()) lengths = {256, elements / 128, elements / 2};
  for (const ElementType& type : bench.types(kJobs, {"u32", "u32+u32"})) {
    const AppShader shader = AppShader::of_tool(bench.gpu(), "jobs/enqueue_sorts.comp");
    for (const Contender& contender : bench.contenders(type, kJobs)) {
      for (const uint64_t length : lengths) {
        const uint64_t rows = std::clamp<uint64_t>(elements / length, 1, 1 << 20);
        time_rows(bench, contender, shader, static_cast<uint32_t>(rows),
                  static_cast<uint32_t>(length));
      }
    }
  }
}

const bool registered = register_bench(kJobs, run);

}  // namespace
}  // namespace hotsort::tools
