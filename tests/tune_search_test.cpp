// The tuner's decisions, on times that a test dictates. Configs are planned, and nothing is
// compiled.
#include <gmock/gmock.h>

#include "gen/support/error.h"
#include "tests/support/cost_model.h"
#include "tests/support/lavapipe.h"
#include "tools/tune/algorithm_search.h"
#include "tools/tune/tuner.h"

namespace hotsort::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

constexpr const char* kTiny = R"({"extends": "generic/subgroup8",
    "bitonic": {"32": {"blocks": [{"rows": 2, "slabs": 2}]}}})";

struct Sort {
  std::string algorithm;  // Or "auto".
  const Json::Value& config;
  Json::Value tier;
  size_t size;
  double count;
  std::string keys;
};

class DictatedTrials : public Trials {
 public:
  DictatedTrials(const Rig& rig, const char* type, uint64_t max_count)
      : Trials(rig.gpu(), ElementType::parse(type), max_count, {}) {}

  // The prefix sort gains on 64-bit keys, and with ties by value.
  std::function<double(const Sort&)> dictate = [this](const Sort& sort) {
    const bool skips = sort.algorithm == "prefix" && (width() == "64" || sort.keys == kByValue);
    return model_us(sort.algorithm, sort.tier, sort.count) * (skips ? 0.7 : 1);
  };
  bool other_widths_work = true;

  SharedSorter build(const Json::Value& config, const Algorithm* alone,
                     bool /*in_background*/) const override {
    const auto sorter = std::make_shared<Planned>();
    sorter->spec.max_count = max_count(plan(config, alone).front(), alone);
    sorter->algorithm = alone ? alone->name : "auto";
    sorter->config = config;
    return sorter;
  }
  uint64_t fingerprint(const ReadySorter& sorter, size_t size) const override {
    const Sort sort = sort_of(sorter, size, "");
    const bool is_radix = sort.algorithm == "prefix" && width() != "64";
    return std::hash<std::string>()(concat(is_radix ? "radix" : sort.algorithm, size,
                                           config_text(sort.tier),
                                           sort.config["radix"]["ranking"].asString()));
  }
  bool on_cpu() const override { return false; }
  bool crawls(const ReadySorter& /*sorter*/, size_t /*size*/, double /*best_us*/) override {
    return false;
  }
  bool sorts_correctly(const ReadySorter& /*sorter*/, size_t /*size*/) override { return true; }
  bool suits_all_widths(const Json::Value& /*before*/, const Json::Value& /*after*/,
                        const Algorithm& /*changed*/) const override {
    return other_widths_work;
  }

 private:
  struct Planned : ReadySorter {
    std::string algorithm;
    Json::Value config;
  };

  Sort sort_of(const ReadySorter& sorter, size_t size, const std::string& keys) const {
    const auto& planned = static_cast<const Planned&>(sorter);
    const auto count = static_cast<double>(sizes()[size]);
    return {planned.algorithm,
            planned.config,
            tier_of(planned.config, planned.algorithm, width(), count),
            size,
            count,
            keys};
  }
  double time_us(const ReadySorter& sorter, size_t size, const std::string& keys) override {
    return dictate(sort_of(sorter, size, keys));
  }
};

Json::Value json_of(const std::string& config) {
  Json::Value json = test_config(config).root.json();
  json.removeMember("extends");
  return json;
}

Json::Value tuned(std::unique_ptr<Trials> trials, const gen::Config& start, size_t candidates,
                  const std::vector<std::string>& algorithms = {}) {
  size_t tried = 0;
  return tune(std::move(trials), start,
              {.algorithms = algorithms,
               .end = std::chrono::steady_clock::time_point::max(),
               .interrupted = [&] { return tried > candidates; },
               .report = [&](const TuneResult& so_far) { tried = so_far.tried + 1; }})
      .config;
}

