#include "tools/operations/scan/npy_input.h"

#include <llvm/Support/MathExtras.h>

#include "tools/harness/flag_values.h"
#include "tools/operations/gather/case.h"

namespace hotsort::tools {

void require_integers(const std::string& name, const NpyArray& array, const char* what,
                      bool or_bools) {
  // An empty list is a list of floats to NumPy.
  if (array.kind == 'u' || array.kind == 'i' || (or_bools && array.kind == 'b') ||
      array.elements.size() == 0)
    return;
  throw Error(name, " holds ", array.type_name(), ", but ", what, " must be ",
              or_bools ? "bool or " : "", "integers.");
}

void require_one_dimension(const std::string& name, const NpyArray& array) {
  if (array.shape.size() == 1) return;
  throw Error(name, " has shape ", array.shape_name(), ", but must have one dimension.");
}

std::optional<uint32_t> parse_device_count(const std::string& text) {
  if (text.empty()) return std::nullopt;
  return parse_number("--device-count", text, UINT32_MAX);
}

ElementType type_in(const SorterSource& source, format::Operation operation, uint32_t key_bytes) {
  for (const std::string& name : kEveryWidth) {
    const ElementType type = ElementType::parse(name);
    if ((key_bytes == 0 || type.key_bytes() == key_bytes) && source.has(type, operation))
      return type;
  }
  return ElementType::parse(key_bytes == 8 ? "u64" : "u32");
}

NpyArray gather_rows(const Gpu& gpu, const SorterSource& source, NpyArray array, size_t axes,
                     Column indices, std::vector<uint64_t> shape,
                     std::optional<uint32_t> device_count) {
  uint64_t row_bytes = array.elements.width;
  for (size_t axis = axes; axis < array.shape.size(); ++axis) {
    row_bytes = llvm::SaturatingMultiply(row_bytes, shape.emplace_back(array.shape[axis]));
  }
  array.shape = std::move(shape);
  if (row_bytes == 0) return array;
  if (row_bytes > UINT32_MAX - 3)
    throw Error("A row has ", row_bytes, " bytes, but must be under 4 GiB.");

  const auto words = static_cast<uint32_t>((row_bytes + 3) / 4);
  std::string& bytes = array.elements.bytes;
  GatherCase job{{4, with_row_bytes(std::move(bytes), row_bytes, words * uint64_t{4})},
                 words,
                 std::move(indices),
                 device_count};
  constexpr format::Operation kGather = format::Operation::kGather;
  const ReadySorter sorter = source.make(gpu, {type_in(source, kGather), kGather});
  Run<GatherCase> run(gpu, sorter, std::move(job), Guards::kOff);
  bytes = with_row_bytes(run.consume().read_written("elements_out").bytes, words * uint64_t{4},
                         row_bytes);
  return array;
}

}  // namespace hotsort::tools
