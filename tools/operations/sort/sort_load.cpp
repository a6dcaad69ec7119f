#include "tools/operations/sort/sort_load.h"

#include <atomic>
#include <bit>

#include "gen/support/parallel.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {
namespace {

constexpr uint64_t kPieceElements = 1 << 23;  // Staging moves that many of 8 bytes in one go.

// Calls work(begin, end) over [0, count) on all cores, and sums the results.
uint64_t parallel_sum(uint64_t count, const std::function<uint64_t(uint64_t, uint64_t)>& work) {
  constexpr uint64_t kShare = 1 << 18;
  std::atomic<uint64_t> sum = 0;
  parallel_for((count + kShare - 1) / kShare, 0, [&](size_t share) {
    sum += work(share * kShare, std::min(count, (share + 1) * kShare));
  });
  return sum;
}

uint64_t hash_of(uint64_t key, uint64_t value) { return scramble(key + scramble(value)); }

uint64_t element_at(const char* elements, uint32_t width, uint64_t index) {
  if (width == 0) return 0;
  return width == 4 ? reinterpret_cast<const uint32_t*>(elements)[index]
                    : reinterpret_cast<const uint64_t*>(elements)[index];
}

void set_element(char* elements, uint32_t width, uint64_t index, uint64_t element) {
  if (width == 4) reinterpret_cast<uint32_t*>(elements)[index] = static_cast<uint32_t>(element);
  if (width == 8) reinterpret_cast<uint64_t*>(elements)[index] = element;
}

HotSortMemory part(const Buffer& buffer, uint32_t width, uint64_t first, uint64_t count) {
  return {buffer.handle(), first * width, count * width};
}

HotSortSort with_count(HotSortSort request, const ElementType& type, uint64_t live,
                       uint32_t capacity) {
  if (std::max<uint64_t>(live, capacity) >
      UINT32_MAX / std::max(type.key_bytes(), type.value_bytes)) {
    throw Error("An array of ", std::max<uint64_t>(live, capacity), " ", type.name(),
                " would pass 4 GiB.");
  }
  if (capacity != 0 && capacity < live) throw Error("The capacity is below the size ", live, ".");
  request.size = sizeof request;
  request.key_type = type.key->id;
  request.count = capacity != 0 ? capacity : static_cast<uint32_t>(live);
  if (capacity != 0) request.flags |= HOTSORT_SORT_COUNT_ON_DEVICE;
  return request;
}

}  // namespace

SortLoad::SortLoad(const Gpu& gpu, const ElementType& type, const HotSortSort& request,
                   uint64_t live, const KeyAt& key_at, uint32_t capacity, uint32_t arrays)
    : gpu_(gpu),
      type_(type),
      request_(with_count(request, type, live, capacity)),
      live_(live),
      arrays_(arrays),
      keys_in_(gpu, uint64_t{request_.count} * arrays * type.key_bytes()),
      keys_out_(gpu, keys_in_.bytes()),
      values_in_(gpu, uint64_t{request_.count} * arrays * type.value_bytes),
      values_out_(gpu, values_in_.bytes()),
      count_(gpu, 4),
      key_staging_(gpu, keys_in_.bytes()),
      value_staging_(gpu, values_in_.bytes()) {
  if (capacity != 0 && arrays > 1) throw Error("A capacity goes with one array only.");
  key_staging_.upload(count_.whole(), Column(4, std::vector{live}).bytes);
  fill(key_at);
}

uint64_t SortLoad::value_at(uint64_t index) const {
  if (type_.value_bytes == 0) return 0;
  if (!(request_.flags & HOTSORT_SORT_TIES_BY_VALUE) || (request_.flags & HOTSORT_SORT_ARGSORT)) {
    return index % live_;
  }
  return scramble(~index) &
         low_bits(request_.value_bits != 0 ? request_.value_bits : type_.value_bytes * 8);
}

