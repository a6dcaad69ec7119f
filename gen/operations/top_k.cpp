// The plans of top-k, on buffers and on images. The row length and k choose among three paths:
//
//   short rows   several rows to a subgroup, in registers
//   selection    a workgroup to a row; for long rows, after passes that keep each group's best
//   merging      for a k past a workgroup's list: sorted runs, merged and cut to k
#include <vulkan/vulkan_core.h>

#include <algorithm>

#include "gen/operations/operations.h"
#include "gen/operations/top_k_settings.h"
#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using format::Input;
using format::Operation;

constexpr uint32_t kGroupQuads = 4;  // That an invocation of group_bests reads.
constexpr uint32_t kLeastGroupLog2 = 4;
constexpr uint32_t kMostLevels = 7;  // Groups of 16 leave 8 keys of the longest row.

class TopKPlanner {
 public:
  TopKPlanner(Target& target, Operation operation)
      : target_(target),
        images_(operation == Operation::kTopKImages),
        stored_bytes_(target.element.key_bytes()),
        key_bytes_(target.element.key_words() * 4),
        words_(target.element.key_words() + 1),
        settings_(target, words_),
        plan_(target.add_plan(operation, format::name_of(operation), UINT32_MAX / stored_bytes_)),
        length_(plan_.count()),
        rows_(plan_.input(Input::kRowCount, UINT32_MAX)),
        k_(plan_.input(Input::kK, UINT32_MAX)),
        filled_(min(k_, length_)),
        writes_keys_(!plan_.flag(Input::kNoKeyOutput)),
        writes_indices_(!plan_.flag(Input::kNoValueOutput)) {}

  void plan() {
    if (images_) {
      plan_.set_bindings({VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                          VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE});
    }
    const Value wanted = rows_ > 0 && k_ > 0 && (writes_keys_ || writes_indices_);
    const Value is_short = length_ <= settings_.short_rows.slab_keys();
    const Value merges = !is_short && filled_ > settings_.widest().capacity;
    // For a long row, selection reads at least 16 k keys, so shorter ones gain nothing from levels.
    const Value is_long = !is_short && !merges && length_ > settings_.direct_length;
    const Value has_levels = is_long && length_ > filled_ * 32;
    Scratch scratch = plan_.scratch();
    Alternatives alternatives(scratch);
    plan_.when(wanted, [&] {
      plan_.when(length_ > 0 && is_short, [&] { plan_short_rows(); });
      alternatives.add(wanted && is_long, [&](Scratch& own) {
        plan_.when(!is_short && !merges, [&] { plan_selection(is_long, has_levels, own); });
      });
      alternatives.add(wanted && merges,
                       [&](Scratch& own) { plan_.when(merges, [&] { plan_merging(own); }); });
      plan_spare_slots();
    });
    plan_.set_scratch_bytes(scratch.bytes());
  }

 private:
  struct Runs {
    Array keys;
    Array indices;
  };

  KernelSource kernel(const std::string& name, const std::string& shape, uint32_t invocations,
                      const Macros& macros) const {
    const std::string variant = !images_ ? shape : shape.empty() ? "images" : shape + " images";
    const Macros image_macros =
        Macros().choice("IMAGES", 1).code("KEY_FORMAT", stored_bytes_ == 2 ? "rgba16f" : "rgba32f");
    return target_.kernel("top_k/" + name + ".comp", variant, invocations,
                          Macros(macros)
                              .choice("KEY_BITS", key_bytes_ * 8)
                              .choice("VALUE_WORDS", 1)
                              .choice("STORED_BITS", images_ ? 32 : stored_bytes_ * 8)
                              .add(images_ ? image_macros : Macros()));
  }

  // For kernels whose invocations each hold `rows` candidates, and exchange none by lane.
  Macros row_macros(uint32_t rows) const {
    return BlockShape{target_.device().lanes, rows, 1, rows, words_}.macros();
  }
  Macros list_macros(const SelectShape& shape) const {
    return row_macros(shape.rows()).number("SHARED_SLOTS", shape.capacity);
  }

  // Images take the place of the buffers of keys and indices.
  Array buffer(Input input, const Value& bytes) {
    return images_ ? Array{0, 0} : plan_.array(input, bytes);
  }

  Arguments common_arguments() {
    const auto last_kind =
        stored_bytes_ == 2 && !images_ ? format::KeyKind::kBrainFloat : format::KeyKind::kFloat;
    return {{"key_kind", plan_.input(Input::kKeyKind, static_cast<uint64_t>(last_kind))},
            {"largest", plan_.flag(Input::kDescending)},
            {"row_count", rows_},
            {"k", k_}};
  }

