#include "tools/cli/command.h"

#include <llvm/Support/MathExtras.h>

#include "gen/support/files.h"
#include "tools/operations/scan/case.h"
#include "tools/operations/scan/npy_input.h"

namespace hotsort::tools {
namespace {

void run();

Command command("scan", "For each 32-bit integer, the sum of those before it, wrapping", run);
DeviceFlags device_flags(command);
cl::opt<std::string> input(cl::Positional, cl::Required, cl::sub(command), cl::desc("IN.npy"));
cl::opt<std::string> output("o", cl::Required, cl::sub(command), cl::value_desc("OUT.npy"),
                            cl::desc("The sums: int32 for a signed input, or else uint32"));
cl::opt<bool> inclusive("inclusive", cl::sub(command),
                        cl::desc("Each sum includes its own number"));
cl::opt<bool> in_place("in-place", cl::sub(command), cl::desc("Use one array on the device"));
cl::opt<std::string> device_count("device-count", cl::sub(command), cl::value_desc("N"),
                                  cl::desc("Take the first N, with N given only to the device"));

Column words_of(NpyArray array) {
  const uint32_t width = array.elements.width;
  require_integers(input, array, "a scan's numbers", /*or_bools=*/true);
  if (width > 4 && array.elements.size() > 0) {
    throw Error(input, " holds ", array.type_name(),
                ", but a scan's numbers have at most 32 bits.");
  }
  require_one_dimension(input, array);
  if (array.kind != 'i' || width == 4) return with_width(std::move(array.elements), 4);
  return Column::generate(4, array.elements.size(), [&](size_t i) {
    return llvm::SignExtend64(array.elements[i], width * 8);
  });
}

void run() {
  NpyArray numbers = read_npy(input);
  NpyArray sums{numbers.kind == 'i' ? 'i' : 'u', numbers.shape};
  ScanCase job{words_of(std::move(numbers)), inclusive, in_place, parse_device_count(device_count)};
  // Words past the live count come back as they went in.
  if (job.device_count) sums.elements = job.words;
  check_writable(output);

  constexpr format::Operation kScan = format::Operation::kScan;
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const SorterSource source = device_flags.source(*gpu);
  const ReadySorter sorter = source.make(*gpu, {type_in(source, kScan), kScan});
  Run<ScanCase> run(*gpu, sorter, std::move(job), Guards::kOff);
  sums.elements = run.consume().read_written("sums", std::move(sums.elements));
  write_npy({{output, sums}});
}

}  // namespace
}  // namespace hotsort::tools
