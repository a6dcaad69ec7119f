#include "tools/cli/command.h"

#include "gen/support/files.h"
#include "tools/operations/scan/npy_input.h"
#include "tools/operations/unique/case.h"

namespace hotsort::tools {
namespace {

void run();

Command command("unique", "The first key of each run of neighbours with equal bits", run);
DeviceFlags device_flags(command);
cl::opt<std::string> input(cl::Positional, cl::Required, cl::sub(command), cl::desc("SORTED.npy"));
cl::opt<std::string> output("o", cl::Required, cl::sub(command), cl::value_desc("KEYS.npy"),
                            cl::desc("A key for each run"));
cl::opt<std::string> boundaries_path(
    "boundaries-out", cl::sub(command), cl::value_desc("B.npy"),
    cl::desc("Also write the runs + 1 boundaries, as `sort --segments` takes them"));
cl::opt<std::string> bits("bits", cl::sub(command), cl::value_desc("LO:HI"),
                          cl::desc("Compare only the raw bits [LO, HI)"));
cl::opt<std::string> device_count("device-count", cl::sub(command), cl::value_desc("N"),
                                  cl::desc("Take the first N, with N given only to the device"));

void run() {
  NpyArray keys = read_npy(input);
  require_one_dimension(input, keys);
  const uint32_t width = keys.elements.width;
  UniqueCase job{.keys = with_width(std::move(keys.elements), std::max(width, 4U)),
                 .boundary_output = !boundaries_path.empty(),
                 .device_count = parse_device_count(device_count)};
  if (bits.getNumOccurrences() > 0) {
    job.bits = parse_number_pair("--bits", bits, width * uint64_t{8});
    if (job.bits->first > job.bits->second) throw Error("--bits=", bits, " ends before it begins.");
  }
  check_writable(output);
  if (job.boundary_output) check_writable(boundaries_path);

  constexpr format::Operation kUnique = format::Operation::kUnique;
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const SorterSource source = device_flags.source(*gpu);
  const ReadySorter sorter = source.make(*gpu, {type_in(source, kUnique, job.keys.width), kUnique});
  Run<UniqueCase> run(*gpu, sorter, std::move(job), Guards::kOff);
  const Placed& placed = run.consume();
  const uint64_t runs = placed.read("total")[0];
  keys.shape = {runs};
  keys.elements = with_width(placed.read_written("keys_out"), width);
  write_npy(
      {{output, keys}, {boundaries_path, {'u', {runs + 1}, placed.read_written("boundaries")}}});
}

}  // namespace
}  // namespace hotsort::tools
