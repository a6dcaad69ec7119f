// The WGSL writer and the configs for WebGPU. The npm package's tests run the kernels.
#include <gmock/gmock.h>

#include "gen/generate.h"
#include "gen/support/error.h"
#include "tests/support/mock_vulkan.h"
#include "tests/support/shell.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A kernel of 32 invocations with that body. `own` differs among them, and `count` does not.
gen::CompiledKernel translate(const std::string& body, const std::string& declarations = "") {
  gen::FileSet templates = gen::shipped_templates();
  templates["test.comp"] = concat(R"(#include "lib/kernel.glsl"
#include "lib/memory.glsl"
layout(push_constant) uniform Push { Address first; Address second; uint count; };
#define own gl_LocalInvocationIndex
)",
                                  declarations, "\nvoid main() {\n", body, "\n}\n");
  const gen::Target target{
      gen::load_config("webgpu/portable"), {}, {}, {}, gen::Addressing::kBindings};
  return gen::compile_wgsl_kernel(target.kernel("test.comp", "", 32), {.templates = &templates},
                                  {.most = 8, .exclusive = true});
}

size_t occurrences(const std::string& text, const std::string& part) {
  size_t found = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

size_t broadcasts(const std::string& body) {
  return occurrences(translate(body).wgsl, "agree(u32(");
}

template <class Function>
std::string error_of(const Function& function) {
  try {
    function();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string refusal(const std::string& body, const std::string& declarations = "") {
  return error_of([&] { translate(body, declarations); });
}

TEST(Wgsl, BroadcastsNoConditionThatIsProvablyUniform) {
  EXPECT_EQ(broadcasts("if (count > workgroup_index()) barrier();"), 0);
  EXPECT_EQ(broadcasts("for (uint i = 0u; i < count; ++i) barrier();"), 0);
  EXPECT_EQ(translate("if (count == 0u) return; barrier();").needs.shared_bytes, 0);
}

TEST(Wgsl, BroadcastsAConditionFromMemoryThatDecidesABarrier) {
  EXPECT_EQ(broadcasts("if (load_word(first, 0u) != 0u) barrier();"), 1);
  EXPECT_EQ(broadcasts("if (load_word(first, 0u) != 0u) return; barrier();"), 1);
  EXPECT_EQ(broadcasts("do { barrier(); } while (load_word(first, 0u) != 0u);"), 1);
  // The bound is uniform in the first turn only.
  EXPECT_EQ(broadcasts("for (uint i = 0u; i < count; i += load_word(first, 0u)) barrier();"), 1);
  // No operand of `flag` comes from memory, but the branch that sets it does.
  EXPECT_EQ(broadcasts("bool flag = false;"
                       "if (load_word(first, 0u) != 0u) { store(second, own, 1u); flag = true; }"
                       "if (flag) barrier();"),
            1);
}

TEST(Wgsl, BroadcastsNoConditionThatDecidesNoBarrier) {
  EXPECT_EQ(broadcasts("barrier(); if (own < count) store(first, own, 1u); barrier();"), 0);
  EXPECT_EQ(broadcasts("barrier(); if (own >= count) return; store(first, own, 1u);"), 0);
  EXPECT_EQ(broadcasts("for (uint i = own; i < count; i += 32u) store(first, i, 1u); barrier();"),
            0);
  // WGSL holds that this `continue` decides the next turn's barrier, but invocations differ on it.
  EXPECT_THAT(refusal("for (uint i = 0u; i < count; ++i) {"
                      "  barrier(); if (own == i) continue; store(first, own, i);"
                      "}"),
              HasSubstr("a barrier that follows a jump of only some invocations"));
}

TEST(Wgsl, CountsSharedMemoryAsWebGpuDoes) {
  const std::string variables = "shared uint word; shared uvec2 pair; shared uint one[1];";
  const std::string uses =
      "word = own; pair = uvec2(own); one[0] = own; barrier(); store(first, word + one[0], pair);";
  EXPECT_EQ(translate(uses, variables).needs.shared_bytes, 16);
  EXPECT_EQ(translate(uses + "if (word != 0u) barrier();", variables).needs.shared_bytes, 32);
}

TEST(Wgsl, MakesAtomicJustWhatAnAtomicMayReach) {
  const gen::CompiledKernel kernel = translate(
      "atomic_add(first, 0u, atomicCompSwap(held, 0u, own)); store(first, 1u, held);"
      "store(second, own, uvec2(own));",
      "shared uint held;");
  EXPECT_THAT(kernel.slot_masks, testing::ElementsAre(1, 0, 3, 0, 0));
  EXPECT_THAT(kernel.wgsl,
              AllOf(HasSubstr("@binding(0) var<uniform> p:array<vec4u,8>;"),
                    HasSubstr("@binding(1) var<storage,read_write> b0:array<atomic<u32>>;"),
                    HasSubstr("@binding(2) var<storage,read_write> b1:array<u32>;"),
                    Not(HasSubstr("@binding(3)")), HasSubstr("atomicLoad(&w.s0)"),
                    HasSubstr("loop{\nlet r=atomicCompareExchangeWeak(")));
}

TEST(Wgsl, BranchesAmongSlotsOnceForARowOfAccesses) {
  // Of the branches that lead to the second slot, and of the calls of helpers that hold one.
  const auto branches = [](const std::string& body) {
    const std::string wgsl = translate("Address a = mix(first, second, bvec2(count == 0u));" +
                                           body + "barrier(); store(first, own, words[0]);",
                                       "shared uint words[32];")
                                 .wgsl;
    const std::string main = wgsl.substr(wgsl.find("fn main"));
    return occurrences(main, "==1u{") + occurrences(main, "1_3(");
  };
  EXPECT_EQ(branches("words[own] = load_word(a, own) * 3u + load_word(a, own + 32u);"), 1);
  EXPECT_EQ(branches("store(a, own, words[0]); store(a, own + 32u, words[1]);"), 1);
  // Here the order matters.
  EXPECT_EQ(branches("words[own] = load_word(a, load_word(a, own));"), 2);
  EXPECT_EQ(branches("store(a, own, 1u); barrier(); store(a, own + 1u, 2u);"), 2);
  EXPECT_EQ(branches("store(a, own, 1u); store(a, own + 32u, load_word(a, own));"), 3);
  EXPECT_EQ(branches("uint x = load_word(a, own); store(a, own, 1u);"
                     "words[own] = x + load_word(a, own);"),
            3);
}

TEST(Wgsl, LeavesNoConstantExpressionThatIsAnError) {
  EXPECT_THAT(translate("store(first, 0u, uvec2(own) << uvec2(1u, 40u));").wgsl,
              HasSubstr("<<(vec2u(1u,40u)+z)"));
  EXPECT_THAT(translate("store(first, 0u, uvec2(own) / uvec2(3u, 0u));").wgsl,
              HasSubstr("/(vec2u(3u,0u)+z)"));
}

TEST(Wgsl, RefusesWhatItCannotTranslateByName) {
  EXPECT_THAT(refusal("store(first, 0u, uint(sqrt(float(own))));"),
              HasSubstr("the WGSL writer cannot translate floating-point numbers"));
  EXPECT_THAT(refusal("imageStore(image, ivec2(0), uvec4(own));",
                      "layout(set = 1, binding = 0, r32ui) uniform uimage2D image;"),
              HasSubstr("images"));
  EXPECT_THAT(refusal("atomicAdd(pair.x, 1u);", "shared uvec2 pair;"),
              HasSubstr("part of a vector"));
  EXPECT_THAT(refusal("atomicCompSwap(WORD(first, 0u), 0u, own);"),
              HasSubstr("a compare-exchange in device memory"));
  EXPECT_THAT(
      refusal("switch (own) { case 0u: store(first, 0u, 1u); case 1u: store(first, 1u, 1u); }"),
      HasSubstr("a case that falls through"));
}

TEST(WebGpuConfigs, RefuseWhatNeedsVulkan) {
  for (const std::string operation : {"jobs", "top-k-images"}) {
    const gen::Order order{{gen::load_config("webgpu/portable")}, {"u32"}, {operation}};
    EXPECT_THAT(error_of([&] { gen::plan_targets(order); }),
                HasSubstr("\"" + operation + "\" needs Vulkan, but webgpu/portable is for WebGPU"));
  }
  EXPECT_THAT(
      error_of([] {
        gen::config_from_text(R"({"extends": "webgpu/portable", "device": {"int64": true}})");
      }),
      HasSubstr("device.int64: WebGPU has no 64-bit integers"));
}

TEST(WebGpuConfigs, AreNotAmongAllAndForceOnlyTheFamiliesAskedFor) {
  for (const gen::Config& config : gen::load_configs({"all"})) EXPECT_FALSE(config.device.webgpu);
  for (const char* name :
       {"portable", "subgroup4", "subgroup8", "subgroup16", "subgroup32", "subgroup64", "nvidia"}) {
    gen::Order order{{gen::load_config(concat("webgpu/", name))},
                     {"u32", "u32+u32", "u64+u32", "u64+u64"}};
    // The self-test is a plan too.
    for (const gen::Target& target : gen::plan_targets(order)) EXPECT_EQ(target.plans.size(), 2);
    order.algorithms = {"radix"};
    EXPECT_EQ(gen::plan_targets(order).front().plans.size(), 3);
  }
}

TEST(WebGpuConfigs, GiveOneTargetThatVulkanRefuses) {
  const std::string bytes = gen::build_bundle(gen::plan_targets(
      {.configs = {gen::load_config("webgpu/subgroup8")},
       .algorithms = {"bitonic"},
       .addressings = {gen::Addressing::kAddresses, gen::Addressing::kBindings}}));
  format::Bundle bundle;
  ASSERT_FALSE(bundle.open(bytes.data(), bytes.size()));
  std::vector<uint32_t> features;
  for (const format::Target target : bundle.targets())
    features.push_back(target.requirements.features);
  EXPECT_THAT(features, testing::ElementsAre(format::kWgsl | format::kBindings));
  for (const format::Kernel kernel : bundle.kernels()) {
    EXPECT_EQ(kernel.spirv.size(), 0);
    EXPECT_GT(kernel.slot_masks.size(), 0);
    EXPECT_THAT(kernel.wgsl, HasSubstr("fn main("));
  }

  MockVulkan vulkan;
  const HotSortTargetInfo info = vulkan.target_info(bytes);
  HotSortTarget target{sizeof target};
  EXPECT_EQ(hotsort_pick_target(&info, &target), HOTSORT_ERROR_DEVICE_UNFIT);
  EXPECT_THAT(join(vulkan.messages), HasSubstr("webgpu/subgroup8 is for WebGPU"));
}

TEST(WgslCommand, ListsAndInspectsKernels) {
  const Shell shell;
  EXPECT_THAT(
      shell.ok("hotsort-gen webgpu/subgroup32 --ops=gather --emit=wgsl -o -"),
      AllOf(HasSubstr("// ==== self_test (webgpu/subgroup32, 32 bits) ====\nenable subgroups;"),
            HasSubstr("@builtin(subgroup_id)"), HasSubstr("\n  let A=")));
  EXPECT_THAT(shell.refused("hotsort-gen generic/portable --emit=wgsl -o kernels.wgsl"),
              HasSubstr("generic/portable is for Vulkan"));
  shell.ok("hotsort-gen webgpu/portable --ops=gather -o web.hsb");
  EXPECT_THAT(shell.ok("hotsort inspect web.hsb"),
              AllOf(HasSubstr("needs:  WebGPU"), HasSubstr("WGSL bytes")));
}

}  // namespace
}  // namespace hotsort::test
