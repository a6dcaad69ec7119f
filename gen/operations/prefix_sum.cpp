#include "gen/operations/prefix_sum.h"

#include <algorithm>

#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using format::Input;

// In place, no tile can read another's input, so one workgroup takes them all in turn. Beyond so
// many, a second dispatch costs less.
constexpr uint64_t kMaxTilesInTurn = 2;

// The look-back's words follow the ticket, which has a cache line to itself.
constexpr uint32_t kTicketWords = 32;
// Loop iterations that are allowed for one tile's look-back. A driver that cuts loops runs on a
// CPU, where at most 32 tiles are under way, and each may take a poll and a recount.
constexpr uint32_t kLookBackIterations = 256;
constexpr uint32_t kMaxIdlePolls = 16384;  // Of one workgroup, over all its tiles.

PrefixSumShape read_prefix_sum_shape(const Target& target, const Setting& setting,
                                     uint32_t usual_invocations, uint32_t rows,
                                     uint32_t row_multiple) {
  const uint32_t invocations = target.invocations(setting["invocations"], usual_invocations);
  return {invocations,
          (setting["rows"].number(rows) + row_multiple - 1) / row_multiple * row_multiple,
          setting["workgroups_per_multiprocessor"].number(std::min(2048 / invocations, 32U))};
}

class PrefixSumPlanner {
 public:
  PrefixSumPlanner(const Target& target, PlanBuilder& plan, const PrefixSumSettings& settings,
                   const SummedOperation& operation)
      : target_(target),
        plan_(plan),
        settings_(settings),
        operation_(operation),
        count_(plan.count()),
        on_device_(plan.flag(Input::kCountOnDevice)),
        has_total_(plan.flag(Input::kTotal)),
        workgroup_size_(plan.input(Input::kWorkgroupSize, UINT32_MAX)),
        count_word_(plan.array(Input::kCountAddress, on_device_ * 4)),
        total_(plan.array(Input::kTotalOut, has_total_ * 4)),
        grid_(plan.array(Input::kGridOut, (workgroup_size_ != 0) * 12)) {}

  void plan() {
    const uint64_t tile = settings_.chunks.elements();
    const uint64_t in_turn =
        std::min<uint64_t>(kMaxTilesInTurn, settings_.one_dispatch_tiles) * tile;
    const Value one_dispatch =
        count_ <= select(operation_.in_place, in_turn, settings_.one_dispatch_tiles * tile);
    plan_.when(
        one_dispatch && (count_ > 0 || operation_.has_output || has_total_ || workgroup_size_ != 0),
        [&] {
          const Value workgroups = select(operation_.in_place, 1, max(ceil_div(count_, tile), 1));
          plan_apply(workgroups, {0, 0});
        });

    // The size may not depend on an address, so it serves both in place and out of place.
    Scratch scratch = plan_.scratch();
    Alternatives ways(scratch);
    const bool may_be_in_place = operation_.in_place.constant() != 0;
    const uint64_t no_scratch = may_be_in_place ? in_turn : settings_.one_dispatch_tiles * tile;
    // A tile that waits too long recounts another's input, which in place may be gone.
    const Value one_pass =
        settings_.look_back ? count_ > settings_.look_back->above && !operation_.in_place : 0;
    ways.add(count_ > no_scratch, [&](Scratch& own) {
      plan_.when(!one_dispatch && !one_pass, [&] { plan_reduce_and_apply(own); });
    });
    if (settings_.look_back) {
      ways.add(count_ > std::max(no_scratch, settings_.look_back->above), [&](Scratch& own) {
        plan_.when(!one_dispatch && one_pass, [&] { plan_one_pass(*settings_.look_back, own); });
      });
    }
    plan_.set_scratch_bytes(scratch.bytes());
  }

 private:
  // Enough workgroups to fill the device, and for none to take more than `max_turns` tiles.
  Value workgroups_for(const PrefixSumShape& shape, uint64_t max_turns) const {
    const Value tiles = ceil_div(count_, shape.elements());
    const Value filling = multiprocessors(target_, plan_) * shape.workgroups_per_multiprocessor;
    return min(tiles, max(filling, ceil_div(tiles, max_turns)));
  }

  void plan_reduce_and_apply(Scratch& scratch) {
    // As many iterations again go to the chunks' sums.
    const Value chunks = workgroups_for(settings_.chunks, target_.device().loop_iterations / 4);
    const Array sums = scratch.take(chunks * 4);
    // No chunk comes after the last, so nobody wants its sum.
    plan_.when(chunks > 1, [&] {
      plan_.dispatch(kernel("reduce", settings_.chunks), chunks - 1,
                     arguments(chunks, writes(sums), /*stores=*/false));
      plan_.barrier();
    });
    plan_apply(chunks, sums);
  }

