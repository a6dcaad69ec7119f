// The bundle reader and the plan language, with no device.
#include <gmock/gmock.h>

#include "gen/plan/encode.h"
#include "tests/support/lavapipe.h"
#include "tools/harness/column.h"
#include "tools/harness/plans.h"
#include "tools/harness/random.h"

namespace hotsort::test {
namespace {

using format::Input;
using format::Opcode;
using testing::HasSubstr;

Column small_bundle() {
  const gen::Config config = test_config(R"({"extends": "generic/subgroup4", "bitonic": {"32": {
      "blocks": [{"rows": 1, "slabs": 1}], "stable_blocks": [{"rows": 1, "slabs": 1}]}}})");
  return {4, make_bundle({{config}, {"u32"}, {"sort"}, {"bitonic"}})};
}

// Makes the length and the checksum right again.
std::string resealed(Column bundle) {
  bundle.set(5, bundle.size());
  const uint64_t sum = format::checksum({&bundle.bytes[16], bundle.size() - format::kChecksumEnd});
  bundle.set(2, sum);
  bundle.set(3, sum >> 32);
  return bundle.bytes;
}

std::string refusal(const std::string& bytes) {
  return error_of([&] { open_bundle(bytes); });
}

TEST(Bundle, RefusesAnyFlippedBitOrCut) {
  const std::string bytes = small_bundle().bytes;
  ASSERT_EQ(refusal(bytes), "no error");
  for (size_t at = 0; at < bytes.size(); at += at < 64 ? 1 : 37) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
    ASSERT_THAT(refusal(damaged), HasSubstr("damaged")) << at;
    ASSERT_THAT(refusal(bytes.substr(0, at)), HasSubstr("damaged")) << at;
  }
  EXPECT_THAT(refusal(bytes + "\n"), HasSubstr("longer than its header says"));
  EXPECT_THAT(refusal("{\"format\": 1}"), HasSubstr("does not begin as a HotSort bundle"));
}

TEST(Bundle, SkipsOptionalSectionsAndRefusesOtherNovelties) {
  const auto with_section = [](uint32_t tag) {
    Column bundle = small_bundle();
    for (const uint32_t word : {tag, 1U, 42U}) bundle.push_back(word);
    return resealed(bundle);
  };
  EXPECT_EQ(refusal(with_section(format::kOptionalTag | 99)), "no error");
  EXPECT_EQ(refusal(with_section(99)),
            "The bundle needs a newer runtime: it has an unknown section.");
  Column bundle = small_bundle();
  bundle.set(1, format::kFormatVersion + 1);
  EXPECT_THAT(refusal(bundle.bytes), HasSubstr("needs a newer runtime"));
}

// Past the checksum, whatever the reader accepts must be safe to evaluate.
TEST(Bundle, AcceptsOnlyPlansThatStayInBounds) {
  const Column sound = small_bundle();
  const size_t target_words = sound[format::kHeaderWords + 1];
  Random random(1);
  size_t refused = 0;
  for (int round = 0; round < 2000; ++round) {
    Column changed = sound;
    const size_t at = format::kHeaderWords + random.below(round % 2 == 0 ? 200 : target_words);
    changed.set(at, random.one_in(2) ? random.bits() : changed[at] + random.below(9) - 4);
    const std::string bytes = resealed(changed);
    format::Bundle bundle;
    if (bundle.open(bytes.data(), bytes.size())) ++refused;
    for (const format::Target target : bundle.targets()) {
      for (const format::Plan plan : target.plans()) {
        if (plan.operation >= format::Operation::kEnd) continue;
        format::Inputs inputs;
        inputs[Input::kCount] = 100;
        for (const format::Dispatch& dispatch : evaluate_plan(plan, inputs).dispatches) {
          if (dispatch.by_app) continue;
          ASSERT_LT(dispatch.kernel_slot, plan.kernel_count());
          ASSERT_TRUE(bundle.kernel(plan.kernel_id(dispatch.kernel_slot)).intact);
        }
      }
    }
  }
  EXPECT_TRUE(refused > 200 && refused < 1800) << refused;
}

