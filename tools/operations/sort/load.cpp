#include "tools/operations/sort/load.h"

#include <atomic>

#include "gen/support/parallel.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {
namespace {

// Calls work(index, part's end) for each element of `span`, on all cores, and sums the results.
template <class Function>
uint64_t parallel_sum(const SortLoad& load, Span span, const Function& work) {
  constexpr uint64_t kShare = 1 << 17;
  std::atomic<uint64_t> total = 0;
  parallel_for((span.size + kShare - 1) / kShare, 0, [&](size_t share) {
    const uint64_t begin = span.begin + share * kShare;
    uint64_t sum = 0;
    uint64_t part_end = 0;
    for (uint64_t i = begin; i < std::min(span.end(), begin + kShare); ++i) {
      if (i >= part_end)
        part_end = load.part_end ? load.part_end(i) : (i / load.live + 1) * load.live;
      sum += work(i, part_end);
    }
    total += sum;
  });
  return total;
}

// It also changes if the element moves to another part.
uint64_t hash_of(uint64_t key, uint64_t value, uint64_t part_end) {
  return scramble(key + scramble(value + (part_end << 32)));
}

}  // namespace

uint64_t SortLoad::value_at(uint64_t index) const {
  if (type.value_bytes == 0) return 0;
  if (!(order.flags & HOTSORT_SORT_TIES_BY_VALUE) || (order.flags & HOTSORT_SORT_ARGSORT)) {
    return array_count == 1 ? index : index % live;
  }
  return scramble(~index) &
         low_bits(order.value_bits != 0 ? order.value_bits : type.value_bytes * 8);
}

HotSortSort SortLoad::request() const {
  const uint64_t count = std::max<uint64_t>(live, capacity);
  if (count > UINT32_MAX / std::max(type.key_bytes(), type.value_bytes))
    throw Error("An array of ", count, " ", type.name(), " would pass 4 GiB.");
  if (capacity != 0 && capacity < live) throw Error("The capacity is below the size ", live, ".");
  if (capacity != 0 && array_count > 1) throw Error("A capacity goes with one array only.");
  HotSortSort sort = order;
  sort.size = sizeof sort;
  sort.key_type = type.key->id;
  sort.count = static_cast<uint32_t>(count);
  if (capacity != 0) sort.flags |= HOTSORT_SORT_COUNT_ON_DEVICE;
  return sort;
}

std::vector<Array> SortLoad::arrays(const ReadySorter& sorter) const {
  return arrays_with(Array::scratch(scratch_for(sorter, request()).bytes() * array_count));
}

std::vector<Array> SortLoad::arrays_with(Array scratch) const {
  const uint64_t count = uint64_t{request().count} * array_count;
  Array keys = Array::generated("keys_in", type.key_bytes(), total(), key_at);
  Array values = Array::generated("values_in", type.value_bytes, total(),
                                  [this](uint64_t index) { return value_at(index); });
  if (type.in_records()) {
    keys = Array::generated("keys_in", 8, total(), [this](uint64_t index) {
      return type.record(key_at(index), value_at(index));
    });
    values = Array::input("values_in", 0, {});
  }
  keys.count = values.count = count;
  return {keys,
          Array::output("keys_out", keys.width, count, in_place),
          values,
          Array::output("values_out", values.width, count, in_place),
          Array::word("device_count", capacity != 0 ? std::optional(live) : std::nullopt),
          std::move(scratch)};
}

Call SortLoad::call(const ReadySorter& sorter, std::span<const SortLoad> loads,
                    std::span<const Placed> places) {
  std::vector<HotSortSort> sorts;
  for (size_t i = 0; i < loads.size(); ++i) {
    const HotSortSort all = with_memory(loads[i].request(), places[i]);
    for (uint64_t array = 0; array < loads[i].array_count; ++array) {
      HotSortSort& sort = sorts.emplace_back(all);
      for (HotSortMemory* memory :
           {&sort.keys_in, &sort.keys_out, &sort.values_in, &sort.values_out, &sort.scratch}) {
        memory->bytes /= loads[i].array_count;
        memory->offset += array * memory->bytes;
      }
    }
  }
  return {recording(sorter, std::move(sorts))};
}

std::string SortLoad::describe() const { return concat(total(), " of ", type.name()); }

void SortLoad::verify(const Placed& placed) const {
  verify_pieces([&](std::string_view name, Span span) { return placed.read(name, span); });
}

void SortLoad::verify_pieces(const std::function<Column(std::string_view, Span)>& read) const {
  constexpr uint64_t kPieceElements = (1 << 21) - 1;
  const KeyRank rank(*type.key, order, type.options);
  uint64_t hash = 0;
  for (uint64_t first = 0; first < total(); first += kPieceElements) {
    // One element more, so that every pair of neighbours is compared.
    const Span span{first, std::min(kPieceElements + 1, total() - first)};
    const Column keys = read("keys_out", span);
    const Column values = read("values_out", span);
    const auto key = [&](uint64_t i) { return type.key_of(keys[i - first]); };
    const auto value = [&](uint64_t i) {
      return type.in_records() ? type.value_of(keys[i - first]) : values[i - first];
    };
    const auto order_at = [&](uint64_t i) { return std::pair(rank(key(i)), value(i)); };
    hash += parallel_sum(*this, {first, std::min(span.size, kPieceElements)},
                         [&](uint64_t i, uint64_t end) {
                           if (i + 1 < end && order_at(i) > order_at(i + 1))
                             throw Error("the result is out of order at element ", i, ".");
                           return hash_of(key(i), value(i), end);
                         });
  }
  if (!input_hash) {
    input_hash = parallel_sum(*this, {0, total()}, [&](uint64_t i, uint64_t end) {
      return hash_of(key_at(i) & low_bits(type.key->bits), value_at(i), end);
    });
  }
  if (hash != input_hash) throw Error("the result does not hold the elements of the input.");
}

HotSortSort request_for(const Distribution& distribution, const ElementType& type,
                        HotSortSort request) {
  if (!(request.flags & HOTSORT_SORT_BIT_RANGE) && distribution.used_bits != 0) {
    request.flags |= HOTSORT_SORT_BIT_RANGE;
    request.high_bit = std::min(distribution.used_bits, type.key->bits);
  }
  return request;
}

}  // namespace hotsort::tools
