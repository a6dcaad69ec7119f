#include "gen/operations/segmented_flat.h"

#include "gen/operations/segmented_tiles.h"
#include "gen/sort/bands.h"

namespace hotsort::gen {
namespace {

using format::Input;

// Each flat sort has grids for the whole device, so more rows than these are better merged.
constexpr uint64_t kMostFlatRowsOfOneMerge = 4;
constexpr uint64_t kMostFlatRows = 16;

// Records count as keys followed by values, as in the whole array.
Elements part_of(const Elements& all, ElementWidth element, const Value& records,
                 const Value& first, const Value& count) {
  const auto part = [&](const Array& array, const Value& spacing, uint32_t bytes) {
    const Value given = array.bytes != 0;
    return array.part(given * first * spacing, given * count * bytes);
  };
  const Array keys =
      part(all.keys, element.key_bytes() + records * element.value_bytes, element.key_bytes());
  const Array values = part(all.values, element.value_bytes, element.value_bytes);
  return {keys, {select(records, keys.address + keys.bytes, values.address), values.bytes}};
}

SortRequest sort_of(const SortRequest& sort, const Value& count, const Elements& in,
                    const Elements& out, const Value& alone) {
  return {sort.element,
          count,
          in,
          out,
          sort.device_count,
          sort.order,
          sort.argsort,
          sort.key_output,
          /*no_scratch=*/0,
          alone,
          sort.known_multiprocessors,
          sort.out_of_place};
}

// How many of the first rows could be flat sorts. Those have neither a first position nor a count
// that is shared among rows.
Value most_flat_rows(const Target& target, const SegmentedRequest& request, const Value& repeat) {
  const SortRequest& sort = request.sort;
  const TileSettings tiles = read_tile_settings(target);
  const Value one_merge = request.row_length <= uint64_t{tiles.piece.elements()} << tiles.ways_log2;
  const Value whole_rows =
      (sort.count - min(sort.count, request.row_length)) / request.row_stride + 1;
  const Value may_repeat = repeat > 0 && request.row_stride >= request.row_length &&
                           !sort.device_count.given && (!sort.argsort || request.local_positions);
  return min(request.segments,
             select(may_repeat,
                    min(whole_rows, select(one_merge, kMostFlatRowsOfOneMerge, kMostFlatRows)), 1));
}

}  // namespace

FlatRows plan_flat_rows(const Target& target, PlanBuilder& plan, const SegmentedRequest& request,
                        const Value& all_fit, const Value& ranks, uint32_t least_long_keys,
                        Alternatives& scratch) {
  const SortRequest& sort = request.sort;
  const Value repeat = plan.input(Input::kRepeat, kMostFlatRows);
  const Value length = min(request.row_length, sort.count);
  const Value known_rows = request.rows && !request.segments_on_device && !sort.no_scratch;
  const Value one_row = known_rows && request.segments == 1;
  const Value rows = (known_rows && !all_fit) * most_flat_rows(target, request, repeat);
  const Value is_long = rows > 0 && rows == request.segments;
  plan.set_repeats(select(is_long, rows, 1));

  const std::vector<Band> bands = auto_bands(target);
  // Even if more rows are merged, so that the same scratch serves fewer.
  scratch.add(rows > 0, [&](Scratch& own) {
    // This is the length wherever the steps run, and shows that no smaller sort's kernels can.
    const Value count = max(length, least_long_keys);
    const Value index = max(repeat, 1) - 1, first = index * request.row_stride;
    const Value records = plan.input(Input::kRecords, sort.element.fills_records());
    const SortRequest row =
        sort_of(sort, count, part_of(sort.in, sort.element, records, first, count),
                part_of(sort.out, sort.element, records, first, count), sort.alone && one_row);
    Scratch sized(0);
    plan.when(0, [&] { plan_bands(target, plan, row, sized, bands); });
    const Value each = sized.bytes();
    Scratch of_row(own.take(rows * each).address + index * each);
    plan.when(is_long, [&] { plan_bands(target, plan, row, of_row, bands); });
  });

  // A row that fits a workgroup is promised to need no scratch, so it goes only to an algorithm
  // that has none.
  const Band& first = bands.front();
  if (first.algorithm->memory != SortAlgorithm::Memory::kOutOfPlace)
    return {is_long, one_row && is_long};
  const SortRequest row = sort_of(sort, length, sort.in, sort.out, sort.alone);
  const Value is_short = one_row && !is_long && !ranks && row.out_of_place &&
                         length >= first.counts.low &&
                         length <= min(first.counts.high, first.algorithm->max_count(target, row));
  scratch.add(0, [&](Scratch& none) {
    plan.when(is_short, [&] { first.algorithm->plan(target, plan, row, none); });
  });
  return {is_long || is_short, one_row && (is_long || is_short)};
}

}  // namespace hotsort::gen
