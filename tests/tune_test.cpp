// The tuner and the plot. Nothing here depends on which candidate is faster.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/plot.h"
#include "tools/tune/algorithm_search.h"
#include "tools/tune/mutation.h"
#include "tools/tune/rank_search.h"
#include "tools/tune/tuner.h"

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
  EXPECT_EQ(best_ladder({choices[0], choices[1]}, 1), (std::vector<size_t>{1, 1, 1, 1}));
  // Five percent is not worth another item, except at the last size, which stands for more.
  EXPECT_EQ(best_ladder({{"a", {1.05, 1}}, {"b", {1, 2}}}, 2), (std::vector<size_t>{0, 0}));
  EXPECT_EQ(best_ladder({{"a", {1, 1.05}}, {"b", {2, 1}}}, 2), (std::vector<size_t>{0, 1}));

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
    ASSERT_EQ(error_of([&] { as_config(config); }), "no error");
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

// Real sorters, with the times that a test dictates.
class DictatedTrials : public Trials {
 public:
  using Trials::Trials;

  std::function<double(const ReadySorter&, const std::string& keys)> dictate;

 private:
  double time_us(const ReadySorter& sorter, size_t /*size*/, const std::string& keys) override {
    return dictate(sorter, keys);
  }
};

Candidate with_rows(const Trials& trials, const AlgorithmSearch& search, int rows) {
  Candidate candidate = search.first_candidate();
  Json::Value& block = candidate.config["bitonic"]["32"]["blocks"][0];
  block["rows"] = rows;
  candidate.tier = block;
  candidate.sorter = trials.build(candidate.config, "bitonic");
  return candidate;
}

int best_rows(const AlgorithmSearch& search) {
  Json::Value config;
  search.write(config);
  return config["bitonic"]["32"]["blocks"][0]["rows"].asInt();
}

TEST(Tuner, DropsACandidateThatSortsWrongly) {
  const Rig rig;
  gen::FileSet templates = gen::shipped_templates();
  // With one row it sorts nothing, which is also fast.
  std::string& kernel = templates["sort/bitonic/block_sort.comp"];
  kernel.insert(kernel.find("  sort_block("), "if (ROWS != 1u)");
  Trials trials(rig.gpu(), {}, 1024, {1, "", &templates});
  AlgorithmSearch search(trials, "bitonic", test_config(kTiny), true);

  // Nothing has been timed, so any time is the best.
  EXPECT_FALSE(search.judge(with_rows(trials, search, 1)));
  EXPECT_EQ(best_rows(search), 2);
  EXPECT_TRUE(search.judge(with_rows(trials, search, 4)));
  EXPECT_EQ(best_rows(search), 4);
}

TEST(Tuner, IsNotMisledByOneTiming) {
  const Rig rig;
  DictatedTrials trials(rig.gpu(), {}, 1024, SorterSource::cached_build());
  AlgorithmSearch search(trials, "bitonic", test_config(kTiny), true);
  const Candidate start = with_rows(trials, search, 2);
  // The start is first timed on a GPU with low clocks.
  trials.dictate = [](auto&&...) { return 50; };
  ASSERT_TRUE(search.begin(start));

  const auto judge = [&](int rows, double time) {
    trials.dictate = [&](const ReadySorter& sorter, auto&&) {
      return &sorter == start.sorter.get() ? 10 : time;
    };
    EXPECT_TRUE(search.judge(with_rows(trials, search, rows)));
    return best_rows(search);
  };
  EXPECT_EQ(judge(1, 12), 2);
  EXPECT_EQ(judge(4, 8), 4);
}

// Otherwise its time would be of other kernels, and one that no candidate for the list could match.
TEST(Tuner, TriesATierAloneAsItRunsInItsList) {
  const gen::Config start = test_config(R"({"extends": "generic/subgroup8",
      "bitonic": {"32": {"blocks": [{"up_to": 1024, "rows": 2, "slabs": 2}, {"rows": 1, "slabs": 2}]}},
      "radix": {"32": {"tiles": [{"up_to": 1024, "invocations": 64, "rows": 16},
                                 {"invocations": 64, "rows": 17}]}},
      "partition": {"32": [{"up_to": 1024, "finish": {"rows": 2}}, {"finish": {"rows": 3}}]}})");
  const Rig rig;
  Trials trials(rig.gpu(), {}, 2048, SorterSource::cached_build());
  for (const auto& [algorithm, list] :
       {std::pair{"bitonic", ".32.blocks"}, {"radix", ".32.tiles"}, {"partition", ".32"}}) {
    const Json::Value whole =
        AlgorithmSearch(trials, algorithm, start, true).first_candidate().config;
    Json::Value alone = whole;
    Json::Value& tiers = Json::Path(list).make(alone[algorithm]);
    ASSERT_EQ(tiers.size(), 2) << algorithm;
    tiers.resize(1);
    tiers[0].removeMember("up_to");
    const SharedSorter by_itself = trials.build(alone, algorithm);
    const SharedSorter in_list = trials.build(whole, algorithm);
    ASSERT_TRUE(by_itself && in_list) << algorithm;
    EXPECT_EQ(trials.fingerprint(*by_itself, 0), trials.fingerprint(*in_list, 0)) << algorithm;
  }
}

