// The bitonic sort: in place, with no scratch, no atomics and no waiting.
//
// block_sort leaves sorted blocks. Each doubling of the sorted span is then one flip_merge, as many
// half_merges as bring its chunks down to a block, and one block_clean.
#include "gen/algorithms/bitonic.h"

#include <algorithm>
#include <bit>

#include "gen/algorithms/algorithms.h"
#include "gen/algorithms/bitonic_settings.h"
#include "gen/networks.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

Arguments outputs(const SortRequest& request) {
  return request.arguments() +
         Arguments{{"keys", writes(request.keys_out)}, {"values", writes(request.values_out)}};
}

Arguments inputs_and_outputs(const SortRequest& request) {
  return outputs(request) +
         Arguments{{"keys_in", reads(request.keys_in)}, {"values_in", reads(request.values_in)}};
}

KernelSource block_kernel(const Target& target, const std::string& path, const BlockShape& shape,
                          const Macros& more = {}) {
  return target.kernel(path, shape.name(), shape.invocations(), shape.macros().add(more));
}

// The blocks for stable sorts, smallest first. Their elements are a key or a value, and a position.
std::vector<BlockShape> stable_blocks(const Target& target) {
  const uint32_t words = std::max(target.element.key_words(), target.element.value_words()) + 1;
  std::vector<BlockShape> blocks;
  for (const BlockTier& tier :
       read_bitonic_settings(target, target.settings("bitonic", words), words).tiers) {
    if (blocks.empty() || tier.sort.keys() > blocks.back().keys()) blocks.push_back(tier.sort);
  }
  // Without values only a bit range needs them, which is not worth a pipeline for each.
  if (target.element.value_bytes == 0) blocks.erase(blocks.begin(), blocks.end() - 1);
  return blocks;
}

// A network is not stable, so across blocks it needs an order with no visible ties, and an output
// that holds the whole element.
Value merges_can_serve(const SortRequest& request) {
  return select(request.argsort, request.key_output, !request.ties_visible());
}

class MergePlanner {
 public:
  MergePlanner(const Target& target, PlanBuilder& plan, const SortRequest& request,
               const BitonicSettings& settings, const BlockTier& tier)
      : target_(target), plan_(plan), request_(request), settings_(settings), tier_(tier) {}

  void plan() {
    const uint64_t block = tier_.sort.keys();
    plan_.dispatch(block_kernel(target_, "bitonic/block_sort.comp", tier_.sort),
                   ceil_div(request_.count, block), inputs_and_outputs(request_));
    const uint64_t most = std::min(tier_.up_to, plan_.max_count());
    for (uint32_t levels = 1; block << (levels - 1) < most; ++levels) {
      plan_.when(request_.count > block << (levels - 1), [&] { plan_doubling(levels); });
    }
  }

 private:
  // Merges pairs of sorted runs into spans of 2^levels blocks.
  void plan_doubling(uint32_t levels) {
    const uint64_t block = tier_.sort.keys();
    const uint64_t span = block << levels;
    const auto half_levels = static_cast<uint32_t>(std::countr_zero(settings_.merge_rows));
    const uint32_t flip_chunks = 2U << (levels - 1) % half_levels;
    plan_columns("bitonic/flip_merge.comp", flip_network(flip_chunks), flip_chunks, span, span);
    for (uint64_t run = span / flip_chunks; run > block; run /= settings_.merge_rows) {
      plan_columns("bitonic/half_merge.comp", merge_network(settings_.merge_rows),
                   settings_.merge_rows, run, span);
    }
    const Macros network =
        Macros().code("MERGE_SLABS(a, first)",
                      network_statements(merge_network(tier_.clean.slabs), "a", "first"));
    plan_pass(block_kernel(target_, "bitonic/block_clean.comp", tier_.clean, network),
              ceil_div(request_.count, block), span, {});
  }

  // Cuts each run into `chunks`, and has an invocation order one column across them.
  void plan_columns(const std::string& path, const Network& network, uint32_t chunks, uint64_t run,
                    uint64_t span) {
    // With few chunks an invocation takes several columns, to keep enough loads in flight.
    const uint32_t columns = std::max(1U, 8 / target_.element.words() / chunks);
    const Macros macros =
        element_macros(target_.element.words(), settings_.min_max)
            .number("CHUNKS", chunks)
            .number("COLUMNS", columns)
            .code("MERGE_COLUMN(a, first)", network_statements(network, "a", "first"));
    const uint64_t chunk = run / chunks;
    plan_pass(target_.kernel(path, concat(chunks), settings_.merge_invocations, macros),
              ceil_div(ceil_div(request_.count, run) * chunk,
                       uint64_t{settings_.merge_invocations} * columns),
              span, {{"chunk", chunk}});
  }

  void plan_pass(const KernelSource& kernel, const Value& workgroups, uint64_t span,
                 const Arguments& more) {
    // Each pass begins where the last one ended, on what is still in the cache.
    backwards_ = !backwards_;
    plan_.barrier();
    plan_.dispatch(kernel, workgroups,
                   outputs(request_) + more + Arguments{{"span", span}, {"backwards", backwards_}});
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const BitonicSettings& settings_;
  const BlockTier& tier_;
  bool backwards_ = false;
};

void plan_merges(const Target& target, PlanBuilder& plan, const SortRequest& request) {
  const BitonicSettings settings = read_bitonic_settings(target);
  uint64_t after = 0;
  for (const BlockTier& tier : settings.tiers) {
    plan.when(request.count > after && request.count <= tier.up_to,
              [&] { MergePlanner(target, plan, request, settings, tier).plan(); });
    after = tier.up_to;
  }
}

void plan_stable_block(const Target& target, PlanBuilder& plan, const SortRequest& request) {
  uint64_t after = 0;
  for (const BlockShape& shape : stable_blocks(target)) {
    plan.when(request.count > after && request.count <= shape.keys(), [&] {
      plan.dispatch(block_kernel(target, "bitonic/block_sort_stable.comp", shape), 1,
                    inputs_and_outputs(request));
    });
    after = shape.keys();
  }
  plan.when(request.count > after, [&] {
    const std::string advice =
        concat(" beyond one block of ", after, " elements; use another algorithm, with scratch.");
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

void plan_bitonic(const Target& target, PlanBuilder& plan, const SortRequest& request,
                  Scratch& /*scratch*/) {
  plan.when(merges_can_serve(request), [&] { plan_merges(target, plan, request); });
  plan.when(!merges_can_serve(request), [&] { plan_stable_block(target, plan, request); });
}

}  // namespace

const SortAlgorithm kBitonicSort{"bitonic", max_count, plan_bitonic};

BlockShape largest_block(const Target& target) {
  return read_bitonic_settings(target).tiers.back().sort;
}

uint32_t stable_block_keys(const Target& target) { return stable_blocks(target).back().keys(); }

void plan_slab_order(const Target& target, PlanBuilder& plan, const SortRequest& request) {
  const BlockShape shape = largest_block(target);
  plan.dispatch(block_kernel(target, "bitonic/transpose.comp", shape),
                ceil_div(request.count, shape.keys()), outputs(request));
}

}  // namespace hotsort::gen