TEST(PlanLanguage, IsTotal) {
  EXPECT_EQ(format::apply(Opcode::kDivide, 5, 0, 0), 0);
  EXPECT_EQ(format::apply(Opcode::kShiftLeft, 1, 64, 0), 0);
  EXPECT_EQ(format::apply(Opcode::kShiftRight, ~0ULL, ~0ULL, 0), 0);
  EXPECT_EQ(format::apply(Opcode::kSubtract, 0, 1, 0), ~0ULL);
  EXPECT_EQ(format::apply(Opcode::kBitWidth, 256, 0, 0), 9);
}

// Through folding, sharing, encoding and the runtime's evaluator; and within the bounds by which
// the generator drops steps and pipelines.
TEST(PlanLanguage, RandomExpressionsKeepTheirValues) {
  Random random(2);
  for (int round = 0; round < 2000; ++round) {
    format::Inputs inputs;
    inputs[Input::kCount] = random.below(1000);
    inputs[Input::kDescending] = random.below(2);
    gen::PlanBuilder plan(format::Operation::kSort, "test", 1000);
    std::vector<std::pair<gen::Value, uint64_t>> known = {
        {plan.count(), inputs[Input::kCount]},
        {plan.flag(Input::kDescending), inputs[Input::kDescending]}};
    for (const uint64_t constant : {0, 1, 7, 60}) known.emplace_back(constant, constant);
    for (int step = 0; step < 12; ++step) {
      const auto opcode =
          static_cast<Opcode>(2 + random.below(static_cast<uint32_t>(Opcode::kEnd) - 2));
      const auto a = known[random.below(known.size())], b = known[random.below(known.size())],
                 c = known[random.below(known.size())];
      const gen::Value value = gen::Graph::apply(opcode, a.first, b.first, c.first);
      // The format holds only constants of 48 bits.
      if (value.constant().value_or(0) >> 47 == 0)
        known.emplace_back(value, format::apply(opcode, a.second, b.second, c.second));
    }
    const auto& [value, expected] = known.back();
    plan.set_scratch_bytes(value);
    plan.finish();
    const std::string bytes = gen::encode_plan(plan, {}).bytes();
    const format::Plan encoded({bytes.data(), bytes.size() / 4});
    ASSERT_FALSE(encoded.check());
    ASSERT_EQ(evaluate_plan(encoded, inputs).scratch_bytes, expected) << round;
    const uint64_t count = inputs[Input::kCount];
    const gen::Range range =
        plan.graph().bound({count / 2, count + random.below(9)})[plan.scratch_bytes()];
    ASSERT_TRUE(range.low <= expected && expected <= range.high) << round;
  }
}

TEST(PlanLanguage, ABarrierOutlastsADeadDispatch) {
  gen::PlanBuilder plan(format::Operation::kSort, "test", 1000);
  plan.barrier();
  plan.dispatch({"first", "first"}, 1, {});
  plan.barrier();
  plan.when(plan.count() > 500, [&] { plan.dispatch({"late", "late"}, 1, {}); });
  plan.dispatch({"first", "first"}, 1, {});
  plan.finish();
  EXPECT_EQ(plan.first_counts(), (std::vector<uint32_t>{0, 501}));
  const std::string bytes = gen::encode_plan(plan, {{0}, {1}}).bytes();
  const format::Plan encoded({bytes.data(), bytes.size() / 4});
  format::Inputs inputs;
  const auto dispatches = evaluate_plan(encoded, inputs).dispatches;
  ASSERT_EQ(dispatches.size(), 2);
  EXPECT_EQ(dispatches[0].barrier, format::Barrier::kNone);
  EXPECT_EQ(dispatches[1].barrier, format::Barrier::kCompute);

  // A request that the plan never heard of is not silently taken for the default.
  inputs[Input::kSlabOrder] = 1;
  EXPECT_EQ(encoded.misunderstood(inputs), Input::kSlabOrder);
}

}  // namespace
}  // namespace hotsort::test