void SortLoad::fill(const KeyAt& key_at) {
  const auto upload = [&](const Buffer& to, const Staging& staging, uint32_t width,
                          const auto& element) {
    uint64_t sum = 0;
    staging.upload(part(to, width, 0, live_ * arrays_),
                   [&](uint64_t offset, std::span<char> piece) {
                     sum += parallel_sum(piece.size() / width, [&](uint64_t begin, uint64_t end) {
                       uint64_t hashes = 0;
                       for (uint64_t i = begin; i < end; ++i) {
                         const uint64_t index = offset / width + i;
                         const uint64_t bits = element(index) & low_bits(width * 8);
                         set_element(piece.data(), width, i, bits);
                         hashes += hash_of(bits, value_at(index));
                       }
                       return hashes;
                     });
                   });
    return sum;
  };
  input_hash_ = upload(keys_in_, key_staging_, type_.key_bytes(), key_at);
  upload(values_in_, value_staging_, type_.value_bytes,
         [&](uint64_t index) { return value_at(index); });
}

Work SortLoad::prepare(const ReadySorter& sorter) {
  VkDeviceSize bytes = 0;
  check_runtime(sorter.sorter.scratch_bytes(request_, bytes));
  if (!scratch_ || scratch_->bytes() != bytes * arrays_) scratch_.emplace(gpu_, bytes * arrays_);
  sorts_.assign(arrays_, request_);
  for (uint64_t array = 0; array < arrays_; ++array) {
    const uint64_t count = request_.count;
    HotSortSort& sort = sorts_[array];
    sort.keys_in = part(keys_in_, type_.key_bytes(), array * count, count);
    sort.keys_out = part(keys_out_, type_.key_bytes(), array * count, count);
    sort.values_in = part(values_in_, type_.value_bytes, array * count, count);
    sort.values_out = part(values_out_, type_.value_bytes, array * count, count);
    sort.scratch = {scratch_->handle(), array * bytes, bytes};
    if (sort.flags & HOTSORT_SORT_COUNT_ON_DEVICE) sort.device_count = count_.whole();
  }
  gpu_.run([&](VkCommandBuffer commands) {
    for (const Buffer* output : {&keys_out_, &values_out_}) {
      vkCmdFillBuffer(commands, output->handle(), 0, VK_WHOLE_SIZE, 0xDEADBEEF);
    }
  });
  return [this, &sorter](VkCommandBuffer commands) {
    check_runtime(sorter.sorter.record(commands, sorts_.data(), arrays_));
  };
}

void SortLoad::verify() const {
  const KeyRank rank(*type_.key, request_);
  const uint32_t key_bytes = type_.key_bytes();
  const uint64_t total = live_ * arrays_;
  uint64_t hash = 0;
  // Pieces overlap by one element, so that every pair of neighbours is compared.
  for (uint64_t first = 0; first < total; first += kPieceElements - 1) {
    const uint64_t size = std::min(kPieceElements, total - first);
    const char* keys = nullptr;
    const char* values = nullptr;
    key_staging_.download(part(keys_out_, key_bytes, first, size),
                          [&](uint64_t, std::span<char> piece) { keys = piece.data(); });
    value_staging_.download(part(values_out_, type_.value_bytes, first, size),
                            [&](uint64_t, std::span<char> piece) { values = piece.data(); });
    const auto order_at = [&](uint64_t i) {
      return std::pair(rank(element_at(keys, key_bytes, i)),
                       element_at(values, type_.value_bytes, i));
    };
    hash += parallel_sum(std::min(size, kPieceElements - 1), [&](uint64_t begin, uint64_t end) {
      uint64_t hashes = 0;
      for (uint64_t i = begin; i < end; ++i) {
        hashes += hash_of(element_at(keys, key_bytes, i), order_at(i).second);
        if (i + 1 < size && order_at(i) > order_at(i + 1) && (first + i + 1) % live_ != 0) {
          throw Error("the result is out of order at element ", first + i, ".");
        }
      }
      return hashes;
    });
  }
  if (hash != input_hash_) throw Error("the result does not hold the elements of the input.");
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
