// At a width of 1,024 bits, lavapipe reports 32 lanes and runs 16.
#include <gmock/gmock.h>

#include <algorithm>

#include "gen/operations/operations.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/npy.h"
#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

bool passes(const std::string& config, uint32_t reported_lanes,
            const gen::FileSet& templates = gen::shipped_templates()) {
  const Gpu gpu(validated_instance(reported_lanes));
  std::deque<gen::Target> targets;
  gen::Target& target = targets.emplace_back(gen::Target{gen::load_config(config)});
  gen::plan_self_test(target);
  target.add_plan(format::Operation::kSort, "auto", 0);  // A sorter needs one; this has no kernels.
  for (gen::PlanBuilder& plan : target.plans) plan.finish();
  const auto bundle =
      std::make_shared<const std::string>(gen::build_bundle(targets, {1, "", &templates}));
  HotSortTargetInfo info = gpu.target_info();
  info.config_name = config.c_str();
  return passes_self_test(gpu, make_untested_sorter(gpu, info, bundle, {}));
}

TEST(SelfTest, PassesWhereTheLanesAreTrue) { EXPECT_TRUE(passes("generic/subgroup16", 16)); }

TEST(SelfTest, FailsOnFalse32Lanes) {
  EXPECT_FALSE(passes("generic/subgroup32", 32));
  EXPECT_TRUE(passes("generic/portable", 32));
}

TEST(SelfTest, FailsOnFalse64Lanes) { EXPECT_FALSE(passes("generic/subgroup64", 64)); }

// Each of these is right where all lanes agree, or on ones.
TEST(SelfTest, FailsOnOperationsThatAreWrongOnlyOnData) {
  for (const auto& [right, wrong] :
       {std::pair("subgroupBallot(vote)", "subgroupBallot(subgroupShuffle(vote, lane() & ~1u))"),
        {"mix(~0u, 0u, set);", "mix(~0u, 0u, set) | uint(bit == 7u) * ~0u;"},
        {"subgroupInclusiveAdd(word)", "subgroupInclusiveAdd(word & 0xFFFFu)"},
        {"subgroupShuffle(word, from_lane)", "subgroupShuffle(word & 0xFFFFu, from_lane)"}}) {
    gen::FileSet templates = gen::shipped_templates();
    std::string& text = templates.at("lib/subgroup.glsl");
    text.replace(text.find(right), std::strlen(right), wrong);
    EXPECT_FALSE(passes("generic/subgroup8", 8, templates)) << wrong;
  }
}

TEST(SelfTest, NeedNotBeRunOnFalseLanes) {
  const Gpu gpu(validated_instance(32));
  const auto bundle = std::make_shared<const std::string>(make_bundle(
      {{gen::load_config("generic/subgroup32"), gen::load_config("generic/portable")}}));
  const ReadySorter sorter = make_untested_sorter(gpu, gpu.target_info(), bundle, {});
  EXPECT_STREQ(sorter.target.config_name, "generic/portable");
  check_sorts(gpu, sorter, {{HOTSORT_KEY_U32, Column::generate(4, 5000, scramble)}});
}

class LyingDriver : public testing::Test {
 protected:
  LyingDriver() {
    use_lavapipe(32);
    std::vector<uint32_t> keys(5000);
    for (size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<uint32_t>(scramble(i));
    const auto as_npy = [&] {
      return npy_bytes({'u', {keys.size()}, Column::generate(4, keys.size(), [&](size_t i) {
                          return keys[i];
                        })});
    };
    shell_.write("keys.npy", as_npy());
    std::sort(keys.begin(), keys.end());
    sorted_ = as_npy();
  }

  void write_bundle(const std::vector<std::string>& configs) {
    gen::Order order;
    for (const std::string& name : configs) order.configs.push_back(gen::load_config(name));
    shell_.write("app.hsb", make_bundle(order));
  }

  // Returns what it told the user.
  std::string expect_sort(const std::string& flags) {
    const Outcome outcome = shell_.run("hotsort sort keys.npy -o out.npy " + flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(shell_.read("out.npy") == sorted_);
    return outcome.err;
  }

  Shell shell_;
  std::string sorted_;
};

TEST_F(LyingDriver, GetsThePortableTarget) {
  EXPECT_THAT(shell_.ok("hotsort devices"),
              AllOf(testing::ContainsRegex("generic/portable +chosen"),
                    HasSubstr("needs subgroups of 32 lanes, but a CPU driver may run only 16")));
  EXPECT_EQ(expect_sort(""), "");
  write_bundle({"generic/subgroup32", "generic/portable"});
  EXPECT_EQ(expect_sort("--target=app.hsb"), "");
}

TEST_F(LyingDriver, IsNoticedWhereAConfigIsNamed) {
  EXPECT_THAT(expect_sort("--config=generic/subgroup32"),
              AllOf(HasSubstr("generic/subgroup32 failed its self-test"), HasSubstr("32 lanes"),
                    HasSubstr("portable")));
}

TEST_F(LyingDriver, SortsNothingWithoutAPortableTarget) {
  write_bundle({"generic/subgroup32"});
  EXPECT_THAT(shell_.refused("hotsort sort keys.npy -o out.npy --target=app.hsb"),
              AllOf(HasSubstr("No target fits"), HasSubstr("a CPU driver may run only 16")));
}

}  // namespace
}  // namespace hotsort::test
