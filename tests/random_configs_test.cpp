// Any config that the schema allows is refused with a reason, or gives right results. For other
// configs than the usual ones, give --gtest_random_seed.
#include <gmock/gmock.h>
#include <json/writer.h>

#include "gen/config/schema.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tools/harness/random.h"

namespace hotsort::test {
namespace {

using format::Operation;

// Draws every setting from the schema. Shapes are always stated, and small, to compile quickly.
class Drawer {
 public:
  explicit Drawer(uint64_t seed) : random_(seed) {}

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[random_.below(choices.size())];
  }

  Json::Value config(const std::vector<std::string>& sections, const std::string& type) {
    const gen::ElementWidth element = gen::parse_element_type(type);
    widths_ = {concat(element.key_words() * 32), concat(element.key_words() * 32 + 32),
               concat(element.words() * 32)};
    const gen::SchemaRule rule;
    Json::Value config;
    config["format"] = 1;
    config["name"] = "random";
    Json::Value& device = config["device"] = value("device", rule["device"]);
    device["lanes"] = lanes_ = one_of({4U, 4U, 8U, 8U, 16U, 32U, 64U});
    device["shared_bytes"] = one_of({16384, 20000, 65536});  // The strict device has no more.
    device.removeMember("loop_iterations");
    device.removeMember("api");
    for (const std::string& section : sections) config[section] = value(section, rule[section]);
    return config;
  }

 private:
  static bool is_workgroup(const std::string& key) {
    return key.ends_with("invocations") && key != "max_invocations";
  }
  static bool is_shape(const std::string& key) {
    return is_workgroup(key) || key == "rows" || key == "slabs";
  }

  Json::Value value(const std::string& key, const gen::SchemaRule& rule) {
    const Json::Value& json = rule.json();
    if (json.isMember("enum")) {
      return json["enum"][random_.below(is_shape(key) ? 2 : json["enum"].size())];
    }
    if (json["type"] == "boolean") return random_.one_in(2);
    if (json["type"] == "integer") {
      return number(key, json["minimum"].asUInt(), json["maximum"].asUInt());
    }
    Json::Value drawn;
    if (json["type"] == "array") {
      for (int left = one_of({1, 1, 2}); left > 0; --left) drawn.append(value(key, rule.item()));
      return drawn;
    }
    drawn = Json::objectValue;
    // Few of the shapes that the schema allows these would be taken.
    if (key == "row_blocks") {
      drawn["rows"] = one_of({3, 5, 6});
      drawn["slabs"] = one_of({1, 2});
      return drawn;
    }
    for (const std::string& member : json["properties"].getMemberNames()) {
      if (is_stated(member, rule[member].json())) drawn[member] = value(member, rule[member]);
    }
    return drawn;
  }

  bool is_stated(const std::string& key, const Json::Value& rule) {
    if (std::isdigit(key[0]) != 0) return std::ranges::count(widths_, key) > 0;
    if (rule["type"] == "object" || rule["type"] == "array") {
      return key == "test" || key == "clean" || key == "merge" ? random_.one_in(2) : true;
    }
    return is_shape(key) || key == "algorithm" || random_.one_in(2);
  }

  uint32_t number(const std::string& key, uint32_t least, uint32_t most) {
    if (is_workgroup(key)) {
      return std::max(lanes_, one_of({4U, 32U})) * one_of({1, 1, 2, 3});
    }
    if (is_shape(key) || key == "shared_rows") return one_of({1, 2, 2, 3, 4, 4, 5, 8});
    // With two, the smallest pieces would need too many merges for the longest case.
    if (key == "ways") return one_of({4, 4, 6, 8, 32});
    if (key == "digit_bits") most = std::min(most, 10U);
    const uint32_t power = 1U << random_.below(13);
    return std::clamp(one_of({least, most, power, least + random_.below(power)}), least, most);
  }

  Random random_;
  uint32_t lanes_ = 4;
  std::vector<std::string> widths_;  // The keys of a section that the type may read.
};

struct Subject {
  std::string name;
  int configs;  // To check.
  Operation operation;
  std::vector<std::string> sections;
  std::string algorithm = "auto";
};

void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.name; }

class RandomConfigs : public testing::TestWithParam<Subject> {
 protected:
  // False if the generator refuses the config.
  bool check(const std::string& text, const std::string& type) {
    const Subject& subject = GetParam();
    SCOPED_TRACE(concat(type, " with ", text));
    try {
      gen::Order order{{test_config(text)}, {type}, {format::name_of(subject.operation)}};
      if (subject.algorithm != "auto") order.algorithms = {subject.algorithm};
      gen::plan_targets(order);

      const Rig rig(text, Rig::kStrictDevice);
      rig.check(subject.operation == Operation::kSort ? rig.sorter(type, subject.algorithm)
                                                      : rig.sorter(type, subject.operation),
                1500, 4);
    } catch (const Error& error) {
      refusal_ = error.what();
      EXPECT_THAT(refusal_, testing::StartsWith("<text>:")) << "No refusal of the config.";
      return HasFailure();
    }
    return true;
  }

  std::string refusal_;  // The last.
};

TEST_P(RandomConfigs, AreRefusedOrRight) {
  constexpr int kMostDraws = 1000;
  uint64_t seed = GTEST_FLAG_GET(random_seed);
  for (const char letter : GetParam().name) seed = scramble(seed + letter);
  Drawer drawer(seed);
  const bool has_values =
      GetParam().operation != Operation::kTopK && GetParam().operation != Operation::kRunTable;
  int checked = 0;
  for (int draws = 0; checked < GetParam().configs && draws < kMostDraws; ++draws) {
    std::string type = drawer.one_of({"f32", "u64"});
    if (has_values) type += drawer.one_of({"", "+u32", "+u64"});
    checked += check(Json::FastWriter().write(drawer.config(GetParam().sections, type)), type);
  }
  EXPECT_EQ(checked, GetParam().configs) << refusal_;
}

INSTANTIATE_TEST_SUITE_P(
    Operations, RandomConfigs,
    testing::Values(Subject{"Bitonic", 2, Operation::kSort, {"bitonic"}, "bitonic"},
                    Subject{"Radix", 2, Operation::kSort, {"radix"}, "radix"},
                    Subject{"Partition", 1, Operation::kSort, {"partition", "radix"}, "partition"},
                    Subject{"Auto", 1, Operation::kSort, {"auto", "rank", "bitonic", "partition"}},
                    Subject{"Segmented", 2, Operation::kSegmentedSort, {"segmented"}},
                    Subject{"Runs", 4, Operation::kRunTable, {"runs"}},
                    Subject{"Scan", 3, Operation::kScan, {"scan"}},
                    Subject{"Select", 3, Operation::kSelect, {"select"}},
                    Subject{"Unique", 2, Operation::kUnique, {"unique"}},
                    Subject{"Gather", 2, Operation::kGather, {"gather"}},
                    Subject{"TopK", 1, Operation::kTopK, {"top_k"}},
                    Subject{"Jobs", 1, Operation::kJobs, {"segmented"}}),
    [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace hotsort::test
