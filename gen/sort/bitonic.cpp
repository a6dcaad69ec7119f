// The bitonic sort: in place, with no scratch, no atomics and no waiting.
//
// block_sort leaves sorted blocks. Each doubling of the sorted span is then one flip_merge, as many
// half_merges as bring its runs down to a block, and one block_clean.
#include "gen/sort/bitonic.h"

#include <algorithm>
#include <bit>

#include "gen/plan/by_count.h"
#include "gen/sort/algorithms.h"
#include "gen/sort/bitonic_settings.h"
#include "gen/sort/networks.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

Arguments outputs(const SortRequest& request) {
  return request.arguments() +
         Arguments{{"keys", writes(request.out.keys)}, {"values", writes(request.out.values)}};
}

Arguments inputs_and_outputs(const SortRequest& request) {
  return outputs(request) +
         Arguments{{"keys_in", reads(request.in.keys)}, {"values_in", reads(request.in.values)}};
}

KernelSource block_kernel(const Target& target, const std::string& path, const BlockShape& shape,
                          const Macros& more = {}) {
  return target.kernel(path, shape.name(), shape.invocations(), shape.macros().add(more));
}

// A network is not stable, so across blocks it needs an order with no visible ties, and an output
// that holds the whole element.
Value merges_can_serve(const SortRequest& request) {
  return select(request.argsort, request.key_output && !request.order.numpy_order,
                !request.ties_visible());
}

class MergePlanner {
 public:
  MergePlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
               const BlockTier& tier)
      : target_(target), plan_(plan), request_(request), tier_(tier) {}

  void plan() {
    const uint64_t block = tier_.sort.keys();
    plan_.dispatch(block_kernel(target_, "sort/bitonic/block_sort.comp", tier_.sort),
                   ceil_div(request_.count, block), inputs_and_outputs(request_));
    for (uint64_t sorted = block; sorted < std::min(tier_.up_to, plan_.max_count()); sorted *= 2) {
      plan_.when(request_.count > sorted, [&] { plan_doubling(2 * sorted); });
    }
  }

 private:
  static uint32_t log2(uint64_t size) { return static_cast<uint32_t>(std::countr_zero(size)); }

  // The flip takes what is left over after as many whole half_merges as fit.
  void plan_doubling(uint64_t span) {
    const uint32_t most_halvings = log2(uint64_t{tier_.merge.rows} * tier_.merge.slabs);
    const uint32_t flip_halvings = (log2(span / tier_.clean.keys()) - 1) % most_halvings + 1;
    plan_halvings("sort/bitonic/flip_merge.comp", span, span, flip_halvings);
    for (uint64_t run = span >> flip_halvings; run > tier_.clean.keys(); run >>= most_halvings) {
      plan_halvings("sort/bitonic/half_merge.comp", span, run, most_halvings);
    }
    const Macros network =
        Macros().code("MERGE_SLABS(a, first)",
                      network_statements(merge_network(tier_.clean.slabs), "a", "first"));
    plan_pass("sort/bitonic/block_clean.comp", tier_.clean, network, request_.count, span, {});
  }

  void plan_halvings(const std::string& path, uint64_t span, uint64_t run, uint32_t halvings) {
    const Macros lanes =
        Macros().number("LANES", tier_.merge.lanes).choice("EMULATED_SUBGROUPS", 1);
    plan_pass(path, tier_.merge, lanes, round_up(request_.count, run), span,
              {{"run_log2", log2(run)}, {"halvings", halvings}});
  }

  void plan_pass(const std::string& path, const BlockShape& shape, Macros macros,
                 const Value& elements, uint64_t span, const Arguments& more) {
    const Value blocks = ceil_div(elements, shape.keys());
    // Each pass begins where the last one ended, on what is still in the cache.
    backwards_ = !backwards_;
    plan_.barrier();
    plan_.dispatch(
        block_kernel(target_, path, shape, macros.number("ODD_FACTOR", span >> log2(span))), blocks,
        outputs(request_) + more +
            Arguments{{"span_log2", log2(span)}, {"last_block", backwards_ ? blocks - 1 : 0}});
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const BlockTier& tier_;
  bool backwards_ = false;
};

// The tier of the last usual count takes all larger ones too, which spares an app the pipelines of
// the later tiers.
void plan_merges(const Target& target, PlanBuilder& plan, const SortRequest& request) {
  ByCount by_count(plan, request.count);
  for (BlockTier tier : read_block_tiers(target)) {
    if (tier.up_to >= request.usual_counts.high) tier.up_to = UINT32_MAX;
    by_count.up_to(tier.up_to, [&] { MergePlanner(target, plan, request, tier).plan(); });
    if (tier.up_to == UINT32_MAX) break;
  }
}

void plan_stable_block(const Target& target, PlanBuilder& plan, const SortRequest& request) {
  ByCount by_count(plan, request.count);
  for (const BlockShape& shape : read_stable_blocks(target)) {
    by_count.up_to(shape.keys(), [&] {
      plan.dispatch(block_kernel(target, "sort/bitonic/block_sort_stable.comp", shape), 1,
                    inputs_and_outputs(request));
    });
  }
  by_count.rest([&] {
    const std::string advice = concat(" beyond one block of ", stable_block_keys(target),
                                      " elements; allow scratch, and use a sort such as radix "
                                      "(hotsort-gen --algorithms=bitonic,radix).");
    plan.refuse_when(request.order.numpy_order,
                     "The bitonic sort cannot keep the ties of NumPy's order stable" + advice);
    plan.refuse_when(request.argsort,
                     "The bitonic sort needs the key output for an argsort" + advice);
    plan.refuse_when(!request.whole_key(),
                     "The bitonic sort cannot keep the ties of a bit range stable" + advice);
    plan.refuse_when(1, "The bitonic sort cannot keep the ties of pairs stable" + advice);
  });
}

Value max_count(const Target& target, const SortRequest& request) {
  return select(merges_can_serve(request), UINT32_MAX, stable_block_keys(target));
}

// A config that states bands leaves it only the requests that forbid scratch.
Range own_band(const Target& target) {
  return {0, target.settings("auto").present() ? 0 : largest_block(target).keys()};
}

void plan_bitonic(const Target& target, PlanBuilder& plan, const SortRequest& request,
                  Scratch& /*scratch*/) {
  plan.when(merges_can_serve(request), [&] { plan_merges(target, plan, request); });
  plan.when(!merges_can_serve(request), [&] { plan_stable_block(target, plan, request); });
}

}  // namespace

const SortAlgorithm kBitonicSort{.name = "bitonic",
                                 .family = "bitonic",
                                 .section = "bitonic",
                                 .memory = SortAlgorithm::Memory::kNoScratch,
                                 .max_count = max_count,
                                 .own_band = own_band,
                                 .plan = plan_bitonic};

BlockShape largest_block(const Target& target) { return read_block_tiers(target).back().sort; }

uint32_t stable_block_keys(const Target& target) {
  return read_stable_blocks(target).back().keys();
}

void plan_slab_order(const Target& target, PlanBuilder& plan, const SortRequest& request) {
  const BlockShape shape = largest_block(target);
  plan.dispatch(block_kernel(target, "sort/bitonic/transpose.comp", shape),
                ceil_div(request.count, shape.keys()), outputs(request));
}

}  // namespace hotsort::gen
