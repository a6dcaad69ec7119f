// hs-vk-gen: a config in, the C source of one hs_vk_target out.
#include <llvm/Support/CommandLine.h>
#include <vulkan/vulkan_core.h>

#include <bit>

#include "gen/generate.h"
#include "gen/sort/bands.h"
#include "gen/sort/bitonic.h"
#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/program.h"
#include "hs_vk/inputs.h"

namespace hotsort::gen {
namespace {

namespace cl = llvm::cl;

cl::opt<std::string> config(cl::Positional, cl::Required, cl::desc("CONFIG"));
cl::opt<std::string> type("type", cl::Required, cl::value_desc("u32|u64"), cl::desc("The keys"));
cl::opt<std::string> symbol("symbol", cl::Required, cl::desc("The name of the hs_vk_target"));
cl::opt<std::string> output("o", cl::Required, cl::value_desc("FILE"), cl::desc("The output"));

// Fills the output from `begin` on.
void plan_padding(const Target& target, PlanBuilder& plan, const SortRequest& request,
                  const Value& begin) {
  const Value padded = plan.input(first::kPaddedCount, plan.max_count());
  const Value keys = padded - begin;
  const uint32_t key_bytes = target.element.key_bytes();
  const Array padding = request.out.keys.part(begin * key_bytes, keys * key_bytes);
  constexpr uint32_t kInvocations = 128;
  plan.when(padded > begin, [&] {
    // The sort never touches the padding, but an app's validation layer sees only whole buffers.
    plan.barrier();
    plan.dispatch(target.kernel("hs_vk/pad.comp", "", kInvocations), ceil_div(keys, kInvocations),
                  {{"padding", writes(padding)}, {"padding_keys", keys}});
  });
}

void add_plan(Target& target) {
  const BlockShape block = largest_block(target);
  // Whole slabs must stay under 4 GiB too.
  const uint64_t max_count = target.element.max_count() / block.slab_keys() * block.slab_keys();
  PlanBuilder& plan = target.add_plan(format::Operation::kSort, "hs_vk", max_count);
  plan.set_bindings({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER});
  plan.set_property(format::Property::kSlabLanes, block.lanes);
  plan.set_property(format::Property::kSlabRows, block.rows);

  const Value slab_order = plan.flag(format::Input::kSlabOrder);
  const Value written_multiple = select(slab_order, block.slab_keys(), 1);
  const Value count = plan.count();
  const uint32_t key_bytes = target.element.key_bytes();
  const SortRequest request{
      .element = target.element,
      .count = count,
      .in = {plan.array(format::Input::kKeysIn, count * key_bytes)},
      .out = {plan.array(format::Input::kKeysOut, round_up(count, written_multiple) * key_bytes)},
      .alone = 1,
      .out_of_place = plan.flag(first::kTwoBuffers)};
  target.more_macros.number("FIXED_REQUEST",
                            static_cast<uint32_t>(request.word().constant().value()));
  // On an H100, guarded loads of 8 bytes from a writable binding make the sort up to 1.8 times as
  // slow. Doing without guards costs about a tenth.
  if (key_bytes == 8 && target.config.vendor_id == 0x10DE)
    target.more_macros.choice("UNGUARDED_LOADS", 1);
  Scratch scratch = plan.scratch();
  const Band bands[] = {{&kRankSort, kRankSort.own_band(target)}, {&kBitonicSort, {}}};
  plan_bands(target, plan, request, scratch, bands);
  plan.when(slab_order && count, [&] {
    plan.barrier();
    plan_slab_order(target, plan, request);
  });
  plan_padding(target, plan, request, round_up(request.count, written_multiple));
  plan.finish();
}

std::string target_as_c(const Target& target, const std::string& bundle_symbol) {
  const BlockShape block = largest_block(target);
  const int lanes_log2 = std::countr_zero(block.lanes);
  return concat("\n#include <hs/vk/hs_vk_target.h>\n\nconst struct hs_vk_target ", symbol,
                " = {\n  .config = {.slab = {", lanes_log2, ", ", lanes_log2, ", ", block.rows,
                "}, .words = {", target.element.key_words(), ", 0}, .block = {", block.slabs,
                "}},\n  .bundle = ", bundle_symbol, ",\n  .bundle_bytes = &", bundle_symbol,
                "_bytes};\n");
}

void generate() {
  if (type != "u32" && type != "u64") throw Error("The type must be u32 or u64, not ", type, ".");
  std::deque<Target> targets;
  Target& target = targets.emplace_back(Target{load_config(config), parse_element_type(type)});
  target.addressing = Addressing::kBindings;
  target.own_slots = {format::Input::kKeysIn, format::Input::kKeysOut};
  add_plan(target);

  const std::string bundle_symbol = symbol + "_bundle";
  write_files({{output, bundle_as_c(build_bundle(targets), bundle_symbol) +
                            target_as_c(target, bundle_symbol)}});
}

}  // namespace
}  // namespace hotsort::gen

int main(int argc, char** argv) {
  return hotsort::run_program(argc, argv, "hs-vk-gen", "Generates a target for hs_vk.h.\n",
                              hotsort::gen::generate);
}