  Arguments input_arguments() {
    const Value given_stride = plan_.input(Input::kRowStride, UINT32_MAX);
    const Value stride = select(given_stride, given_stride, length_);
    const Value on_device = plan_.flag(Input::kRowLengthsOnDevice);
    const Value keys = (rows_ - 1) * stride + length_;
    return {{"keys_in", reads(buffer(Input::kKeysIn, keys * stored_bytes_))},
            {"row_lengths", reads(plan_.array(Input::kRowLengths, on_device * rows_ * 4))},
            {"lengths_on_device", on_device},
            {"row_length", length_},
            {"row_stride", stride}};
  }

  Arguments output_arguments() {
    const Value slots = rows_ * k_;
    return {{"keys_out", writes(buffer(Input::kKeysOut, writes_keys_ * slots * stored_bytes_))},
            {"indices_out", writes(buffer(Input::kValuesOut, writes_indices_ * slots * 4))},
            {"writes_keys", writes_keys_},
            {"writes_indices", writes_indices_}};
  }

  void plan_short_rows() {
    const BlockShape& shape = settings_.short_rows;
    const Value lanes_log2 = ceil_log2(ceil_div(length_, shape.rows));
    plan_.dispatch(kernel("short_rows", shape.name(), shape.invocations(),
                          shape.macros().number("QUADS", shape.rows / 4)),
                   ceil_div(rows_ << lanes_log2, shape.invocations()),
                   common_arguments() + input_arguments() + output_arguments() +
                       Arguments{{"lanes_log2", lanes_log2}});
  }

  // With n levels of groups of g, a workgroup reads length / g^n + n k g keys, which is about least
  // where g^(n + 1) is length / k. A group must fit a subgroup's reads.
  Value group_log2_for(const Value& levels) const {
    const Value ideal = (ceil_log2(length_ / filled_) + levels / 2) / (levels + 1);
    return min(max(ideal, kLeastGroupLog2), kLeastGroupLog2 + ceil_log2(target_.device().lanes));
  }

  // The fewest that leave a short top level. Another costs a dispatch, and at least 16 k reads.
  Value count_levels(uint32_t least = 1) const {
    if (least == kMostLevels) return least;
    const Value top = length_ >> group_log2_for(least) * least;
    return select(top <= settings_.top_level_keys + filled_ * 16, least, count_levels(least + 1));
  }

  void plan_selection(const Value& is_long, const Value& has_levels, Scratch& scratch) {
    const Value levels = has_levels * count_levels();
    const Value group_log2 = group_log2_for(levels);
    const auto level_keys = [&](uint32_t level) {
      return ((length_ - 1) >> group_log2 * level) + 1;
    };
    // Room for the smallest groups, so that it never shrinks as rows or k grow.
    const Array bests =
        scratch.take(is_long * rows_ * (length_ / 15 + uint64_t{4} * kMostLevels) * key_bytes_);
    std::deque<Array> parts = {bests.part(0, 0)};
    for (uint32_t level = kMostLevels; level > 0; --level) {
      const Value bytes = (level <= levels) * rows_ * round_up(level_keys(level), 4) * key_bytes_;
      parts.push_front({parts.front().address + parts.front().bytes, bytes});
    }
    parts.push_front({0, 0});  // Level 0 is the input.

    const uint32_t invocations = settings_.stream_invocations;
    const KernelSource group_bests =
        kernel("group_bests", "", invocations, row_macros(4).number("QUADS", kGroupQuads));
    for (uint32_t level = 0; level < kMostLevels; ++level) {
      const Value row_workgroups =
          ceil_div(level_keys(level + 1) << (group_log2 - kLeastGroupLog2), invocations);
      plan_.when(has_levels && level < levels, [&] {
        plan_.dispatch(group_bests, rows_ * row_workgroups,
                       common_arguments() + input_arguments() +
                           Arguments{{"level_keys", reads(parts[level])},
                                     {"bests", writes(parts[level + 1])},
                                     {"group_log2", group_log2},
                                     {"level_number", level},
                                     {"row_workgroups", row_workgroups}});
        plan_.barrier();
      });
    }

    const auto dispatch_select = [&](const SelectShape& shape) {
      const Macros macros =
          list_macros(shape).number("QUADS", shape.quads).number("DIGIT_BITS", shape.digit_bits);
      plan_.dispatch(
          kernel("select", concat(shape.invocations, "x", shape.capacity), shape.invocations,
                 macros),
          rows_,
          common_arguments() + input_arguments() + output_arguments() +
              Arguments{{"bests", reads(bests)}, {"group_log2", group_log2}, {"levels", levels}});
    };
    // Somewhat more than k groups are kept.
    const Value most_read =
        select(has_levels,
               max(length_ >> group_log2 * levels, (filled_ + filled_ / 4) << group_log2), length_);
    std::optional<Value> untaken = 1;
    for (const SelectShape& shape : settings_.selects) {
      const Value holds = &shape == &settings_.widest()
                              ? Value(1)
                              : filled_ <= shape.capacity / 2 && most_read <= shape.keys_at_once();
      plan_.when(*untaken && holds, [&] { dispatch_select(shape); });
      untaken.emplace(*untaken && !holds);
    }
  }

