// hotsort-cub: times CUB's radix and merge sorts on the inputs of `hotsort bench`, and writes rows
// of the same form, so that one run compares both.
#include <llvm/Support/CommandLine.h>

#include <iostream>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/program.h"
#include "tools/comparison/cub_sorts.h"
#include "tools/harness/flag_values.h"
#include "tools/harness/random.h"
#include "tools/harness/table.h"
#include "tools/operations/sort/suites.h"

namespace hotsort::comparison {
namespace {

namespace cl = llvm::cl;
using tools::Column;
using tools::ElementType;

cl::list<std::string> types("types", cl::CommaSeparated, cl::value_desc("u32,u64+u32,..."),
                            cl::desc("These element types"));
cl::list<std::string> distributions("distributions", cl::CommaSeparated,
                                    cl::value_desc("uniform,...|all"),
                                    cl::desc("These kinds of keys"));
cl::list<std::string> sizes("sizes", cl::CommaSeparated,
                            cl::value_desc("1000,2^20,random:N:LO:HI,..."),
                            cl::desc("These counts"));
cl::opt<unsigned> seed("seed", cl::init(1), cl::value_desc("N"), cl::desc("For random sizes"));
enum class Suite { kUsual, kFrames };
cl::opt<Suite> suite("suite", cl::init(Suite::kUsual), cl::desc("A fixed set of sorts"),
                     cl::values(clEnumValN(Suite::kFrames, "frames", "What renderers sort")));
cl::list<std::string> frame_keys("frame-keys", cl::CommaSeparated,
                                 cl::value_desc("depth:FILE.npy,..."),
                                 cl::desc("Real keys for shapes of the frames suite"));
cl::opt<bool> descending("descending", cl::desc("Largest key first"));
cl::opt<std::string> keys_file("keys", cl::value_desc("FILE.npy"),
                               cl::desc("Sort these keys, with 4-byte values"));
cl::opt<std::string> bits("bits", cl::value_desc("LO:HI"), cl::desc("Compare only bits [LO, HI)"));
cl::opt<std::string> csv("csv", cl::value_desc("FILE"), cl::desc("Also write the rows here"));

tools::BenchFilters read_filters() {
  tools::BenchFilters filters{types, distributions, {}, tools::parse_sizes(sizes, seed), keys_file};
  filters.frames = suite == Suite::kFrames;
  filters.frame_keys = frame_keys;
  if (descending) filters.request.flags |= HOTSORT_SORT_DESCENDING;
  if (!bits.empty()) {
    filters.request.flags |= HOTSORT_SORT_BIT_RANGE;
    std::tie(filters.request.low_bit, filters.request.high_bit) =
        tools::parse_number_pair("--bits", bits, 64);
  }
  return filters;
}

std::vector<ElementType> choose_types(const std::vector<std::string>& usual) {
  std::vector<ElementType> chosen;
  for (const std::string& name : types.empty() ? usual : std::vector<std::string>(types)) {
    if (chosen.emplace_back(ElementType::parse(name)).value_bytes > 4)
      throw Error("The comparison takes 4-byte values only.");
  }
  return chosen;
}

CubCase make_cub_case(const tools::SortLoad& load) {
  if (load.live > 1 << 30) throw Error("A size is a count from 1 to 2^30, not ", load.live, ".");
  const runtime::KeyType& key = *load.type.key;
  const bool ranged = load.order.flags & HOTSORT_SORT_BIT_RANGE;
  if (ranged && (load.order.low_bit >= load.order.high_bit || load.order.high_bit > key.bits))
    throw Error("--bits must be LO:HI within [0, ", key.bits, "), not ", bits, ".");
  Column keys(key.bits / 8, std::string(load.live * key.bits / 8, 0));
  tools::Array::generated("keys", keys.width, load.live, load.key_at).fill(0, keys.bytes);
  return {key.name,
          std::move(keys),
          Column::generate(load.type.value_bytes, load.live,
                           [&](size_t i) { return load.value_at(i); }),
          (load.order.flags & HOTSORT_SORT_DESCENDING) != 0,
          ranged ? load.order.low_bit : 0,
          ranged ? load.order.high_bit : key.bits};
}

// Whether whole keys, which the merge sort compares, have the order of the bit range.
bool range_holds_keys(const CubCase& job) {
  if (job.high_bit - job.low_bit == job.keys.width * 8) return true;
  uint64_t varying = 0;
  for (size_t i = 0; i < job.keys.size(); ++i) varying |= job.keys[i] ^ job.keys[0];
  return (varying & ~(tools::low_bits(job.high_bit) & ~tools::low_bits(job.low_bit))) == 0;
}

void time_case(const tools::NamedLoad& named, std::vector<tools::Measurement>& rows) {
  const CubCase job = make_cub_case(named.load);
  for (const auto& [sort, peer] :
       {std::pair(CubSort::kRadix, "cub-radix"), std::pair(CubSort::kMerge, "cub-merge")}) {
    if (sort == CubSort::kMerge && !range_holds_keys(job)) continue;
    const CubOutcome outcome = time_cub(sort, job);
    try {
      named.load.verify_pieces([&](std::string_view name, tools::Span span) {
        const Column& all = name == "keys_out" ? outcome.keys : outcome.values;
        return Column(all.width, all.bytes.substr(span.begin * all.width, span.size * all.width));
      });
    } catch (const Error& error) {
      throw Error(peer, ", ", named.name, ": ", error.what(),
                  " CUB orders NaNs and zeros in its own way.");
    }
    rows.push_back({peer, named.name, job.keys.size(), outcome.median_us});
    tools::print_row({-18, -22, 13, 10}, {peer, named.name, tools::with_commas(job.keys.size()),
                                          tools::fixed(outcome.median_us, 1), "checked"});
  }
}

void run() {
  if (!csv.empty()) check_writable(csv);
  tools::make_way_for_output(csv);
  const std::vector<tools::NamedLoad> loads =
      tools::chosen_sorts(read_filters(), choose_types, 1 << 28, UINT64_MAX);
  const std::string device = cuda_device_name();
  std::cout << device << '\n';
  std::vector<tools::Measurement> rows;
  for (const tools::NamedLoad& load : loads) time_case(load, rows);
  if (!csv.empty()) write_files({{csv, tools::measurements_as_csv(rows, device)}});
}

}  // namespace
}  // namespace hotsort::comparison

int main(int argc, char** argv) {
  return hotsort::run_program(argc, argv, "hotsort-cub",
                              "Times CUB's sorts on the inputs of `hotsort bench`.\n",
                              hotsort::comparison::run);
}