TEST(Tuner, KeepsACommonKnobOnlyIfItGainsMoreThanNoise) {
  const Rig rig;
  DictatedTrials trials(rig.gpu(), {}, 4096, SorterSource::cached_build());
  const gen::Config config =
      test_config(R"({"extends": "generic/subgroup8", "radix": {"32": {"tiles": [{"rows": 4}]}}})");
  AlgorithmSearch search(trials, "radix", config, true);
  Candidate start = search.first_candidate();
  start.sorter = trials.build(start.config, "radix");
  trials.dictate = [](auto&&...) { return 100; };
  ASSERT_TRUE(search.begin(start));

  // It takes `later` once it has been tried at `size`, and then at every size.
  const auto ranking_after = [&](size_t size, double first, double later) {
    Candidate candidate = search.common_candidate(size);
    candidate.config["radix"]["ranking"] = "checked_atomics";
    candidate.sorter = trials.build(candidate.config, "radix");
    size_t timings = 0;
    trials.dictate = [&](const ReadySorter& sorter, const std::string& keys) {
      if (&sorter == start.sorter.get()) return 100.0;
      timings += keys == "uniform" ? 1 : 0;
      return timings <= 1 + trials.sizes().size() ? first : later;
    };
    EXPECT_TRUE(search.judge(candidate));
    Json::Value best;
    search.write(best);
    return best["radix"].get("ranking", "ballots").asString();
  };
  EXPECT_EQ(ranking_after(0, 98.9, 98.9), "ballots");
  EXPECT_EQ(ranking_after(1, 90, 100), "ballots");
  EXPECT_EQ(ranking_after(2, 98.2, 98.2), "checked_atomics");
}

TEST(Tuner, EndsThePartitionTiersWhereHardKeysCostTooMuch) {
  const Rig rig;
  DictatedTrials trials(rig.gpu(), {}, 1 << 14, SorterSource::cached_build());
  trials.dictate = [](auto&&, const std::string& keys) { return keys == "clumps" ? 45 : 20; };
  AlgorithmSearch search(trials, "partition", test_config(kTiny), true);
  const auto allow = [&](double worst) {
    search.set_beyond(std::vector(trials.sizes().size(), Beyond{30, worst}));
  };
  allow(50);
  Candidate first = search.first_candidate();
  first.sorter = trials.build(first.config, "partition");
  ASSERT_TRUE(search.begin(first));
  EXPECT_NEAR(search.times().back(), 20, 0.01);
  allow(40);
  EXPECT_NEAR(search.times().back(), 30, 0.01);
  EXPECT_NEAR(search.times().front(), 20, 0.01);
}

TEST(Tuner, KeepsTheStartsTiersThroughOneDisturbedTiming) {
  const Rig rig;
  DictatedTrials trials(rig.gpu(), {}, 1 << 14, SorterSource::cached_build());
  const size_t sizes = trials.sizes().size();
  AlgorithmSearch untimed(trials, "partition", test_config(kTiny), true);
  untimed.set_beyond(std::vector(sizes, Beyond{30, 38}));
  Candidate first = untimed.first_candidate();
  first.sorter = trials.build(first.config, "partition");
  for (const char* disturbed : {"uniform", "clumps"}) {
    bool is_first = false;
    trials.dictate = [&](auto&&, const std::string& keys) {
      return keys == disturbed && (is_first = !is_first) ? 900 : 20;
    };
    AlgorithmSearch search = untimed;
    ASSERT_TRUE(search.begin(first));
    EXPECT_THAT(search.times(), testing::Each(testing::DoubleNear(20, 0.01))) << disturbed;
  }
}

TEST(Tuner, ProposesTheLargestTileOfOtherInvocations) {
  const Rig rig;
  Trials trials(rig.gpu(), {}, 1024, SorterSource::cached_build());
  const AlgorithmSearch search(trials, "radix", test_config(R"({"extends": "nvidia/hopper",
      "radix": {"32": {"tiles": [{"invocations": 1024}]}}})"),
                               true);
  Random random(1);
  int most_rows = 0;
  for (int round = 0; round < 300; ++round) {
    const std::optional<Candidate> candidate = search.propose(random, 0);
    if (candidate && candidate->tier && (*candidate->tier)["invocations"].asInt() == 512)
      most_rows = std::max(most_rows, (*candidate->tier)["rows"].asInt());
  }
  EXPECT_EQ(most_rows, 23);  // With its other needs, that fills 48 KiB.
}

