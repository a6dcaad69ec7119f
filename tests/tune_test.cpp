// The tuner and the plot. Nothing here depends on which candidate is faster.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/bench/plot.h"
#include "tools/tune/algorithm_search.h"
#include "tools/tune/mutation.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kTiny = R"({"extends": "generic/subgroup8",
    "bitonic": {"32": {"blocks": [{"rows": 2, "slabs": 2}], "stable_blocks": [{"rows": 1, "slabs": 1}]}}})";

TEST(Ladder, TakesTheBestThatFitsInItsItems) {
  const std::vector<Choice> choices = {
      {"small", {1, 3, 9, kUntimed}}, {"middle", {2, 1, 5, 9}}, {"large", {9, 9, 4.99, 4}}};
  EXPECT_EQ(best_ladder(choices, 3), (std::vector<size_t>{0, 1, 2, 2}));
  EXPECT_EQ(best_ladder(choices, 2), (std::vector<size_t>{1, 1, 2, 2}));
  EXPECT_EQ(best_ladder(choices, 1), (std::vector<size_t>{1, 1, 1, 1}));
  // One percent is not worth another item.
  EXPECT_EQ(best_ladder({{"a", {1, 1.01}}, {"b", {2, 1}}}, 2), (std::vector<size_t>{0, 0}));

  const Json::Value list =
      ladder_as_list({{Json::objectValue, {}}, {Json::objectValue, {}}}, {1, 1, 0}, {10, 20, 40});
  ASSERT_EQ(list.size(), 2);
  EXPECT_EQ(list[0]["up_to"].asUInt(), 20);
  EXPECT_FALSE(list[1].isMember("up_to"));
}

TEST(Mutation, StaysWithinTheSchemaAndLeavesTestSwitchesAlone) {
  Random random(1);
  Json::Value config = gen::load_config("generic/subgroup8").root.json();
  for (int round = 0; round < 300; ++round) {
    mutate(random, gen::SchemaRule()["radix"], config["radix"]);
    ASSERT_EQ(error_of([&] { gen::config_from_text(config_text(config)); }), "no error");
  }
  EXPECT_THAT(config_text(config),
              AllOf(HasSubstr("\"rows\""), Not(HasSubstr("up_to")), Not(HasSubstr("\"test\""))));
  for (int round = 0; round < 100; ++round) {
    Json::Value tile;
    tile["rows"] = 32;
    mutate(random, gen::SchemaRule()["radix"]["32"]["one_tile"].item(), tile);
    EXPECT_LE(tile["rows"].asInt(), 32);
  }
}

TEST(Tuner, DropsACandidateThatSortsWrongly) {
  const Rig rig;
  gen::FileSet templates = gen::shipped_templates();
  // With one row it sorts nothing, which is also fast.
  std::string& kernel = templates["bitonic/block_sort.comp"];
  kernel.insert(kernel.find("  sort_block("), "if (ROWS != 1u)");
  Trials trials(rig.gpu(), {}, 1024, {1, "", &templates});
  AlgorithmSearch search(trials, "bitonic", test_config(kTiny), true);

  // Nothing has been timed, so any time is the best.
  const auto judge = [&](int rows) {
    Candidate candidate = search.first_candidate();
    candidate.config["bitonic"]["32"]["blocks"][0]["rows"] = rows;
    candidate.tier = candidate.config["bitonic"]["32"]["blocks"][0];
    candidate.sorter = trials.build(candidate.config, "bitonic");
    const bool right = search.judge(candidate);
    search.write(candidate.config);
    return std::pair(right, candidate.config["bitonic"]["32"]["blocks"][0]["rows"].asInt());
  };
  EXPECT_EQ(judge(1), std::pair(false, 2));
  EXPECT_EQ(judge(4), std::pair(true, 4));
}

TEST(Tuner, WritesAConfigThatSortsEvenIfInterrupted) {
  use_lavapipe();
  const Shell shell;
  shell.write("tiny.json", kTiny);
  const std::string tune = "hotsort tune --config=tiny.json --max-count=2048 ";
  EXPECT_THAT(shell.ok(tune + "--algorithm=bitonic --budget=8 -o tuned.json"),
              HasSubstr("of which 0 sorted wrongly"));
  EXPECT_THAT(shell.read("tuned.json"),
              AllOf(HasSubstr("\"vendor_id\": \"0x10005\""), Not(HasSubstr("extends"))));
  shell.ok(
      "hotsort check --config=tuned.json --types=u32 --algorithm=bitonic --cases=5 "
      "--max-count=5000");

  // An impatient user signals three times.
  const auto interrupted = [&](const char* signal, const char* file, const char* output) {
    return concat("env --default-signal ", tune, "--budget=3000 -o ", file, " >", output,
                  " & tuner=$!; sleep 4; for _ in 1 2 3; do kill -", signal,
                  " $tuner; sleep 0.01; done; wait $tuner");
  };
  shell.ok(interrupted("INT", "stopped.json", "log"));
  shell.ok("hotsort-gen stopped.json --emit=glsl -o kernels.glsl");

  // The reader of the progress has gone. That is an error, but the search is kept.
  const auto unread =
      shell.run("mkfifo pipe; true <pipe & " + interrupted("TERM", "unread.json", "pipe"));
  EXPECT_EQ(unread.status, 1);
  EXPECT_THAT(unread.err, HasSubstr("Cannot write the standard output"));
  shell.ok("hotsort-gen unread.json --emit=glsl -o kernels.glsl");

  EXPECT_THAT(shell.refused(tune + "--algorithm=quick -o other.json"),
              HasSubstr("\"quick\" is not one of"));
}

TEST(Plot, DrawsEachCaseBesideItsPeers) {
  const std::vector<Measurement> ours = {{"auto", "u32", 1024, 1.024},
                                         {"auto", "u32", 4096, 1.024}};
  const auto peers = measurements_from_csv(
      "peers.csv", "# a comment\r\n<cub>,u32,1024,2.048\r\nother,u64,1024,1\r\n");
  // From 1 to 4 billion a second, on an axis up to 4.
  EXPECT_THAT(plot_throughput(ours, peers, "GPU"),
              AllOf(HasSubstr("points='48.0,180.0 420.0,30.0 '"), HasSubstr("points='48.0,205.0 '"),
                    HasSubstr("&lt;cub&gt;"), Not(HasSubstr("other"))));
  EXPECT_THAT(error_of([] { measurements_from_csv("peers.csv", "\ncub;u32;1024;2,5"); }),
              HasSubstr("peers.csv:2: a row must be"));
}

TEST(Plot, TakesOnlyTimesThatItCanDraw) {
  for (const std::string time : {"1e-320", "1e-300", "0.0009", "inf", "1e999", "nan", "0", "-1"}) {
    EXPECT_THAT(error_of([&] { measurements_from_csv("peers.csv", "cub,u32,1024," + time); }),
                HasSubstr("peers.csv:1: "));
  }
  const auto extremes = measurements_from_csv(
      "peers.csv", "\xEF\xBB\xBF# Saved.\na,u32,18446744073709551615,0.001\nb,u32,1,1e12");
  EXPECT_EQ(extremes.size(), 2);
  EXPECT_THAT(plot_throughput({{"auto", "u32", 1024, 1}}, extremes, "GPU"),
              AllOf(Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
}

}  // namespace
}  // namespace hotsort::test
