#include "tools/cli/command.h"
#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tools/harness/npy.h"
#include "tools/harness/random.h"
#include "tools/operations/segmented/case.h"

namespace hotsort::tools {
namespace {

void run();

Command command("sort", "Sort a .npy file, along an axis or by segments", run);
DeviceFlags device_flags(command);
KeyFlags key_flags(command);
OrderFlags order_flags(command);
cl::opt<std::string> keys_path(cl::Positional, cl::Required, cl::sub(command),
                               cl::desc("KEYS.npy"));
cl::opt<std::string> output(
    "o", cl::Required, cl::sub(command), cl::value_desc("OUT.npy"),
    cl::desc("The sorted keys; or the positions, for --argsort without --values-out"));
cl::opt<std::string> values_path("values", cl::sub(command), cl::value_desc("V.npy"),
                                 cl::desc("Values of up to 8 bytes, which follow their keys"));
cl::opt<std::string> values_output("values-out", cl::sub(command), cl::value_desc("OUT2.npy"),
                                   cl::desc("The sorted values, or the positions"));
cl::opt<bool> in_place(
    "in-place", cl::sub(command),
    cl::desc("Sort within the input's memory on the device, as large arrays are"));
cl::opt<std::string> device_count("device-count", cl::sub(command), cl::value_desc("N"),
                                  cl::desc("Sort the first N, with N given only to the device"));
cl::opt<std::string> segments_path(
    "segments", cl::sub(command), cl::value_desc("OFFSETS.npy"),
    cl::desc("Sort each segment: a list of boundaries, or rows of a begin and an end"));
cl::opt<std::string> key_field(
    "key", cl::sub(command), cl::value_desc("FIELD"),
    cl::desc("The key among the two 4-byte fields of a structured array"));
cl::opt<std::string> algorithm("algorithm", cl::init("auto"), cl::sub(command),
                               cl::value_desc("NAME"),
                               cl::desc("auto (default), or one that `hotsort inspect` lists"));

void check_flags(bool argsort) {
  for (const cl::opt<std::string>* flag : {&values_path, &values_output}) {
    if (flag->getNumOccurrences() > 0 && flag->empty())
      throw Error("--", flag->ArgStr.str(), " has an empty path.");
  }
  if (argsort && !values_path.empty())
    throw Error("--argsort makes its own values, so it takes no --values.");
  if (key_field.getNumOccurrences() > 0 && !values_path.empty())
    throw Error("--key sorts records, which hold their values, so it takes no --values.");
  if (!values_path.empty() && values_output.empty()) throw Error("--values needs --values-out.");
  if (!values_output.empty() && values_path.empty() && !argsort) {
    throw Error("--values-out needs --values or --argsort.");
  }
}

// The type of the records' key, with the options that say where it lies.
ElementType record_type(const NpyArray& records) {
  if (key_field.getNumOccurrences() == 0)
    throw Error(keys_path, " holds ", records.type_name(), "; name the key with --key.");
  const auto field = std::ranges::find(records.fields, key_field.getValue(), &NpyField::name);
  if (field == records.fields.end()) {
    throw Error("--key: ", keys_path, " has no field \"", key_field, "\"; it holds ",
                records.type_name(), ".");
  }
  if (field->width != 4 || !llvm::StringRef("uif").contains(field->kind))
    throw Error("--key: the field \"", key_field, "\" must be uint32, int32 or float32.");
  ElementType type = ElementType::parse(concat(field->kind, "32+u32/records"));
  if (field != records.fields.begin()) type.options |= HOTSORT_SORTER_VALUE_FIRST;
  return type;
}

// The device argsorts the keys alone, and the records then follow their positions.
Column keys_of(const Column& records, const ElementType& type) {
  return Column::generate(4, records.size(), [&](size_t i) { return type.key_of(records[i]); });
}

Column in_order(const Column& records, const Column& positions, uint64_t period) {
  return Column::generate(8, records.size(),
                          [&](size_t i) { return records[i - i % period + positions[i]]; });
}

NpyArray read_values(const NpyArray& keys, uint32_t value_bits) {
  NpyArray values = read_npy(values_path);
  if (values.shape != keys.shape) {
    throw Error(values_path, " has shape ", values.shape_name(), ", but the keys have ",
                keys.shape_name(), ".");
  }
  for (size_t i = 0; value_bits != 0 && i < values.elements.size(); ++i) {
    if (values.elements[i] <= low_bits(value_bits)) continue;
    throw Error("Value ", i, " is ", values.elements[i],
                ", which does not fit --value-bits=", value_bits, ".");
  }
  return values;
}

SortCase make_sort_case(const HotSortSort& request, const ElementType& type, Column keys,
                        Column values) {
  // Both ways give the same bits, and a second array of this size would matter.
  constexpr size_t kMostOutOfPlace = 1 << 20;
  const bool overwrites = in_place || keys.size() > kMostOutOfPlace;
  SortCase job{type.key->id,       std::move(keys), std::move(values),
               request.flags,      request.low_bit, request.high_bit,
               request.value_bits, overwrites,      overwrites};
  job.options = type.options | key_flags.options();
  // Keys that may be overwritten spare an argsort as much scratch.
  const bool uses_keys = overwrites && !job.has(HOTSORT_SORT_NO_SCRATCH);
  if (job.has(HOTSORT_SORT_ARGSORT) && values_output.empty() && !uses_keys)
    job.flags |= HOTSORT_SORT_NO_KEY_OUTPUT;
  if (device_count.getNumOccurrences() > 0) {
    job.device_count = parse_number("--device-count", device_count, UINT32_MAX);
  }
  return job;
}

void read_segments(SegmentedCase& job) {
  const NpyArray file = read_npy(segments_path);
  const bool paired = file.shape.size() == 2 && file.shape[1] == 2;
  if (!paired && file.shape.size() != 1) {
    throw Error(segments_path, " has shape ", file.shape_name(),
                ", but must be a list of boundaries, or (segments, 2) begins and ends.");
  }
  const std::vector<uint32_t> offsets = offsets_of(segments_path, file, job.sort.request().count);
  job.layout = paired ? HOTSORT_SEGMENTS_BEGINS_AND_ENDS : HOTSORT_SEGMENTS_BOUNDARIES;
  for (size_t i = 0; i < offsets.size(); ++i) {
    (paired && i % 2 == 1 ? job.ends : job.begins).push_back(offsets[i]);
  }
  // The device would leave them with unspecified contents.
  if (const auto overlap = job.first_overlap()) {
    const auto named = [&](uint32_t index) {
      return concat(index, ", [", job.span(index).begin, ", ", job.span(index).end(), ")");
    };
    throw Error(segments_path, ": segment ", named(overlap->first), ", overlaps segment ",
                named(overlap->second), ".");
  }
}

// Rows, or the segments of --segments.
SegmentedCase make_segmented_case(SortCase sort, const NpyArray& keys) {
  SegmentedCase job{std::move(sort)};
  if (segments_path.getNumOccurrences() == 0) {
    job.layout = HOTSORT_SEGMENTS_ROWS;
    job.local_positions = true;
    if (const uint32_t count = job.sort.request().count; count > 0) {
      job.row_length = static_cast<uint32_t>(keys.shape.back());
      job.row_count = count / job.row_length;
    }
  } else if (keys.shape.size() == 1) {
    read_segments(job);
  } else {
    throw Error(keys_path, " has shape ", keys.shape_name(),
                ", but must have one dimension to be sorted by --segments.");
  }
  return job;
}

// `request` is that of the whole array.
template <Case C>
SortResult sort_on_device(C job, const SorterSpec& spec, const HotSortSort& request,
                          uint64_t period) {
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const ReadySorter sorter = device_flags.source(*gpu).make(*gpu, spec);
  Run<C> run(*gpu, sorter, std::move(job), Guards::kOff);
  return read_whole(run.consume(), request, period);
}

void run() {
  HotSortSort request = order_flags.request();
  const bool argsort = request.flags & HOTSORT_SORT_ARGSORT;
  check_flags(argsort);
  NpyArray keys = read_npy(keys_path);
  const bool has_records = !keys.fields.empty() || key_field.getNumOccurrences() > 0;
  const ElementType record = has_records ? record_type(keys) : ElementType();
  const FileKeys file_keys = has_records ? FileKeys(*record.key) : key_flags.keys(keys_path, keys);
  file_keys.widen_bit_range(request);
  const Axis axis = key_flags.axis(keys_path, keys);
  if (axis.is_strided() && device_count.getNumOccurrences() > 0) {
    throw Error("--device-count counts along the last axis, so it takes no other --axis.");
  }
  NpyArray values =
      values_path.empty() ? NpyArray{'u', keys.shape} : read_values(keys, request.value_bits);
  axis.move_last(keys);
  axis.move_last(values);
  const uint32_t value_width = values.elements.width;
  const bool has_narrow_values = value_width == 1 || value_width == 2;
  if (has_narrow_values) values.elements = with_width(std::move(values.elements), 4);
  const bool keeps_records = has_records && argsort;
  SortCase job = make_sort_case(
      request, {&file_keys.type(), 0, argsort ? 0 : record.options},
      keeps_records ? keys_of(keys.elements, record) : file_keys.widen(std::move(keys.elements)),
      std::move(values.elements));
  check_writable(output);
  if (!values_output.empty()) check_writable(values_output);

  const bool segmented = keys.shape.size() > 1 || segments_path.getNumOccurrences() > 0;
  if (segmented && algorithm != "auto") {
    throw Error("--algorithm chooses among flat sorts; rows and segments have only \"auto\".");
  }
  HotSortSort whole = job.request();
  if (argsort && values_output.empty()) whole.flags |= HOTSORT_SORT_NO_KEY_OUTPUT;  // Read none.
  const SorterSpec spec{job.type(),
                        segmented ? format::Operation::kSegmentedSort : format::Operation::kSort,
                        algorithm, std::max(whole.count, 1U)};
  const uint64_t period = keys.shape.back();
  SortResult result =
      segmented ? sort_on_device(make_segmented_case(std::move(job), keys), spec, whole, period)
                : sort_on_device(std::move(job), spec, whole, period);
  keys.elements = keeps_records ? in_order(keys.elements, result.values, period)
                                : file_keys.narrow(std::move(result.keys));
  values.elements = std::move(result.values);
  if (has_narrow_values) values.elements = with_width(std::move(values.elements), value_width);
  axis.move_back(keys);
  axis.move_back(values);
  write_npy({{output, argsort && values_output.empty() ? values : keys}, {values_output, values}});
}

}  // namespace
}  // namespace hotsort::tools
