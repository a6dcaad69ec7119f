#include "tools/operations/top_k/outputs.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "gen/support/files.h"

namespace hotsort::tools {
namespace {

// A software device's memory is the host's. There, a batch gets what the input and the `held` bytes
// of results leave of three times the input, but at least half of it.
uint64_t most_batch_bytes(const Gpu& gpu, uint64_t input, uint64_t held) {
  constexpr uint64_t kLeastBytes = 2 << 20;
  if (!gpu.is_software()) return UINT64_MAX;
  return std::max({2 * input - std::min(2 * input, held), input / 2, kLeastBytes});
}

// An output whose elements come piece after piece, with the axis last.
class GrowingOutput {
 public:
  GrowingOutput(const TopKOutput& output, const Axis& axis)
      : column_(output.column),
        k_(output.array.shape.back()),
        stride_(axis.stride()),
        count_(std::accumulate(output.array.shape.begin(), output.array.shape.end(), uint64_t{1},
                               std::multiplies<>())),
        held_(output.array.elements) {
    NpyArray array = output.array;
    axis.move_back(array);
    header_ = npy_bytes(array);
  }

  uint64_t bytes() const { return count_ * held_.width; }

  void hold(TopKResult& result) {
    Column& piece = result.*column_;
    if (stride_ <= 1 && piece.size() == count_) {
      held_.bytes = std::move(piece.bytes);
      return;
    }
    held_.bytes.resize(bytes());
    for (size_t i = 0, size = piece.size(); i < size;) {
      const uint64_t row = taken_ / k_, first = row / stride_ * stride_ * k_ + row % stride_;
      for (uint64_t slot = taken_ % k_; slot < k_ && i < size; ++slot, ++taken_)
        held_.set(first + slot * stride_, piece[i++]);
    }
  }

  // The header waits for the first results, so that a failure before them leaves a stream empty.
  void pass_on(const TopKResult& result, const OutputFile::Write& write) {
    write(std::exchange(header_, ""));
    write((result.*column_).bytes);
  }

  void finish(const OutputFile::Write& write) const {
    write(header_);
    write(held_.bytes);
  }

 private:
  Column TopKResult::* column_;
  uint64_t k_, stride_, count_;
  uint64_t taken_ = 0;
  Column held_;
  std::string header_;
};

}  // namespace

void write_top_k(TopKBatches batches, const Gpu& gpu, uint64_t input_bytes, const Axis& axis,
                 const std::vector<TopKOutput>& outputs) {
  std::vector<GrowingOutput> growing;
  const auto run_batches = [&](const GrowingOutput* streamed, const OutputFile::Write& write) {
    uint64_t held = 0;
    for (const GrowingOutput& output : growing) held += &output == streamed ? 0 : output.bytes();
    std::move(batches).run(most_batch_bytes(gpu, input_bytes, held), [&](TopKResult piece) {
      for (GrowingOutput& output : growing)
        &output == streamed ? output.pass_on(piece, write) : output.hold(piece);
    });
  };

  bool has_run = false;
  std::vector<OutputFile> files;
  for (const TopKOutput& output : outputs) {
    if (output.path.empty()) continue;
    files.emplace_back(output.path, [&, own = growing.size()](const OutputFile::Write& write) {
      if (!std::exchange(has_run, true))
        run_batches(axis.is_strided() ? nullptr : &growing[own], write);
      growing[own].finish(write);
    });
    growing.emplace_back(output, axis);
  }
  write_files(files);
}

}  // namespace hotsort::tools