TEST(Tuner, GivesTheRankSortTheBandWhereItGainsMost) {
  const Rig rig;
  DictatedTrials trials(rig.gpu(), {}, 8192, SorterSource::cached_build());
  trials.dictate = [](auto&&...) { return 10; };
  RankSearch search(trials, test_config(R"({"extends": "generic/subgroup8",
      "rank": {"32": {"above": 4, "up_to": 5, "rows": 2}}})"));
  const auto band = [&](const std::vector<double>& rivals) {
    Json::Value config;
    search.choose([&](size_t size) { return rivals.at(size); });
    search.write(config);
    const Json::Value& entry = config["rank"]["32"];
    EXPECT_EQ(entry["rows"].asInt(), 2);
    return std::pair(entry["above"].asInt(), entry["up_to"].asInt());
  };
  EXPECT_EQ(band({11, 11, 11, 11}), std::pair(0, 8192));
  EXPECT_EQ(band({9, 11, 11, 9}), std::pair(1024, 4096));
  EXPECT_EQ(band({11, 11, 9, 11}), std::pair(0, 2048));
  EXPECT_EQ(band({11, 11, 9, 20}), std::pair(0, 8192));
  EXPECT_EQ(band({11, 5, 9, 20}), std::pair(4096, 8192));
  EXPECT_EQ(band({9, 9, 9, 9}), std::pair(0, 0));
}

TEST(Tuner, TunesTheRankSortAloneAndThenEnds) {
  use_lavapipe();
  const Shell shell;
  shell.write("tiny.json", kTiny);
  shell.ok(
      "hotsort tune --config=tiny.json --algorithm=rank --max-count=1024 --budget=3000 -o t.json");
  const Json::Value tuned = gen::config_from_text(shell.read("t.json")).root.json();
  EXPECT_TRUE(tuned["rank"]["32"].isMember("up_to"));
  const Json::Value start = test_config(kTiny).root.json();
  for (const char* section : {"auto", "bitonic", "radix", "partition"})
    EXPECT_EQ(config_text(tuned[section]), config_text(start[section])) << section;
}

TEST(Tuner, GivesARankSortThatIsWrongNoSizes) {
  const Rig rig;
  gen::FileSet templates = gen::shipped_templates();
  std::string& kernel = templates["sort/rank/rank_sort.comp"];
  kernel.insert(kernel.find("  count_others();"), "if (count <= 1024u)");
  gen::BuildOptions build = SorterSource::cached_build();
  build.templates = &templates;
  Trials trials(rig.gpu(), {}, 2048, build);
  Json::Value config;
  RankSearch search(trials, test_config("generic/subgroup8"));
  search.choose([](size_t) { return kUntimed; });
  search.write(config);
  EXPECT_EQ(config["rank"]["32"]["up_to"].asInt(), 0);
}

// Pairs of 32-bit words share their entries with 64-bit keys.
TEST(Tuner, LeavesOtherTypesAsTheyWere) {
  const gen::Config start =
      test_config(R"({"extends": "generic/subgroup8", "bitonic": {"64": {"blocks": [
      {"up_to": 5000, "rows": 2, "slabs": 2}, {"rows": 1, "slabs": 4}]}}})");
  const Rig rig;
  TuneOptions options{ElementType::parse("u64"), {}, 1024};
  options.build = SorterSource::cached_build();
  options.end = std::chrono::steady_clock::time_point::max();
  bool reported = false;
  options.report = [&](auto&&) { reported = true; };
  options.interrupted = [&] { return reported; };
  const gen::Config tuned = as_config(tune(rig.gpu(), start, options).config);

  const auto bundle = [](const gen::Config& config, const char* type) {
    return make_bundle({{config}, {type}, {"sort"}});
  };
  EXPECT_FALSE(bundle(tuned, "u64") == bundle(start, "u64"));
  EXPECT_TRUE(bundle(tuned, "u32+u32") == bundle(start, "u32+u32"));
}

TEST(Tuner, EndsThoughTheDriverNeverAnswers) {
  use_lavapipe();
  const Shell shell;
  shell.write("tiny.json", kTiny);
  shell.write("stuck.c",
              "#include <unistd.h>\nint vkGetQueryPoolResults() { for (;;) pause(); }\n");
  const Outcome outcome = shell.run(
      "cc -shared -fPIC stuck.c -o stuck.so && LD_PRELOAD=./stuck.so hotsort tune "
      "--config=tiny.json --algorithm=bitonic --max-count=1024 --budget=6 -o tuned.json");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("after 0 candidates"));
  shell.ok("hotsort-gen tuned.json --emit=glsl -o kernels.glsl");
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
      "hotsort check --config=tuned.json --ops=sort --types=u32 --algorithm=bitonic --cases=5 "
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