std::vector<double> times_of(const AlgorithmSearch& search) {
  std::vector<double> times(search.timings().size());
  for (size_t size = 0; size < times.size(); ++size) times[size] = search.time(size);
  return times;
}

std::vector<std::string> bands_of(const Json::Value& config, const char* width) {
  std::vector<std::string> names;
  for (const Json::Value& band : config["auto"][width])
    names.push_back(band["algorithm"].asString());
  return names;
}

TEST(TunerSearch, IsNotMisledByOneTiming) {
  const Rig rig;
  DictatedTrials trials(rig, "u32", 1024);
  AlgorithmSearch search(trials, gen::kBitonicSort, json_of(kTiny), true);
  // The start is first timed on a GPU with low clocks.
  trials.dictate = [](auto&&) { return 50; };
  ASSERT_TRUE(search.time_all(search.build()));

  const auto judge = [&](int rows, double time) {
    trials.dictate = [&](const Sort& sort) { return sort.tier["rows"].asInt() == 2 ? 10 : time; };
    Candidate candidate = search.unchanged();
    Json::Value& block = candidate.config["bitonic"]["32"]["blocks"][0];
    block["rows"] = rows;
    candidate.tier = block;
    candidate.sorter = trials.build(candidate.config, &gen::kBitonicSort, false);
    EXPECT_TRUE(search.judge(candidate));
    return search.unchanged().config["bitonic"]["32"]["blocks"][0]["rows"].asInt();
  };
  EXPECT_EQ(judge(1, 12), 2);
  EXPECT_EQ(judge(4, 8), 4);
}

TEST(TunerSearch, KeepsACommonKnobOnlyIfItGainsMoreThanNoiseAndSuitsAllWidths) {
  const Rig rig;
  DictatedTrials trials(rig, "u32", 4096);
  AlgorithmSearch start(trials, gen::kRadixSort, json_of(kTiny), true);
  trials.dictate = [](auto&&) { return 100; };
  ASSERT_TRUE(start.time_all(start.build()));

  // It takes `later` once it has been tried at `size`, and then at every size.
  const auto ranking_after = [&](size_t size, double first, double later) {
    AlgorithmSearch search = start;
    Candidate candidate = search.unchanged(size);
    candidate.config["radix"]["ranking"] = "checked_atomics";
    candidate.sorter = trials.build(candidate.config, &gen::kRadixSort, false);
    size_t timings = 0;
    trials.dictate = [&](const Sort& sort) {
      if (!sort.config["radix"].isMember("ranking")) return 100.0;
      timings += sort.keys == "uniform" ? 1 : 0;
      return timings <= 1 + trials.sizes().size() ? first : later;
    };
    EXPECT_TRUE(search.judge(candidate));
    return search.unchanged().config["radix"].get("ranking", "ballots").asString();
  };
  EXPECT_EQ(ranking_after(0, 98.9, 98.9), "ballots");
  EXPECT_EQ(ranking_after(1, 90, 100), "ballots");
  EXPECT_EQ(ranking_after(2, 98.2, 98.2), "checked_atomics");
  trials.other_widths_work = false;
  EXPECT_EQ(ranking_after(2, 50, 50), "ballots");
}

TEST(TunerSearch, EndsAnAlgorithmWhereHardKeysCostTooMuch) {
  const Rig rig;
  const auto config_if = [&](const std::string& fast, double worst) {
    auto trials = std::make_unique<DictatedTrials>(rig, "u32", 1 << 16);
    trials->dictate = [&](const Sort& sort) {
      if (sort.algorithm != fast) return 30.0;
      return sort.keys == "clumps" && sort.count > 20000 ? worst : 20;
    };
    return tuned(std::move(trials), test_config(kBareGpu), 0);
  };
  const auto end_of = [](const Json::Value& list) { return list[0]["up_to"].asInt(); };
  const Json::Value steady = config_if("sample", 38), unsteady = config_if("sample", 45);
  EXPECT_THAT(bands_of(steady, "32"), ElementsAre("partition"));
  EXPECT_EQ(end_of(steady["partition"]["32"]), 69632);
  EXPECT_EQ(end_of(unsteady["auto"]["32"]), 17408);
  EXPECT_EQ(end_of(unsteady["partition"]["32"]), 17408);
  EXPECT_EQ(config_if("rank", 38)["rank"]["32"]["up_to"].asInt(), 34816);
  EXPECT_EQ(config_if("rank", 45)["rank"]["32"]["up_to"].asInt(), 17408);
}

