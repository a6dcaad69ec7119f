// Sort jobs that a shader enqueues, with the round that runs them; and the same queue when idle.
//
// Sort jobs are in place, so all calls but the first find their keys in order. The time of a
// network does not depend on that, though a long sort's may.
#include "tools/harness/bench.h"
#include "gen/support/error.h"
#include "tools/harness/app_shader.h"
#include "tools/harness/buffer.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kJobs = format::Operation::kJobs;

struct Push {
  VkDeviceAddress queue, keys, values;
  uint32_t rows, row_length, key_words, value_words;
};

Column row_of(const Column& rows, uint32_t row, uint32_t length) {
  const size_t bytes = size_t{length} * rows.width;
  return {rows.width, rows.bytes.substr(row * bytes, bytes)};
}

void time_rows(Bench& bench, const Contender& contender, const AppShader& shader, uint32_t rows,
               uint32_t length) {
  const Gpu& gpu = bench.gpu();
  const Sorter& sorter = contender.sorter.sorter;
  const ElementType& type = contender.sorter.spec.type;
  const uint32_t count = rows * length;
  const SortResult input{Column::generate(type.key_bytes(), count, scramble),
                         Column::generate(type.value_bytes, count, [](size_t i) { return i; })};
  const Buffer keys(gpu, input.keys.bytes.size());
  const Buffer values(gpu, input.values.bytes.size());
  const Staging staging(gpu, keys.bytes() + values.bytes() + sizeof(HotSortJobStatus));
  staging.upload(keys.whole(), input.keys.bytes);
  staging.upload(values.whole(), input.values.bytes);

  auto queue = sized<HotSortJobQueue>();
  queue.job_count = queue.event_count = rows;
  queue.max_sort_count = length;
  queue.round_sort_count = count;
  VkDeviceSize bytes = 0;
  check_runtime(sorter.queue_bytes(queue, bytes));
  const Buffer memory(gpu, bytes);
  queue.memory = memory.whole();
  gpu.run([&](VkCommandBuffer commands) { check_runtime(sorter.record_reset(commands, queue)); });

  const Push push{address_of(gpu, memory.whole()),
                  address_of(gpu, keys.whole()),
                  type.value_bytes > 0 ? address_of(gpu, values.whole()) : 0,
                  rows,
                  length,
                  type.key_bytes() / 4,
                  type.value_bytes / 4};
  const auto round = [&](VkCommandBuffer commands) {
    check_runtime(sorter.record_drain(commands, queue, 1));
  };
  const auto verify = [&] {
    const Column status(4, staging.download({memory.handle(), 0, sizeof(HotSortJobStatus)}));
    if (status[0] % rows != 0 || status[1] + status[2] + status[3] + status[4] != 0) {
      throw Error("Not every job finished.");
    }
    const SortResult got{{type.key_bytes(), staging.download(keys.whole())},
                         {type.value_bytes, staging.download(values.whole())}};
    for (uint32_t row = 0; row < rows; ++row) {
      expect_same({row_of(got.keys, row, length), row_of(got.values, row, length)},
                  reference_sort({type.key->id, row_of(input.keys, row, length),
                                  row_of(input.values, row, length)}));
    }
  };
  const std::string name = concat(type.name(), "/", rows, "x", length);
  bench.measure(
      {contender.label, name, count, 0, bytes},
      [&](VkCommandBuffer commands) {
        shader.bind(commands, push);
        vkCmdDispatch(commands, (rows + 127) / 128, 1, 1);
        compute_barrier(commands);
        round(commands);
      },
      verify);
  bench.measure({contender.label, name + "/idle", rows, 0, bytes}, round, verify);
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
