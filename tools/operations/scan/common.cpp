#include "tools/operations/scan/common.h"

#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {

void TotalOutputs::add_to(std::vector<Array>& arrays) const {
  arrays.push_back(Array::output("total", 4, word ? 1 : 0));
  arrays.push_back(Array::output("grid", 4, workgroup_size != 0 ? 3 : 0));
}

void TotalOutputs::verify(const Placed& placed, uint32_t total) const {
  using Numbers = std::vector<uint64_t>;
  if (word) expect_same("total", placed.read("total"), Column(4, Numbers{total}));
  if (workgroup_size == 0) return;
  const auto parts = [](uint64_t items, uint64_t part) { return (items + part - 1) / part; };
  const uint64_t limit = placed.gpu().abilities().grid[0];
  const uint64_t workgroups = parts(total, workgroup_size);
  const uint64_t rows = std::clamp<uint64_t>(parts(workgroups, limit), 1, 65535);
  expect_same("grid", placed.read("grid"),
              Column(4, Numbers{std::min(parts(workgroups, rows), limit), rows, 1}));
}

TotalOutputs TotalOutputs::random(Random& random) {
  TotalOutputs outputs{!random.one_in(4)};
  if (random.one_in(2)) outputs.workgroup_size = 1 + random_count(random, 1024);
  return outputs;
}

HotSortMemory memory_or_none(const Placed& placed, std::string_view name) {
  return placed.array(name).bytes() > 0 ? placed.memory(name) : HotSortMemory{};
}

Array partly_written(std::string name, uint32_t width, uint64_t capacity, uint64_t written) {
  Array array = Array::output(std::move(name), width, capacity);
  array.written = {{0, std::min(written, capacity)}};
  return array;
}

std::optional<uint32_t> random_device_count(Random& random, size_t capacity) {
  if (!random.one_in(3)) return std::nullopt;
  if (random.one_in(4)) return random.one_in(2) ? 0 : UINT32_MAX;
  return random.below(capacity + 2);
}

std::vector<size_t> counts_to_check(Random& random, const CheckEffort& effort) {
  std::vector<size_t> counts = {0, 1, effort.max_count};
  for (size_t power = 4; power < effort.max_count && power <= 1 << 16; power *= 2) {
    counts.insert(counts.end(), {power - 1, power, power + 1});
  }
  for (uint32_t i = 0; i < effort.random_cases; ++i) {
    // Only the largest counts take one pass, so they get a fair share.
    counts.push_back(random.one_in(8) ? random.below(uint64_t{effort.max_count} + 1)
                                      : random_count(random, effort.max_count));
  }
  return counts;
}

std::vector<uint64_t> sizes_to_time(const std::vector<uint64_t>& asked, bool is_software) {
  if (!asked.empty()) return asked;
  if (is_software) return {1 << 18};
  return {1 << 10, 1 << 16, 1 << 20, 1 << 24};
}

}  // namespace hotsort::tools
