#include "tools/harness/check.h"

#include <llvm/ADT/STLExtras.h>

#include <atomic>
#include <iostream>
#include <set>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "gen/support/progress.h"
#include "tools/cli/command.h"
#include "tools/harness/table.h"

namespace hotsort::tools {
namespace {

void run();

Command command("check", "Compare every operation with a CPU reference, on this device", run);
DeviceFlags device_flags(command);
cl::list<std::string> operations("ops", cl::CommaSeparated, cl::sub(command),
                                 cl::value_desc("sort,..."), cl::desc("Only these operations"));
cl::list<std::string> types("types", cl::CommaSeparated, cl::sub(command),
                            cl::value_desc("u32,u64+u32,..."),
                            cl::desc("Only these widths; each is checked with all its key types"));
cl::list<std::string> algorithms("algorithm", cl::CommaSeparated, cl::sub(command),
                                 cl::value_desc("auto,..."),
                                 cl::desc("Only these sort algorithms"));
cl::opt<unsigned> seed("seed", cl::init(1), cl::sub(command), cl::value_desc("N"),
                       cl::desc("For the random cases"));
cl::opt<unsigned> cases(
    "cases", cl::init(100), cl::sub(command), cl::value_desc("N"),
    cl::desc("Random cases for each line, or with --threads in all (default: 100)"));
cl::opt<unsigned> threads("threads", cl::sub(command), cl::value_desc("N"),
                          cl::desc("Check only sorts, recorded by N threads that share sorters"));
cl::opt<unsigned> max_count("max-count", cl::sub(command), cl::value_desc("N"),
                            cl::desc("The largest case (default: 3,000,000, or 70,000 on a CPU)"));

constexpr unsigned kMaxThreads = 256;

std::vector<format::Operation> asked_operations() {
  std::vector<format::Operation> asked = parse_operations(operations);
  if (threads.getNumOccurrences() == 0) return asked;
  if (threads == 0 || threads > kMaxThreads)
    throw Error("--threads must be from 1 to ", kMaxThreads, ", not ", threads.getValue(), ".");
  if (cases == 0) throw Error("With --threads, --cases must be at least 1.");
  if (!operations.empty() && asked != std::vector{format::Operation::kSort})
    throw Error("--threads checks only sorts, so leave --ops out.");
  return {format::Operation::kSort};
}

// The suite's own, or those of its widths that are asked for, with the options that are.
std::vector<ElementType> types_to_check(format::Operation operation, const CheckSuite& suite) {
  const bool sorts =
      operation == format::Operation::kSort || operation == format::Operation::kSegmentedSort;
  const uint32_t others = operation == format::Operation::kTopK ? HOTSORT_SORTER_NUMPY_ORDER : 0;
  const uint32_t options = sorts ? ~0U : others;
  std::vector<ElementType> chosen;
  for (const std::string& name : llvm::concat<const std::string>(suite.types, suite.rare_types)) {
    const ElementType own = ElementType::parse(name);
    if (types.empty()) chosen.push_back(own);
    std::set<uint32_t> seen;
    for (const std::string& asked_name : types) {
      const ElementType asked = ElementType::parse(asked_name);
      if (own.options == 0 && asked.key->bits == own.key->bits &&
          asked.value_bytes == own.value_bytes && (asked.options & ~options) == 0 &&
          seen.insert(asked.options).second) {
        chosen.push_back({own.key, own.value_bytes, asked.options});
      }
    }
  }
  return chosen;
}

std::vector<SorterSpec> list_checks(const Gpu& gpu, const SorterSource& source) {
  std::vector<SorterSpec> specs;
  for (const format::Operation operation : asked_operations()) {
    const auto suite = check_suites().find(operation);
    if (suite == check_suites().end()) continue;
    if (operation == format::Operation::kJobs && gpu.binds() && operations.empty()) continue;
    for (const ElementType& type : types_to_check(operation, suite->second)) {
      if (!source.has(type, operation)) continue;
      std::vector<std::string> names = {"auto"};
      const bool is_rare =
          types.empty() && llvm::is_contained(suite->second.rare_types, type.name());
      if (operation == format::Operation::kSort && !algorithms.empty()) {
        names = algorithms;
      } else if (operation == format::Operation::kSort && !is_rare) {
        names = source.algorithms(type);
      }
      for (const std::string& algorithm : names) specs.push_back({type, operation, algorithm});
      if (suite->second.one_type_is_enough) break;
    }
  }
  if (specs.empty()) throw Error("There is nothing to check with these types and operations.");
  return specs;
}

void run_from_threads(const Gpu& gpu, const SorterSource& source,
                      const std::vector<SorterSpec>& specs, uint32_t most) {
  std::vector<ReadySorter> sorters(specs.size());
  Progress progress("Making sorter", specs.size());
  parallel_for(specs.size(), 0, [&](size_t index) {
    progress.advance(concat(specs[index].type.name(), " ", specs[index].algorithm));
    sorters[index] = source.make(gpu, specs[index]);
  });
  progress.clear();
  const CheckTally tally = check_sorts_from_threads(gpu, sorters, {seed, most, cases}, threads);
  std::cout << "All " << with_commas(tally.sorts) << " sorts passed, from " << threads
            << " threads sharing " << sorters.size() << " sorters of "
            << sorters.front().target.config_name << ".\nThey held " << with_commas(tally.keys)
            << " keys, and the largest " << with_commas(tally.largest_count) << ".\n";
}

void run() {
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const SorterSource source = device_flags.source(*gpu);
  const std::vector<SorterSpec> specs = list_checks(*gpu, source);
  const uint32_t most = max_count != 0 ? max_count : gpu->is_software() ? 70'000U : 3'000'000U;
  std::cout << gpu->properties().deviceName << std::endl;
  if (threads > 0) return run_from_threads(*gpu, source, specs, most);

  Progress progress("Checking", specs.size());
  std::mutex printing;
  std::atomic<size_t> failed = 0;
  // Most of the time goes to compiling and to the reference, so the lines run in parallel.
  parallel_for(specs.size(), 0, [&](size_t index) {
    const SorterSpec& spec = specs[index];
    progress.advance(concat(format::name_of(spec.operation), " ", spec.type.name()));
    const ReadySorter sorter = source.make(*gpu, spec);
    std::string verdict;
    try {
      const CheckEffort effort{uint64_t{seed} << 32 | index, most, cases};
      verdict =
          concat(check_suites().at(spec.operation).run(*gpu, sorter, effort), " cases passed");
    } catch (const Error& error) {
      verdict = concat("FAILED: ", error.what());
      ++failed;
    }
    const std::lock_guard lock(printing);
    progress.clear();
    print_row({-18, -10, -8, -10}, {sorter.target.config_name, format::name_of(spec.operation),
                                    spec.type.name(), spec.algorithm, verdict});
  });
  if (failed > 0) throw Error(failed.load(), " of ", specs.size(), " checks failed.");
  std::cout << "All " << specs.size() << " checks passed.\n";
}

}  // namespace
}  // namespace hotsort::tools