  void plan_merging(Scratch& scratch) {
    const Value keys = rows_ * length_;
    if (stored_bytes_ == 2) {
      plan_.refuse_when(keys > UINT32_MAX / 4,
                        concat("With k above ", settings_.widest().capacity,
                               ", the rows must have under 2^30 keys in all, or their indices in "
                               "scratch would pass 4 GiB."));
    }
    const Runs runs[2] = {{scratch.take(keys * key_bytes_), scratch.take(keys * 4)},
                          {scratch.take(keys * key_bytes_), scratch.take(keys * 4)}};
    const SelectShape& shape = settings_.widest();
    plan_.dispatch(
        kernel("sort_runs", "", shape.invocations, list_macros(shape).number("QUADS", 1)),
        rows_ * ceil_div(length_, shape.capacity),
        common_arguments() + input_arguments() +
            Arguments{{"run_keys", writes(runs[0].keys)},
                      {"run_indices", writes(runs[0].indices)}});

    const uint32_t invocations = settings_.stream_invocations;
    const KernelSource merge_runs = kernel("merge_runs", "", invocations, row_macros(4));
    uint32_t from = 0;
    for (uint64_t span = shape.capacity; span < UINT32_MAX / key_bytes_; span *= 2, from ^= 1) {
      const Value pair_invocations = ceil_div(min(filled_, 2 * span), 4);
      plan_.when(length_ > span, [&] {
        plan_.barrier();
        plan_.dispatch(
            merge_runs,
            ceil_div(rows_ * ceil_div(length_, 2 * span) * pair_invocations, invocations),
            common_arguments() + output_arguments() +
                Arguments{{"run_keys", reads(runs[from].keys)},
                          {"run_indices", reads(runs[from].indices)},
                          {"merged_keys", writes(runs[from ^ 1].keys)},
                          {"merged_indices", writes(runs[from ^ 1].indices)},
                          {"row_length", length_},
                          {"span", span},
                          {"pair_invocations", pair_invocations}});
      });
    }
  }

  // The paths write the quads of results that begin below the row length.
  void plan_spare_slots() {
    const Value first_quad = ceil_div(length_, 4), quads = ceil_div(k_, 4);
    const uint32_t invocations = settings_.stream_invocations;
    plan_.when(quads > first_quad, [&] {
      plan_.barrier();
      plan_.dispatch(kernel("fill_spare", "", invocations, row_macros(4)),
                     ceil_div(rows_ * (quads - first_quad), invocations),
                     common_arguments() + output_arguments() +
                         Arguments{{"first_quad", first_quad}, {"row_quads", quads - first_quad}});
    });
  }

  Target& target_;
  bool images_;
  uint32_t stored_bytes_;  // Of a key in the caller's memory.
  uint32_t key_bytes_;     // Of a key in registers and in scratch.
  uint32_t words_;         // Of a candidate.
  TopKSettings settings_;
  PlanBuilder& plan_;
  Value length_, rows_, k_;
  Value filled_;  // The results of a row that are not spare, at most.
  Value writes_keys_, writes_indices_;
};

}  // namespace

void plan_top_k(Target& target) {
  TopKPlanner(target, Operation::kTopK).plan();
  if (target.element.key_bits <= 32) TopKPlanner(target, Operation::kTopKImages).plan();
}

void plan_top_k_images(Target& target) {
  const auto is_top_k = [](const PlanBuilder& plan) {
    return plan.operation() == Operation::kTopK;
  };
  if (std::any_of(target.plans.begin(), target.plans.end(), is_top_k)) return;
  if (target.element.key_bits > 32) throw Error("Top-k on images takes only f32 and f16 keys.");
  TopKPlanner(target, Operation::kTopKImages).plan();
}

}  // namespace hotsort::gen
