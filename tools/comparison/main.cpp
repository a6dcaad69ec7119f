// hotsort-cub: times CUB and Thrust on the inputs of `hotsort bench`, and writes rows of the same
// form, so that one run compares both.
#include <llvm/Support/CommandLine.h>

#include <iostream>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/program.h"
#include "tools/comparison/cub_scans.h"
#include "tools/comparison/cub_sorts.h"
#include "tools/harness/flag_values.h"
#include "tools/harness/random.h"
#include "tools/harness/table.h"
#include "tools/operations/gather/case.h"
#include "tools/operations/scan/case.h"
#include "tools/operations/select/case.h"
#include "tools/operations/sort/suites.h"
#include "tools/operations/unique/case.h"

namespace hotsort::comparison {
namespace {

namespace cl = llvm::cl;
using tools::Column;
using tools::ElementType;

cl::list<std::string> operations(
    "ops", cl::CommaSeparated, cl::value_desc("sort,..."),
    cl::desc("Any of sort (the default), scan, select, gather and unique"));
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

void add_row(const tools::Measurement& row, std::vector<tools::Measurement>& rows) {
  rows.push_back(row);
  tools::print_row({-18, -22, 13, 10}, {row.algorithm, row.case_name, tools::with_commas(row.count),
                                        tools::fixed(row.median_us, 1), "checked"});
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
    add_row({peer, named.name, job.keys.size(), outcome.median_us}, rows);
  }
}

// Each of these returns the peer's time, once it has verified its result.
double time_peer(const tools::ScanCase& job) {
  const PeerOutcome outcome = time_cub_scan(job.words);
  tools::expect_same("sums", outcome.elements, tools::reference_scan(job).sums);
  return outcome.median_us;
}

double time_peer(const tools::SelectCase& job) {
  if (job.values.width > 0) throw Error("The comparison selects keys alone.");
  const PeerOutcome outcome = time_cub_select(job.keys, job.keep);
  tools::expect_same("keys", outcome.elements, tools::reference_select(job).keys);
  return outcome.median_us;
}

double time_peer(const tools::UniqueCase& job) {
  const PeerOutcome outcome = time_cub_run_lengths(job.keys);
  const tools::UniqueResult wanted = tools::reference_unique(job);
  tools::expect_same("keys", outcome.elements, wanted.keys);
  const auto length = [&](size_t run) {
    return wanted.boundaries[run + 1] - wanted.boundaries[run];
  };
  tools::expect_same("lengths", outcome.lengths, Column::generate(4, wanted.keys.size(), length));
  return outcome.median_us;
}

double time_peer(const tools::GatherCase& job) {
  const PeerOutcome outcome = time_thrust_gather(job.words, job.element_words, job.indices);
  tools::expect_same("words", outcome.elements, tools::reference_gather(job));
  return outcome.median_us;
}

template <class C>
void time_peer_cases(const char* peer, const std::vector<tools::TimedCase<C>>& cases,
                     std::vector<tools::Measurement>& rows) {
  const tools::BenchFilters filters = read_filters();
  for (const std::string& name : types.empty() ? std::vector<std::string>{"u32"} : filters.types) {
    const ElementType type = ElementType::parse(name);
    for (const tools::TimedCase<C>& one : tools::chosen_cases(cases, filters.distributions)) {
      for (const uint64_t size : tools::sizes_to_time(filters.sizes, /*is_software=*/false)) {
        if (size > 1 << 30) throw Error("A size is a count from 1 to 2^30, not ", size, ".");
        add_row({peer, concat(type.name(), "/", one.name), size, time_peer(one.make(type, size))},
                rows);
      }
    }
  }
}

void run() {
  using format::Operation;
  if (!csv.empty()) check_writable(csv);
  tools::make_way_for_output(csv);
  std::vector<tools::Measurement> rows;
  std::vector<tools::NamedLoad> loads;
  const std::map<Operation, std::function<void()>> peers = {
      {Operation::kSort,
       [&] {
         for (const tools::NamedLoad& load : loads) time_case(load, rows);
       }},
      {Operation::kScan, [&] { time_peer_cases("cub-scan", tools::timed_scans(), rows); }},
      {Operation::kSelect, [&] { time_peer_cases("cub-select", tools::timed_selects(), rows); }},
      {Operation::kGather, [&] { time_peer_cases("thrust-gather", tools::timed_gathers(), rows); }},
      {Operation::kUnique,
       [&] { time_peer_cases("cub-run-length", tools::timed_uniques(), rows); }}};
  const std::vector<Operation> chosen =
      operations.empty() ? std::vector{Operation::kSort} : tools::parse_operations(operations);
  for (const Operation operation : chosen) {
    if (!peers.contains(operation))
      throw Error("The comparison has no peer for ", format::name_of(operation), ".");
    if (operation == Operation::kSort)
      loads = tools::chosen_sorts(read_filters(), choose_types, 1 << 28, UINT64_MAX);
  }
  const std::string device = cuda_device_name();
  std::cout << device << '\n';
  for (const Operation operation : chosen) peers.at(operation)();
  if (!csv.empty()) write_files({{csv, tools::measurements_as_csv(rows, device)}});
}

}  // namespace
}  // namespace hotsort::comparison

int main(int argc, char** argv) {
  return hotsort::run_program(argc, argv, "hotsort-cub",
                              "Times CUB and Thrust on the inputs of `hotsort bench`.\n",
                              hotsort::comparison::run);
}
