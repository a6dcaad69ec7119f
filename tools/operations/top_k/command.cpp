#include <algorithm>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tools/cli/command.h"
#include "tools/harness/npy.h"
#include "tools/operations/top_k/outputs.h"

namespace hotsort::tools {
namespace {

void run();

Command command("top-k", "Take the best k of each row of a .npy file", run);
DeviceFlags device_flags(command);
KeyFlags key_flags(command);
cl::opt<std::string> rows_path(cl::Positional, cl::Required, cl::sub(command),
                               cl::desc("ROWS.npy"));
cl::opt<std::string> k_text("k", cl::Required, cl::sub(command), cl::value_desc("K"),
                            cl::desc("How many to take along the axis"));
cl::opt<std::string> output("o", cl::sub(command), cl::value_desc("VALUES.npy"),
                            cl::desc("The best keys, best first"));
cl::opt<std::string> indices_output("indices-out", cl::sub(command), cl::value_desc("I.npy"),
                                    cl::desc("Their indices within their rows"));
cl::opt<bool> smallest("smallest", cl::sub(command), cl::desc("The smallest, not the largest"));
cl::opt<std::string> lengths_path(
    "lengths", cl::sub(command), cl::value_desc("L.npy"),
    cl::desc("The length of each row, or its begin and end, given only to the device"));
cl::opt<bool> unsorted("unsorted", cl::sub(command), cl::desc("By rising index, not best first"));
cl::opt<bool> image("image", cl::sub(command), cl::desc("Work on images, for float32 or float16"));

uint32_t count_rows(const NpyArray& rows) {
  uint64_t count = 1;
  for (size_t axis = 0; axis < rows.shape.size(); ++axis) {
    const uint64_t extent = rows.shape[axis];
    if (axis + 1 < rows.shape.size()) count *= extent;
    if (extent > UINT32_MAX || count > UINT32_MAX) {
      throw Error(rows_path, " has shape ", rows.shape_name(), ", which passes 32 bits.");
    }
  }
  return static_cast<uint32_t>(count);
}

// Numbers past 32 bits saturate; the device clamps them further.
void read_lengths(TopKCase& job) {
  const NpyArray file = read_npy(lengths_path);
  const Column& numbers = file.elements;
  if (file.kind != 'u' && file.kind != 'i') {
    throw Error(lengths_path, " holds ", file.type_name(), ", but lengths must be integers.");
  }
  const bool has_begins =
      numbers.size() == size_t{2} * job.row_count && !file.shape.empty() && file.shape.back() == 2;
  if (!has_begins && numbers.size() != job.row_count) {
    throw Error(lengths_path, " has shape ", file.shape_name(), ", but there are ", job.row_count,
                " rows, and each needs a length, or a begin and an end.");
  }
  const auto column = [&](const char* name, size_t first) {
    return Column::generate(4, job.row_count, [&](size_t row) {
      const uint64_t number = numbers[first + row * (has_begins ? 2 : 1)];
      if (file.kind == 'i' && number >> (numbers.width * 8 - 1) != 0) {
        throw Error(name, " ", row, " of ", lengths_path, " is negative.");
      }
      return std::min<uint64_t>(number, UINT32_MAX);
    });
  };
  if (has_begins) job.begins = column("Begin", 0);
  job.lengths = has_begins ? column("End", 1) : column("Length", 0);
}

void run() {
  if (output.empty() && indices_output.empty()) throw Error("Give -o, --indices-out or both.");
  const auto k = static_cast<uint32_t>(parse_number("-k", k_text, UINT32_MAX));
  NpyArray rows = read_npy(rows_path);
  const FileKeys keys = key_flags.keys(rows_path, rows);
  const Axis axis = key_flags.axis(rows_path, rows);
  axis.move_last(rows);
  TopKCase job{keys.type().id, {}, count_rows(rows)};
  const std::string type_name = rows.type_name();
  job.keys = std::move(rows.elements);
  job.row_length = static_cast<uint32_t>(rows.shape.back());
  job.k = k;
  job.options = key_flags.options();
  job.flags = (unsorted ? HOTSORT_TOP_K_UNSORTED : 0) | (smallest ? HOTSORT_TOP_K_SMALLEST : 0) |
              (output.empty() ? HOTSORT_TOP_K_NO_KEY_OUTPUT : 0) |
              (indices_output.empty() ? HOTSORT_TOP_K_NO_INDEX_OUTPUT : 0);
  if (!lengths_path.empty()) read_lengths(job);
  if (image && job.key_type != HOTSORT_KEY_F32 && job.key_type != HOTSORT_KEY_F16) {
    throw Error("--image takes float32 or float16, but ", rows_path, " holds ", type_name, ".");
  }
  if (!output.empty()) check_writable(output);
  if (!indices_output.empty()) check_writable(indices_output);

  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const ReadySorter sorter = device_flags.source(*gpu).make(
      *gpu, {{&job.type(), 0, job.options},
             image ? format::Operation::kTopKImages : format::Operation::kTopK,
             "auto",
             std::max(job.row_length, 1U)});
  rows.shape.back() = k;
  rows.elements = {job.keys.width, ""};
  const uint64_t input_bytes = job.keys.bytes.size();
  // The indices come first, since they are mostly the larger.
  write_top_k({*gpu, sorter, keys, std::move(job)}, *gpu, input_bytes, axis,
              {{indices_output, &TopKResult::indices, {'u', rows.shape, {4, ""}}},
               {output, &TopKResult::keys, rows}});
}

}  // namespace
}  // namespace hotsort::tools