TEST(TunerSearch, KeepsTheStartsTiersThroughOneDisturbedTiming) {
  const Rig rig;
  DictatedTrials trials(rig, "u32", 1 << 13);
  for (const char* disturbed : {"uniform", "clumps"}) {
    bool is_first = false;
    trials.dictate = [&](const Sort& sort) {
      return sort.keys == disturbed && (is_first = !is_first) ? 900 : 20;
    };
    AlgorithmSearch search(trials, gen::kSampleSort, json_of(kTiny), true);
    search.set_yardstick(std::vector(trials.sizes().size(), Timing{30, 30}));
    ASSERT_TRUE(search.time_all(search.build()));
    EXPECT_THAT(times_of(search), Each(DoubleNear(20, 0.01))) << disturbed;
  }
}

TEST(TunerSearch, ProposesTheLargestTileOfOtherInvocations) {
  const Rig rig;
  DictatedTrials trials(rig, "u32", 1024);
  Json::Value start = json_of(kBareGpu);
  start["radix"]["32"]["tiles"][0]["invocations"] = 1024;
  const AlgorithmSearch search(trials, gen::kRadixSort, start, true);
  Random random(1);
  int most_rows = 0;
  for (int round = 0; round < 300; ++round) {
    const std::optional<Candidate> candidate = search.propose(random, 0);
    if (candidate && candidate->tier && (*candidate->tier)["invocations"].asInt() == 512)
      most_rows = std::max(most_rows, (*candidate->tier)["rows"].asInt());
  }
  EXPECT_EQ(most_rows, 23);  // With its other needs, that fills 48 KiB.
}

TEST(TunerSearch, TurnsTheKnobsOfASectionWithNoTiers) {
  const Rig rig;
  DictatedTrials trials(rig, "u32", 1024);
  const AlgorithmSearch search(trials, gen::kRankSort, json_of(kBareGpu), true);
  Random random(1);
  std::set<std::string> turned;
  for (int round = 0; round < 20; ++round) {
    const Candidate candidate = search.propose(random, 0).value_or(search.unchanged());
    for (const std::string& key : candidate.config["rank"]["32"].getMemberNames())
      turned.insert(key);
  }
  EXPECT_THAT(turned, ElementsAre("invocations", "rows"));
}

