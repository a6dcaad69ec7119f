// Segments of one length, and mixes of lengths, all given as boundaries.
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/harness/bench.h"
#include "tools/harness/buffer.h"
#include "tools/harness/runtime_error.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::tools {
namespace {

constexpr format::Operation kSegmented = format::Operation::kSegmentedSort;

const std::vector<std::string> kUsualLengths = {"len8",     "len32",    "len128",      "len512",
                                                "len2048",  "len8192",  "len65536",    "len1",
                                                "len16385", "upto4096", "every-scale", "one-long"};

// "lenN": all N long. "uptoN": evenly from 0 to N. "every-scale": as many keys at each power of two
// of length. "one-long": half of the keys in one segment, among segments of 3.
std::vector<uint64_t> make_boundaries(llvm::StringRef name, uint64_t count) {
  Random random(1);
  std::function<uint64_t(uint64_t)> length_at;
  uint32_t number = 0;
  const auto is_numbered = [&](llvm::StringRef word) {
    llvm::StringRef digits = name;
    return digits.consume_front(word) && !digits.getAsInteger(10, number) && number > 0;
  };
  if (is_numbered("len")) {
    length_at = [&](uint64_t) { return number; };
  } else if (is_numbered("upto")) {
    length_at = [&](uint64_t) { return random.below(number + uint64_t{1}); };
  } else if (name == "every-scale") {
    length_at = [&](uint64_t at) {
      const uint64_t least = uint64_t{1} << at * 20 / count;
      return least + random.below(least);
    };
  } else if (name == "one-long") {
    length_at = [&](uint64_t at) { return at / 3 == count / 12 ? count / 2 + 3 : 3; };
  } else {
    throw Error("The segment lengths \"", name.str(),
                "\" are not one of lenN, uptoN, every-scale and one-long.");
  }
  std::vector<uint64_t> boundaries = {0};
  while (boundaries.back() < count) {
    boundaries.push_back(std::min(count, boundaries.back() + length_at(boundaries.back())));
  }
  return boundaries;
}

// Uniform keys on the device. Values are positions.
class SegmentedLoad {
 public:
  SegmentedLoad(const Gpu& gpu, const ElementType& type, const HotSortSort& request, uint64_t count)
      : gpu_(gpu),
        type_(type),
        whole_(request),
        keys_(Column::generate(type.key_bytes(), count, scramble)),
        keys_in_(gpu, keys_.bytes.size()),
        keys_out_(gpu, keys_.bytes.size()),
        values_in_(gpu, count * type.value_bytes),
        values_out_(gpu, count * type.value_bytes),
        staging_(gpu, count * 8) {
    staging_.upload(keys_in_.whole(), keys_.bytes);
    staging_.upload(values_in_.whole(),
                    Column::generate(type.value_bytes, count, [](size_t i) { return i; }).bytes);
    whole_.size = sizeof whole_;
    whole_.count = static_cast<uint32_t>(count);
    whole_.keys_in = keys_in_.whole();
    whole_.keys_out = keys_out_.whole();
    whole_.values_in = values_in_.whole();
    whole_.values_out = values_out_.whole();
  }

  void time(Bench& bench, const std::vector<Contender>& contenders, const std::string& lengths) {
    const std::vector<uint64_t> boundaries = make_boundaries(lengths, keys_.size());
    const Buffer offsets(gpu_, boundaries.size() * 4);
    staging_.upload(offsets.whole(), Column(4, boundaries).bytes);
    auto sort = sized<HotSortSegmentedSort>();
    sort.sort = &whole_;
    sort.segment_count = static_cast<uint32_t>(boundaries.size() - 1);
    sort.begins = offsets.whole();
    for (const Contender& contender : contenders) {
      const Sorter& sorter = contender.sorter.sorter;
      VkDeviceSize scratch_bytes = 0;
      check_runtime(sorter.scratch_bytes(sort, scratch_bytes));
      const Buffer scratch(gpu_, scratch_bytes);
      whole_.scratch = scratch.whole();
      gpu_.run([&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, keys_out_.handle(), 0, VK_WHOLE_SIZE, 0xDEADBEEF);
      });
      bench.measure(
          {contender.label, type_.name() + "/" + lengths, keys_.size(), 0, scratch_bytes},
          [&](VkCommandBuffer commands) { check_runtime(sorter.record(commands, &sort)); },
          [&] { verify(boundaries); });
    }
  }

 private:
  // Checks each segment's order, and a sum of hashes that any lost element would change.
  void verify(const std::vector<uint64_t>& boundaries) const {
    const Column keys(keys_.width, staging_.download(keys_out_.whole()));
    const Column values(type_.value_bytes, staging_.download(values_out_.whole()));
    const KeyRank rank(*type_.key, whole_);
    const auto order_at = [&](size_t i) { return std::pair(rank(keys[i]), values[i]); };
    const size_t segments = boundaries.size() - 1;
    const size_t shares = std::min<size_t>(segments, 256);
    parallel_for(shares, 0, [&](size_t share) {
      for (size_t s = segments * share / shares; s < segments * (share + 1) / shares; ++s) {
        uint64_t hashes = 0;
        for (size_t i = boundaries[s]; i < boundaries[s + 1]; ++i) {
          hashes += scramble(keys[i] + scramble(values[i])) -
                    scramble(keys_[i] + scramble(values.width > 0 ? i : 0));
          if (i > boundaries[s] && order_at(i - 1) > order_at(i)) {
            throw Error("the result is out of order at element ", i, ".");
          }
        }
        if (hashes != 0) throw Error("segment ", s, " does not hold the elements of the input.");
      }
    });
  }

  const Gpu& gpu_;
  ElementType type_;
  HotSortSort whole_;
  Column keys_;
  Buffer keys_in_, keys_out_, values_in_, values_out_;
  Staging staging_;
};

void run(Bench& bench) {
  const BenchFilters& filters = bench.filters();
  const uint64_t usual_size = bench.gpu().is_software() ? 1 << 18 : 1 << 24;
  for (const ElementType& type : bench.types(kSegmented, {"u32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, kSegmented);
    for (const uint64_t size : filters.sizes.empty() ? std::vector{usual_size} : filters.sizes) {
      if (size > UINT32_MAX / std::max(type.key_bytes(), type.value_bytes)) {
        throw Error("An array of ", size, " ", type.name(), " would pass 4 GiB.");
      }
      SegmentedLoad load(bench.gpu(), type, filters.request, size);
      for (const std::string& lengths :
           filters.distributions.empty() ? kUsualLengths : filters.distributions) {
        load.time(bench, contenders, lengths);
      }
    }
  }
}

const bool registered = register_bench(kSegmented, run);

}  // namespace
}  // namespace hotsort::tools
