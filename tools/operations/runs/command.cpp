#include "tools/cli/command.h"
#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tools/harness/npy.h"
#include "tools/operations/runs/case.h"

namespace hotsort::tools {
namespace {

void run();

Command command("runs", "Reduce sorted keys by a bit field, to a row for each of its values", run);
DeviceFlags device_flags(command);
cl::opt<std::string> keys_path(cl::Positional, cl::Required, cl::sub(command),
                               cl::desc("SORTED.npy"));
cl::opt<std::string> output("o", cl::Required, cl::sub(command), cl::value_desc("TABLE.npy"),
                            cl::desc("The columns start, count, matches and steps"));
cl::opt<std::string> field("field", cl::Required, cl::sub(command), cl::value_desc("LO:HI"),
                           cl::desc("The raw bits [LO, HI) that group the keys; at most 24"));
cl::opt<std::string> match("match", cl::sub(command), cl::value_desc("MASK:VALUE"),
                           cl::desc("Count the keys with key & MASK == VALUE"));
cl::opt<std::string> steps(
    "steps", cl::sub(command), cl::value_desc("SAME:DIFFER"),
    cl::desc("Count the keys that differ from the one before in none of SAME and some of DIFFER"));
cl::opt<std::string> device_count("device-count", cl::sub(command), cl::value_desc("N"),
                                  cl::desc("Take the first N, with N given only to the device"));

RunTableCase make_run_table_case(Column keys) {
  RunTableCase job{std::move(keys)};
  HotSortRunTable& options = job.options;
  const uint32_t key_bits = job.keys.width * 8;
  const auto [low, high] = parse_number_pair("--field", field, key_bits);
  if (low > high || high - low > HOTSORT_MAX_FIELD_BITS) {
    throw Error("--field=", field, " must have from 0 to ", int{HOTSORT_MAX_FIELD_BITS}, " bits.");
  }
  options.low_bit = static_cast<uint32_t>(low);
  options.high_bit = static_cast<uint32_t>(high);
  if (match.getNumOccurrences() > 0) {
    options.flags = HOTSORT_RUN_TABLE_MATCHES;
    std::tie(options.match_mask, options.match_value) = parse_number_pair("--match", match);
  }
  if (steps.getNumOccurrences() > 0) {
    std::tie(options.same_mask, options.differ_mask) = parse_number_pair("--steps", steps);
  }
  if (device_count.getNumOccurrences() > 0) {
    job.device_count = parse_number("--device-count", device_count, UINT32_MAX);
  }
  return job;
}

// The device would give a table of nonsense.
void check_grouped(const RunTableCase& job) {
  std::vector<bool> ended(job.table_bytes() / sizeof(HotSortRun));
  for (size_t i = 1; i < job.live_count(); ++i) {
    const uint64_t value = job.field_of(job.keys[i]);
    const uint64_t previous = job.field_of(job.keys[i - 1]);
    if (value != previous) ended[previous] = true;
    if (!ended[value]) continue;
    throw Error(keys_path, " is not grouped by the field: key ", i, " begins a second run of ",
                value, ". Sort it first.");
  }
}

void run() {
  NpyArray keys = read_npy(keys_path);
  const ElementType type{&key_type_of(keys_path, keys)};
  if (keys.shape.size() != 1) {
    throw Error(keys_path, " has shape ", keys.shape_name(), ", but must have one dimension.");
  }
  RunTableCase job = make_run_table_case(std::move(keys.elements));
  check_grouped(job);
  check_writable(output);

  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const ReadySorter sorter =
      device_flags.source(*gpu).make(*gpu, {type, format::Operation::kRunTable});
  Run<RunTableCase> run(*gpu, sorter, std::move(job), Guards::kOff);
  Column table = RunTableCase::result(run.consume());
  write_npy({{output, {'u', {table.size() / 4, 4}, std::move(table)}}});
}

}  // namespace
}  // namespace hotsort::tools