  void plan_apply(const Value& chunks, const Array& sums) {
    plan_.dispatch(kernel("apply", settings_.chunks), chunks, arguments(chunks, reads(sums)));
  }

  void plan_one_pass(const PrefixSumSettings::LookBack& look_back, Scratch& scratch) {
    const Value words = kTicketWords + 2 * ceil_div(count_, look_back.shape.elements());
    const Array table = scratch.take(words * 4);
    const uint32_t clearing = target_.invocations(256);
    plan_.dispatch(
        target_.kernel("runs/clear_table.comp", "", clearing, element_macros({}).number("ROWS", 1)),
        ceil_div(words, clearing), {{"table", writes(table)}, {"table_words", words}});
    plan_.barrier();
    const auto max_turns =
        static_cast<uint32_t>(target_.device().loop_iterations / 2 / kLookBackIterations);
    const Value workgroups = workgroups_for(look_back.shape, max_turns);
    const Macros macros = Macros()
                              .number("TICKET_WORDS", kTicketWords)
                              .number("WINDOW", look_back.window)
                              .number("PATIENCE", look_back.patience)
                              .number("HOLD_BACK", look_back.hold_back)
                              .number("MAX_POLLS", kMaxIdlePolls)
                              .number("MAX_TURNS", max_turns);
    plan_.dispatch(kernel("one_pass", look_back.shape, macros), workgroups,
                   arguments(workgroups, writes(table)));
  }

  KernelSource kernel(const std::string& name, const PrefixSumShape& shape,
                      const Macros& more = {}) const {
    return target_.kernel("scan/" + name + ".comp", operation_.name, shape.invocations,
                          Macros(operation_.macros)
                              .code("OPERATION", concat("\"scan/", operation_.name, ".glsl\""))
                              .number("ROWS", shape.rows)
                              .add(more));
  }

  Arguments arguments(const Value& workgroups, const Access& table, bool stores = true) const {
    Arguments all = operation_.arguments +
                    Arguments{{"count_address", reads(count_word_)},
                              {"total_out", writes(total_)},
                              {"grid_out", writes(grid_)},
                              {"count", count_},
                              {"count_on_device", on_device_},
                              {"has_total", has_total_},
                              {"grid_items", workgroup_size_},
                              {"grid_limit", plan_.input(Input::kGridLimitX, UINT32_MAX)},
                              {"workgroups", workgroups},
                              {"has_table", table.array.bytes != 0}};
    for (Argument& argument : all) {
      if (argument.access && !stores) argument.access->writes = false;
    }
    return all + Arguments{{"table", table}};
  }

  const Target& target_;
  PlanBuilder& plan_;
  const PrefixSumSettings& settings_;
  const SummedOperation& operation_;
  const Value count_, on_device_, has_total_, workgroup_size_;
  const Array count_word_, total_, grid_;
};

}  // namespace

PrefixSumSettings read_prefix_sum_settings(const Target& target, const Setting& section,
                                           uint32_t words, uint32_t row_multiple) {
  PrefixSumSettings settings{
      section["one_dispatch_tiles"].number(8),
      read_prefix_sum_shape(target, section["chunks"],
                            std::clamp(16 * target.device().lanes, 128U, 512U), 8, row_multiple)};
  if (!target.device().forward_progress) return settings;
  const Setting look_back = section["look_back"];
  // Small workgroups, so that some load while others look back, even if each needs many registers.
  const PrefixSumShape shape =
      read_prefix_sum_shape(target, look_back, 256, words <= 2 ? 16 : 8, row_multiple);
  settings.look_back = {
      // Up to about here, the second read of reduce and apply comes from the cache in one wave.
      .above = look_back["above"].number(target.device().multiprocessors * 8192),
      .shape = shape,
      .window = std::min(look_back["window"].number(4 * target.device().lanes), shape.invocations),
      .patience = look_back["patience"].number(1024),
      .hold_back = look_back["test"]["hold_back"].number()};
  return settings;
}

void plan_prefix_sum(const Target& target, PlanBuilder& plan, const PrefixSumSettings& settings,
                     const SummedOperation& operation) {
  PrefixSumPlanner(target, plan, settings, operation).plan();
}

Macros element_macros(ElementWidth element) {
  return Macros()
      .choice("INT64", 0)
      .choice("KEY_BITS", element.key_bits)
      .choice("STORED_BITS", element.key_bits)
      .choice("VALUE_WORDS", element.value_words());
}

}  // namespace hotsort::gen
