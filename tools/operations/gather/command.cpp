#include "tools/cli/command.h"

#include <llvm/Support/MathExtras.h>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tools/operations/scan/npy_input.h"

namespace hotsort::tools {
namespace {

void run();

Command command("gather", "Take the elements or rows at some indices, along the first axis", run);
DeviceFlags device_flags(command);
cl::opt<std::string> input(cl::Positional, cl::Required, cl::sub(command), cl::desc("IN.npy"));
cl::opt<std::string> indices_path("indices", cl::Required, cl::sub(command),
                                  cl::value_desc("I.npy"),
                                  cl::desc("Integers, of any shape. One past the end gives zeros"));
cl::opt<std::string> output("o", cl::Required, cl::sub(command), cl::value_desc("OUT.npy"),
                            cl::desc("What is taken"));
cl::opt<std::string> device_count("device-count", cl::sub(command), cl::value_desc("N"),
                                  cl::desc("Take the first N, with N given only to the device"));

// NumPy would count a negative index from the end, so zeros for it would be a quiet surprise.
Column indices_of(const NpyArray& array) {
  require_integers(indices_path, array, "indices", /*or_bools=*/false);
  const Column& elements = array.elements;
  return Column::generate(4, elements.size(), [&](size_t i) {
    const int64_t with_sign = llvm::SignExtend64(elements[i], elements.width * 8);
    if (array.kind == 'i' && with_sign < 0) {
      throw Error(indices_path, ": index ", i, " is ", with_sign, ", which is negative.");
    }
    return std::min<uint64_t>(elements[i], UINT32_MAX);
  });
}

void run() {
  NpyArray array = read_npy(input);
  if (array.shape.empty()) throw Error(input, " has shape (), so it has no first axis.");
  NpyArray indices = read_npy(indices_path);
  indices.elements = indices_of(indices);
  const std::optional<uint32_t> live = parse_device_count(device_count);
  if (live) {
    require_one_dimension(indices_path, indices);
    indices.shape[0] = std::min<uint64_t>(indices.shape[0], *live);
  }
  check_writable(output);

  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  write_npy({{output, gather_rows(*gpu, device_flags.source(*gpu), std::move(array), 1,
                                  std::move(indices.elements), indices.shape, live)}});
}

}  // namespace
}  // namespace hotsort::tools