TEST(TunerSearch, GivesTheRankSortTheBandWhereItGainsMost) {
  const Rig rig;
  const gen::Config start = test_config(R"({"extends": "generic/subgroup8",
      "rank": {"32": {"above": 4, "up_to": 5, "rows": 2}}})");
  const auto band = [&](const std::vector<double>& rivals) {
    auto trials = std::make_unique<DictatedTrials>(rig, "u32", 8192);
    trials->dictate = [&](const Sort& sort) {
      return sort.algorithm == "auto" ? rivals.at(sort.size) : 10;
    };
    const Json::Value entry = tuned(std::move(trials), start, SIZE_MAX, {"rank"})["rank"]["32"];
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

TEST(TunerSearch, AddsASectionOnlyWhereItsAlgorithmWinsAndSuitsAllWidths) {
  const Rig rig;
  const auto takes_prefix = [&](const char* type, bool other_widths_work) {
    auto trials = std::make_unique<DictatedTrials>(rig, type, 1 << 20);
    trials->other_widths_work = other_widths_work;
    const std::string width = trials->width();
    const Json::Value config = tuned(std::move(trials), test_config(kBareGpu), 30);
    const bool is_last_band = bands_of(config, width.c_str()).back() == "prefix";
    EXPECT_EQ(config["partition"].isMember("prefix"), is_last_band) << type;
    return is_last_band;
  };
  EXPECT_FALSE(takes_prefix("u32", true));
  EXPECT_TRUE(takes_prefix("u32+u32", true));
  EXPECT_TRUE(takes_prefix("u64", true));
  EXPECT_FALSE(takes_prefix("u64", false));
}

// Every kernel of one operation, with its macros; but not the flat sort of a single segment.
std::vector<std::string> kernels_of(const gen::Config& config, const char* type,
                                    const char* operation) {
  std::vector<std::string> kernels;
  for (const gen::Target& target : gen::plan_targets({{config}, {type}, {operation}})) {
    for (const gen::PlanBuilder& plan : target.plans) {
      for (const gen::KernelSource& kernel : plan.kernels()) {
        if (plan.name() != "segmented" || !kernel.path.starts_with("sort/"))
          kernels.push_back(plan.name() + kernel.path + kernel.macros.text());
      }
    }
  }
  return kernels;
}

TEST(TunerSearch, ChangesNoOtherOperationOrWidth) {
  const Rig rig;
  for (const char* config : {kBareGpu, R"({"extends": "nvidia/pascal"})"}) {
    const gen::Config start = test_config(config);
    auto trials = std::make_unique<DictatedTrials>(rig, "u64", 1 << 20);
    // Any other tier is better than the start's, and no shared knob is.
    trials->dictate = [&](const Sort& sort) {
      return sort.tier == tier_of(start.root.json(), sort.algorithm, "64", sort.count) ||
                     sort.tier.empty()
                 ? 20
                 : 10;
    };
    trials->other_widths_work = false;
    Json::Value json = tuned(std::move(trials), start, 40);
    const gen::Config after = as_config(json);
    ASSERT_NE(config_text(json["radix"]["64"]["tiles"]),
              config_text(start.root["radix"]["64"]["tiles"].json()));
    for (const char* type : kWidths) {
      EXPECT_EQ(kernels_of(after, type, "sort") == kernels_of(start, type, "sort"),
                type != std::string("u64"))
          << type;
      for (const char* operation : {"segmented", "runs", "top-k", "jobs"})
        EXPECT_TRUE(kernels_of(after, type, operation) == kernels_of(start, type, operation))
            << type << " " << operation;
    }
  }
}

TEST(TunerSearch, StatesOnlyTheLoansWhoseLendersChange) {
  const gen::Config start = test_config(kBareGpu);
  const Loans loans(start);
  Json::Value config = loans.stated();
  EXPECT_EQ(config_text(loans.without_needless(config)), config_text(start.root.json()));

  config["radix"]["ranking"] = "ballots";
  config = loans.without_needless(config);
  EXPECT_EQ(config_text(config["segmented"]), "{\n  \"ranking\": \"checked_atomics\"\n}\n");
  EXPECT_TRUE(kernels_of(as_config(config), "u32", "segmented") ==
              kernels_of(start, "u32", "segmented"));
  config.removeMember("segmented");
  EXPECT_FALSE(kernels_of(as_config(config), "u32", "segmented") ==
               kernels_of(start, "u32", "segmented"));
}

// The order in which builds end varies, so the margin is wide.
TEST(TunerSearch, ComesCloseToTheOptimum) {
  const Rig rig;
  const auto behind_after = [&](size_t candidates) {
    auto trials = std::make_unique<DictatedTrials>(rig, "u32", 1 << 20);
    const std::vector<uint64_t> sizes = trials->sizes();
    return behind_optimum(tuned(std::move(trials), test_config(kBareGpu), candidates), sizes);
  };
  const double first = behind_after(0);
  EXPECT_GT(first, 1.1);
  EXPECT_LT(behind_after(300), 1 + (first - 1) / 2);
}

}  // namespace
}  // namespace hotsort::test
