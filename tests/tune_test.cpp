// The tuner on a real device, and the plot. Nothing here depends on which candidate is faster.
#include <gmock/gmock.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/plot.h"
#include "tools/tune/algorithm_search.h"
#include "tools/tune/mutation.h"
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
    mutate(random, rule_at("radix"), config["radix"],
           rule_at("radix").json()["properties"].getMemberNames());
    ASSERT_EQ(error_of([&] { as_config(config); }), "no error");
  }
  EXPECT_THAT(config_text(config["radix"]),
              AllOf(HasSubstr("\"rows\""), Not(HasSubstr("up_to")), Not(HasSubstr("\"test\""))));
  for (int round = 0; round < 100; ++round) {
    Json::Value tile;
    tile["rows"] = 32;
    mutate(random, rule_at("radix.32.one_tile").item(), tile, {"invocations", "rows"});
    EXPECT_LE(tile["rows"].asInt(), 32);
  }
}

TEST(ConfigText, PutsTheDeviceFirstAndATierOnALine) {
  const std::string text = R"({
  "format": 1,
  "name": "a \"name\"",
  "device": {"lanes": 32},
  "auto": {
    "32": [
      {"up_to": 1024, "algorithm": "bitonic"},
      {"algorithm": "radix"}
    ]
  },
  "partition": {"prefix": {}, "64": [{"finish": {"rows": 3}}], "128": [{}]}
}
)";
  EXPECT_EQ(config_text(gen::parse_json({"text", text})), text);
  const Json::Value hopper = gen::load_config("nvidia/hopper").root.json();
  EXPECT_EQ(gen::parse_json({"text", config_text(hopper)}), hopper);
}

// So a new algorithm is tuned with no edit there.
TEST(Tuner, NamesNoAlgorithm) {
  std::vector<std::filesystem::path> files = {SOURCE_FOLDER "/tools/cli/tune.cpp"};
  for (const auto& entry : std::filesystem::directory_iterator(SOURCE_FOLDER "/tools/tune"))
    files.push_back(entry.path());
  for (const std::filesystem::path& file : files) {
    const std::string text = llvm::StringRef(read_file(file.string(), 1 << 20)).lower();
    for (const Algorithm* algorithm : gen::sort_algorithms()) {
      for (const char* word : {algorithm->name, algorithm->family, algorithm->section})
        EXPECT_TRUE(word == nullptr || text.find(word) == std::string::npos)
            << file << ": " << word;
    }
  }
}

Candidate with_rows(const Trials& trials, const AlgorithmSearch& search, int rows) {
  Candidate candidate = search.unchanged();
  Json::Value& block = candidate.config["bitonic"]["32"]["blocks"][0];
  block["rows"] = rows;
  candidate.tier = block;
  candidate.sorter = trials.build(candidate.config, &gen::kBitonicSort, false);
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
  AlgorithmSearch search(trials, gen::kBitonicSort, Loans(test_config(kTiny)).stated(), true);

  // Nothing has been timed, so any time is the best.
  EXPECT_FALSE(search.judge(with_rows(trials, search, 1)));
  EXPECT_EQ(best_rows(search), 2);
  EXPECT_TRUE(search.judge(with_rows(trials, search, 4)));
  EXPECT_EQ(best_rows(search), 4);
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
  const Json::Value stated = Loans(start).stated();
  for (const auto& [algorithm, list] : {std::pair{&gen::kBitonicSort, "bitonic.32.blocks"},
                                        {&gen::kRadixSort, "radix.32.tiles"},
                                        {&gen::kSampleSort, "partition.32"}}) {
    const Json::Value whole = AlgorithmSearch(trials, *algorithm, stated, true).unchanged().config;
    Json::Value alone = whole;
    Json::Value& tiers = place(alone, list);
    ASSERT_EQ(tiers.size(), 2) << list;
    tiers.resize(1);
    tiers[0].removeMember("up_to");
    const SharedSorter by_itself = trials.build(alone, algorithm, false);
    const SharedSorter in_list = trials.build(whole, algorithm, false);
    ASSERT_TRUE(by_itself && in_list) << list;
    EXPECT_EQ(trials.fingerprint(*by_itself, 0), trials.fingerprint(*in_list, 0)) << list;
  }
}

TEST(Tuner, RunsASharedKnobInOtherWidths) {
  const Rig rig;
  gen::FileSet templates = gen::shipped_templates();
  std::string& kernel = templates["sort/bitonic/block_sort_stable.comp"];
  kernel.insert(kernel.find("  sort_stably("), "if (VALUE_WORDS == 0)");
  const Trials trials(rig.gpu(), {}, 1024, {1, "", &templates});
  const Json::Value config = Loans(test_config(kTiny)).stated();
  EXPECT_FALSE(trials.suits_all_widths(config, config, gen::kBitonicSort));

  const Trials sound(rig.gpu(), {}, 1024, SorterSource::cached_build());
  EXPECT_TRUE(sound.suits_all_widths(config, config, gen::kBitonicSort));
  Json::Value illegal = config;
  illegal["segmented"]["list_invocations"] = 1024;
  EXPECT_FALSE(sound.suits_all_widths(config, illegal, gen::kBitonicSort));
}

// Tunes no further than the bands.
Json::Value first_config(const Rig& rig, const char* type, const gen::BuildOptions& build,
                         uint64_t max_count, const gen::Config& start,
                         const std::vector<std::string>& algorithms) {
  bool reported = false;
  return tune(std::make_unique<Trials>(rig.gpu(), ElementType::parse(type), max_count, build),
              start,
              {.algorithms = algorithms,
               .end = std::chrono::steady_clock::time_point::max(),
               .interrupted = [&] { return reported; },
               .report = [&](auto&&) { reported = true; }})
      .config;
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
  AlgorithmSearch search(trials, gen::kRankSort, Loans(test_config(kTiny)).stated(), true);
  EXPECT_FALSE(search.time_all(search.build()));
  EXPECT_EQ(search.time(0), kUntimed);
  const Json::Value config = first_config(rig, "u32", build, 2048, test_config(kTiny), {"rank"});
  EXPECT_EQ(config["rank"]["32"].get("up_to", 1).asInt(), 0);
}

// Pairs of 32-bit words share their entries with 64-bit keys.
TEST(Tuner, LeavesOtherTypesAsTheyWere) {
  const gen::Config start =
      test_config(R"({"extends": "generic/subgroup8", "bitonic": {"64": {"blocks": [
      {"up_to": 5000, "rows": 2, "slabs": 2}, {"rows": 1, "slabs": 4}]}}})");
  const Rig rig;
  const gen::Config tuned =
      as_config(first_config(rig, "u64", SorterSource::cached_build(), 1024, start, {}));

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
