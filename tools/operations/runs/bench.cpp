// All four columns, over keys that are sorted by a field at their top.
#include "tools/harness/bench.h"
#include "tools/operations/runs/case.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kRunTable = format::Operation::kRunTable;

RunTableCase grouped_case(const ElementType& type, uint64_t count, uint32_t field_bits) {
  RunTableCase job;
  HotSortRunTable& options = job.options;
  options.high_bit = type.key->bits;
  options.low_bit = options.high_bit - field_bits;
  options.flags = HOTSORT_RUN_TABLE_MATCHES;
  options.match_mask = 7;
  options.same_mask = 0x100;
  options.differ_mask = 0xF0;
  job.keys = Column::generate(type.key_bytes(), count, [&](size_t i) {
    return (i << field_bits) / count << options.low_bit | (scramble(i) & low_bits(options.low_bit));
  });
  return job;
}

void run(Bench& bench) {
  const std::vector<uint64_t>& sizes = bench.filters().sizes;
  const uint64_t usual_size = bench.gpu().is_software() ? 1 << 18 : 1 << 24;
  for (const ElementType& type : bench.types(kRunTable, {"u32", "u64"})) {
    const std::vector<Contender> contenders = bench.contenders(type, kRunTable);
    for (const uint64_t size : sizes.empty() ? std::vector{usual_size} : sizes) {
      for (const uint32_t field_bits : {8, 13}) {
        bench.time(contenders, concat(type.name(), "/runs", field_bits), size,
                   grouped_case(type, size, field_bits));
      }
    }
  }
}

const bool registered = register_bench(kRunTable, run);

}  // namespace
}  // namespace hotsort::tools
