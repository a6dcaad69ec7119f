#include "tools/cli/command.h"

#include "gen/support/files.h"
#include "tools/operations/scan/npy_input.h"
#include "tools/operations/select/case.h"

namespace hotsort::tools {
namespace {

void run();

Command command("select", "Keep the elements or rows whose flags are not zero, in order", run);
DeviceFlags device_flags(command);
cl::opt<std::string> input(cl::Positional, cl::Required, cl::sub(command), cl::desc("IN.npy"));
cl::opt<std::string> flags_path(
    "flags", cl::Required, cl::sub(command), cl::value_desc("FLAGS.npy"),
    cl::desc("Bools or integers, with the shape of the input's first axes"));
cl::opt<std::string> output("o", cl::Required, cl::sub(command), cl::value_desc("OUT.npy"),
                            cl::desc("What is kept"));
cl::opt<std::string> positions_path(
    "positions-out", cl::sub(command), cl::value_desc("P.npy"),
    cl::desc("Also write the positions of the flags that are not zero"));
cl::opt<std::string> device_count("device-count", cl::sub(command), cl::value_desc("N"),
                                  cl::desc("Take the first N, with N given only to the device"));

Column flags_for(const NpyArray& array, const NpyArray& flags) {
  require_integers(flags_path, flags, "flags", /*or_bools=*/true);
  if (flags.shape.empty() || flags.shape.size() > array.shape.size() ||
      !std::equal(flags.shape.begin(), flags.shape.end(), array.shape.begin())) {
    throw Error(flags_path, " has shape ", flags.shape_name(),
                ", which does not begin the shape of ", input, ", ", array.shape_name(), ".");
  }
  return Column::generate(4, flags.elements.size(),
                          [&](size_t i) { return flags.elements[i] != 0; });
}

void run() {
  NpyArray array = read_npy(input);
  NpyArray flags = read_npy(flags_path);
  SelectCase job{.keep = flags_for(array, flags), .device_count = parse_device_count(device_count)};
  flags.elements = {};
  // Rows are gathered by the kept positions.
  const bool has_rows = flags.shape.size() < array.shape.size();
  const uint32_t width = array.elements.width;
  if (!has_rows) job.keys = with_width(std::move(array.elements), std::max(width, 4U));
  job.positions = has_rows || !positions_path.empty();
  check_writable(output);
  if (!positions_path.empty()) check_writable(positions_path);

  constexpr format::Operation kSelect = format::Operation::kSelect;
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const SorterSource source = device_flags.source(*gpu);
  const ReadySorter sorter = source.make(*gpu, {type_in(source, kSelect, job.keys.width), kSelect});
  Run<SelectCase> run(*gpu, sorter, std::move(job), Guards::kOff);
  const Placed& placed = run.consume();
  const NpyArray positions{'u', {placed.read("total")[0]}, placed.read_written("positions")};
  if (has_rows) {
    array = gather_rows(*gpu, source, std::move(array), flags.shape.size(), positions.elements,
                        positions.shape);
  } else {
    array.shape = positions.shape;
    array.elements = with_width(placed.read_written("keys_out"), width);
  }
  write_npy({{output, array}, {positions_path, positions}});
}

}  // namespace
}  // namespace hotsort::tools
