#include "tools/harness/bench.h"

#include <iostream>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tools/cli/command.h"
#include "tools/harness/plot.h"
#include "tools/harness/ratios.h"
#include "tools/harness/start_up.h"
#include "tools/harness/table.h"

namespace hotsort::tools {
namespace {

void run();

Command command("bench", "Time the operations on this device, and check what was timed", run);
DeviceFlags device_flags(command);
OrderFlags order_flags(command);
cl::list<std::string> operations("ops", cl::CommaSeparated, cl::sub(command),
                                 cl::value_desc("sort,..."), cl::desc("Only these operations"));
cl::list<std::string> types("types", cl::CommaSeparated, cl::sub(command),
                            cl::value_desc("u32,f32+u32,..."), cl::desc("These element types"));
cl::list<std::string> distributions("distributions", cl::CommaSeparated, cl::sub(command),
                                    cl::value_desc("uniform,...|all"),
                                    cl::desc("These kinds of keys"));
cl::list<std::string> sizes("sizes", cl::CommaSeparated, cl::sub(command),
                            cl::value_desc("1000,2^20,random:N:LO:HI,..."),
                            cl::desc("These counts"));
cl::opt<unsigned> seed("seed", cl::init(1), cl::sub(command), cl::value_desc("N"),
                       cl::desc("For random sizes, and for a sweep"));
enum class Suite { kUsual, kFrames };
cl::opt<Suite> suite("suite", cl::sub(command), cl::init(Suite::kUsual),
                     cl::desc("A fixed set of sorts"),
                     cl::values(clEnumValN(Suite::kFrames, "frames", "What renderers sort")));
cl::list<std::string> frame_keys("frame-keys", cl::CommaSeparated, cl::sub(command),
                                 cl::value_desc("depth:FILE.npy,..."),
                                 cl::desc("Real keys for shapes of the frames suite"));
cl::opt<bool> sweep("sweep", cl::sub(command),
                    cl::desc("Seeded shapes of rows, and the worst ratio between neighbours"));
cl::list<std::string> top_k_shapes("top-k-shapes", cl::CommaSeparated, cl::sub(command),
                                   cl::value_desc("ROWSxLENGTHxK,..."),
                                   cl::desc("These shapes of top-k"));
cl::opt<bool> in_place("in-place", cl::sub(command),
                       cl::desc("Sort in place, with the input refilled before each call"));
cl::opt<bool> refill("refill", cl::sub(command),
                     cl::desc("Refill the input out of place too, to compare like with like"));
cl::list<std::string> algorithms("algorithm", cl::CommaSeparated, cl::sub(command),
                                 cl::value_desc("auto,..."), cl::desc("These sort algorithms"));
cl::opt<std::string> keys_file(
    "keys", cl::sub(command), cl::value_desc("FILE.npy"),
    cl::desc("Sort these keys, with 4-byte values unless --types says otherwise"));
cl::opt<std::string> case_name("case", cl::sub(command), cl::value_desc("NAME"),
                               cl::desc("What to call the rows"));
cl::opt<std::string> capacity("capacity", cl::sub(command), cl::value_desc("N"),
                              cl::desc("Put the count on the device, with this capacity"));
cl::opt<unsigned> typical_count("typical-count", cl::sub(command), cl::value_desc("N"),
                                cl::desc("With --capacity: the hint at the count"));
cl::opt<unsigned> arrays("arrays", cl::init(1), cl::sub(command), cl::value_desc("N"),
                         cl::desc("Sort N arrays of each size in one call"));
cl::opt<bool> profile("profile", cl::sub(command),
                      cl::desc("Also time each stretch between barriers"));
cl::opt<bool> start_up("start-up", cl::sub(command),
                       cl::desc("Instead, time the making of a sorter for each of --types"));
cl::opt<std::string> csv("csv", cl::sub(command), cl::value_desc("FILE"),
                         cl::desc("Also write the rows here"));
cl::opt<std::string> plot("plot", cl::sub(command), cl::value_desc("FILE.svg"),
                          cl::desc("Also draw throughput against size"));
cl::list<std::string> compared(
    "compare", cl::sub(command), cl::value_desc("FILE.csv"),
    cl::desc("Print our ratios to these rows, such as CUB's, and draw them too"));

BenchFilters read_filters() {
  BenchFilters filters{types,     distributions, algorithms,           {},
                       keys_file, case_name,     order_flags.request()};
  filters.sizes = parse_sizes(sizes, seed);
  if (!capacity.empty())
    filters.capacity = static_cast<uint32_t>(parse_size("--capacity", capacity));
  if (arrays == 0) throw Error("--arrays must be at least 1.");
  filters.request.typical_count = typical_count;
  filters.arrays = arrays;
  filters.in_place = in_place;
  filters.refill = refill;
  filters.profile = profile;
  filters.frames = suite == Suite::kFrames;
  filters.frame_keys = frame_keys;
  filters.top_k_shapes = top_k_shapes;
  filters.sweep = sweep;
  filters.seed = seed;
  return filters;
}

void run_start_up() {
  if (types.empty()) throw Error("--start-up needs --types.");
  if (!csv.empty() || !plot.empty()) throw Error("--start-up writes no --csv or --plot.");
  const SorterSource source = device_flags.source(*device_flags.open_gpu());
  const std::vector<int> widths = {-18, -10, -8, 8, 15, 13, 15, 12};
  print_row(widths, {"config", "operation", "type", "pick/ms", "empty cache/ms", "all cores/ms",
                     "saved cache/ms", "cache bytes"});
  for (const format::Operation operation :
       operations.empty() ? std::vector{format::Operation::kSort} : parse_operations(operations)) {
    for (const std::string& type : types) {
      const SorterSpec spec{ElementType::parse(type), operation};
      const StartUp times = time_start_up([] { return device_flags.open_gpu(); },
                                          source.bundle(*device_flags.open_gpu(), spec), spec);
      print_row(widths,
                {times.config_name, format::name_of(operation), type, fixed(times.pick_ms, 1),
                 fixed(times.empty_cache_ms, 1), fixed(times.all_cores_ms, 1),
                 fixed(times.saved_cache_ms, 1), with_commas(times.cache_bytes)});
      for (size_t i = 0; profile && i < times.kernel_ms.size(); ++i)
        print_row({2, -44, 15},
                  {"", times.kernel_ms[i].first, fixed(times.kernel_ms[i].second, 1)});
    }
  }
}

void run() {
  if (start_up) return run_start_up();
  const BenchFilters filters = read_filters();
  // Flags that describe a flat sort narrow the default to it.
  const bool only_sort = !types.empty() || !distributions.empty() || !sizes.empty() ||
                         !algorithms.empty() || !keys_file.empty() || in_place || refill ||
                         filters.frames || !frame_keys.empty();
  const std::vector<format::Operation> chosen = operations.empty() && only_sort
                                                    ? std::vector{format::Operation::kSort}
                                                    : parse_operations(operations);
  for (const format::Operation operation : chosen) {
    const bool may_be_in_place = operation == format::Operation::kSort ||
                                 operation == format::Operation::kSegmentedSort ||
                                 operation == format::Operation::kScan;
    if ((in_place || refill) && !may_be_in_place)
      throw Error("--in-place and --refill are for flat and segmented sorts and scans, not ",
                  format::name_of(operation), ".");
    if (filters.frames && operation != format::Operation::kSort)
      throw Error("--suite has only flat sorts, so leave --ops out.");
    if (sweep && operation != format::Operation::kTopK &&
        operation != format::Operation::kSegmentedSort)
      throw Error("--sweep needs --ops=top-k or segmented, not ", format::name_of(operation), ".");
  }
  for (const std::string& path : {csv.getValue(), plot.getValue()}) {
    if (!path.empty()) check_writable(path);
    make_way_for_output(path);
  }
  std::vector<Measurement> others;
  for (const std::string& path : compared) {
    for (const Measurement& row : measurements_from_csv(path, read_file(path)))
      others.push_back(row);
  }
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  Bench bench(*gpu, device_flags.sources(*gpu), filters);
  std::cout << gpu->properties().deviceName << std::endl;
  for (const format::Operation operation : chosen) {
    if (bench_suites().contains(operation)) bench_suites().at(operation)(bench);
  }
  if (bench.measurements().empty())
    throw Error("The bundle has none of the usual types; name one with --types.");
  if (!compared.empty()) print_ratios(bench.measurements(), others);

  const std::string table = measurements_as_csv(bench.measurements(), gpu->properties().deviceName);
  const std::string picture =
      plot_throughput(bench.measurements(), others, gpu->properties().deviceName);
  std::vector<OutputFile> files;
  if (!csv.empty()) files.push_back({csv, table});
  if (!plot.empty()) files.push_back({plot, picture});
  write_files(files);
}

}  // namespace
}  // namespace hotsort::tools
