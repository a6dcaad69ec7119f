// Configs as people save them, configs that extend others, and configs that are wrong.
#include <gmock/gmock.h>

#include <regex>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kClean = R"({
  "format": 1,
  "name": "acme/one",
  "match": {"vendor_id": 4660, "device_ids": [[16, 255]]},
  "device": {"lanes": 8},
  "bitonic": {"32": {"blocks": [{"rows": 2, "slabs": 2}], "stable_blocks": [{"rows": 1, "slabs": 1}]}}
}
)";
const std::string kBom = "\xEF\xBB\xBF";

std::string replaced(const std::string& text, const std::string& pattern, const std::string& by) {
  std::string changed = std::regex_replace(text, std::regex(pattern), by);
  EXPECT_NE(changed, text) << pattern;
  return changed;
}

std::string utf16(const std::string& ascii) {
  std::string wide;
  for (const char letter : ascii) wide += {letter, '\0'};
  return wide;
}

std::string refusal_of(const std::string& text) {
  return error_of(
      [&] { gen::plan_targets({{gen::load_config(gen::ConfigText{"c.json", text})}}); });
}

TEST(ConfigText, AsPeopleSaveItGivesTheSameBundle) {
  const auto bundle_of = [](const std::string& text) {
    return make_bundle({{gen::config_from_text(text)}, {"u32"}, {"sort"}, {"bitonic"}});
  };
  const std::string clean = bundle_of(kClean);
  for (const std::string& text :
       {kBom + kClean, replaced(kClean, "\n", "\r\n"), replaced(kClean, "\n", "\r"),
        replaced(kClean, "\n", " // d\xC3\xA9j\xC3\xA0 vu\n"), "/* mine */" + kClean,
        replaced(kClean, "([0-9])([\\]}])", "$1,$2"), replaced(kClean, "4660", "\"0x1234\""),
        replaced(kClean, "255", "\"0XfF\""), replaced(kClean, ": 8", ": 8.0"),
        replaced(kClean, "([0-9])([\\]}])", "$1, // 7, \"\n$2"),
        replaced(kClean, "([\\]:,])", "/* // */$1"),
        replaced(kClean, "\"format", "\"description\": \"\\\"//\\\\\", /*\n*/ \"format"),
        replaced(kClean, "\\s", ""), replaced(kClean, "  ", "\t")}) {
    EXPECT_TRUE(bundle_of(text) == clean) << text;
  }
  EXPECT_FALSE(bundle_of(replaced(kClean, "4660", "4661")) == clean);
}

TEST(ConfigText, ThatIsWrongGetsItsLineAndItsCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"lanes", "lane", R"(c.json:5: device.lane: unknown key; the nearest is "lanes".)"},
      {"device\"", "Devices\"", R"(c.json:5: Devices: unknown key; the nearest is "device".)"},
      {"\"rows\": 2", "\"row\": 2", R"(c.json:6: bitonic.32.blocks[0].row: unknown key)"},
      {": 8", ": 8, \"lanes\": 8", "c.json:5: Duplicate key: 'lanes'."},
      {": 8", ": \"8\"", R"(c.json:5: device.lanes: must be one of 4, 8, 16, 32, 64, not "8".)"},
      {": 8", ": null", "c.json:5: device.lanes: must be one of 4, 8, 16, 32, 64, not null."},
      {": 8", ": 8, \"int64\": 1", "c.json:5: device.int64: must be true or false, not 1."},
      {"\"rows\": 2", "\"rows\": 2.5", "must be a whole number from 1 to 64, not 2.5."},
      {"\"rows\": 2", "\"rows\": -2", "must be a whole number from 1 to 64, not -2."},
      {"\"rows\": 2", "\"rows\": 1e30", "must be a whole number from 1 to 64, not 1e+30."},
      {"4660", "\"1234\"", R"(or hex in a string such as "0x10DE", not "1234".)"},
      {"4660", "0x1234", "c.json:4: JSON has no hex numbers; put 0x1234 in quotes."},
      {"4660", "4294967296", "c.json:4: match.vendor_id: must be a whole number from 0 to"},
      {"16, 255", "255, 16", "c.json:4: match.device_ids[0]: the first id must not be above"},
      {"\"vendor_id\": 4660, ", "", "c.json:4: match.vendor_id: missing"},
      {"\"lanes\": 8", "", "c.json:5: device.lanes: missing"},
      {"\"name\": \"acme/one\",", "", "c.json:1: name: missing"},
      {"acme/one", std::string(64, 'a'), "c.json:3: name: must be 1 to 63 letters"},
      {"\"format\": 1", "\"format\": 2, \"colour\": 1", "c.json:2: format: must be 1, not 2."},
      {"one\",", "one\"", "c.json:4: Missing ',' or '}'"},
      {"\n\\}", "\n}}", "c.json:7: Extra non-whitespace"},
      {"\"slabs\": 2", "\"slabs\": 17",
       "c.json:6: bitonic.32.blocks[0].slabs: must be from 1 to 16, not 17, since "
       "device.max_invocations is 128."},
      {"\"rows\": 2, \"slabs\": 2", "\"rows\": 64, \"slabs\": 16, \"shared_rows\": 64",
       "c.json:6: bitonic.32.blocks[0].shared_rows: must be from 2 to 32"},
      {"acme", "acm\xE9", "c.json:3: the text is not UTF-8"},
  };
  for (const auto& [pattern, by, cause] : cases) {
    const std::string text = replaced(kClean, pattern, by);
    EXPECT_THAT(refusal_of(text), HasSubstr(cause));
    EXPECT_EQ(refusal_of(kBom + replaced(text, "\n", "\r\n")), refusal_of(text));
  }
  EXPECT_THAT(refusal_of(utf16(kClean)), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal_of("\xFF\xFE" + utf16(kClean)), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal_of("[]"), HasSubstr("the config: must be an object, not a list"));
  EXPECT_EQ(refusal_of(" \n"), "c.json: the file is empty.");
  EXPECT_THAT(refusal_of(std::string(100'000, '[')), HasSubstr("nested deeper than 32"));
}

TEST(ConfigText, MayBeNested32Deep) {
  const auto parse = [](size_t depth) {
    return error_of(
        [&] { gen::parse_json({"c.json", std::string(depth, '[') + std::string(depth, ']')}); });
  };
  EXPECT_EQ(parse(32), "no error");
  EXPECT_THAT(parse(33), HasSubstr("nested deeper than 32"));
}

TEST(ConfigText, WithAnyByteChangedOrCutIsReadOrRefusedByName) {
  size_t refused = 0;
  for (size_t at = 0; at < kClean.size(); ++at) {
    std::vector<std::string> texts = {kClean.substr(0, at)};
    for (const char letter : std::string("\"{[]}:,-09\\\0\xFF", 13)) {
      texts.push_back(std::string(kClean).replace(at, 1, 1, letter));
    }
    for (const std::string& text : texts) {
      const std::string error =
          error_of([&] { gen::load_config(gen::ConfigText{"c.json", text}); });
      if (error == "no error") continue;
      EXPECT_THAT(error, StartsWith("c.json:")) << text;
      ++refused;
    }
  }
  EXPECT_GT(refused, 10 * kClean.size());
}

TEST(ConfigFile, PastOneMebibyteIsRefusedAndNothingIsWritten) {
  const Shell shell;
  shell.write("full.json", kClean + std::string((1 << 20) - kClean.size(), ' '));
  shell.write("over.json", shell.read("full.json") + " ");
  EXPECT_EQ(gen::load_config(shell.path("full.json")).name, "acme/one");
  EXPECT_THAT(shell.refused("hotsort-gen over.json -o out.hsb"),
              AllOf(HasSubstr("over.json"), HasSubstr("limit of 1 MiB")));
  EXPECT_THAT(shell.refused("hotsort-gen nvidia/hoper -o out.hsb"),
              AllOf(HasSubstr("neither a file nor a shipped config"), HasSubstr("nvidia/hopper")));
}

TEST(Extends, MergesObjectsAndReplacesLists) {
  const Shell shell;
  shell.write("bases/base.json", R"({"extends": "amd/gcn", "name": "base",
      "device": {"multiprocessors": 7}, "match": {"device_ids": [[1], [2, 3]]}})");
  shell.write("mine/top.json", R"({"extends": "../bases/base.json", "name": "top",
      "device": {"int64": false}, "match": {"device_ids": [["0x9"]]}})");
  const gen::Config config = gen::load_config(shell.path("mine/top.json"));
  EXPECT_EQ(config.name, "top");
  EXPECT_EQ(config.vendor_id, 0x1002);
  EXPECT_THAT(config.device_ids, ElementsAre(9, 9));
  EXPECT_EQ(config.device.lanes, 64);
  EXPECT_EQ(config.device.multiprocessors, 7);
  EXPECT_FALSE(config.device.int64);
  EXPECT_THAT(config.files,
              ElementsAre(shell.path("mine/top.json"), shell.path("bases/base.json")));
}

TEST(Extends, BlamesTheFileThatHoldsTheFault) {
  const Shell shell;
  const auto refusal = [&](const std::string& base) {
    shell.write("base.json", base);
    return shell.refused("hotsort-gen top.json -o out.hsb");
  };
  shell.write("top.json", kBom + "{\n\"extends\": \"base.json\"}");
  EXPECT_THAT(refusal(replaced(kClean, "lanes", "lane")), HasSubstr("base.json:5: device.lane:"));
  EXPECT_THAT(refusal(replaced(kClean, "\"slabs\": 2", "\"slabs\": 17")),
              HasSubstr("base.json:6: bitonic.32.blocks[0].slabs:"));
  EXPECT_THAT(refusal(R"({"extends": "lost.json"})"),
              HasSubstr(R"(base.json:1: extends: "lost.json" is neither a file nor a shipped)"));
  EXPECT_THAT(refusal(R"({"extends": "./top.json"})"),
              HasSubstr("base.json:1: extends: a cycle of extends leads back to top.json."));
  EXPECT_THAT(refusal(R"({"extends": "base.json"})"), HasSubstr("a cycle of extends"));
}

// Release 1.0 took these, since its configs stated fewer and smaller shapes.
TEST(Extends, DropsTheShippedShapesThatDoNotFit) {
  const auto outcome = [](const std::string& base, const std::string& more) {
    return error_of([&] {
      gen::plan_targets({{gen::config_from_text(
                             concat(R"({"name": "mine", "extends": ")", base, "\", ", more, "}"))},
                         {"u32", "u32+u32"},
                         {"sort", "segmented", "top-k", "jobs"}});
    });
  };
  for (const char* base : {"nvidia/hopper", "nvidia/turing", "amd/rdna"}) {
    for (const char* limit : {R"("max_invocations": 512)", R"("shared_bytes": 32768)",
                              R"("lanes": 16)", R"("subgroups": "emulated")"})
      EXPECT_EQ(outcome(base, concat(R"("device": {)", limit, "}")), "no error")
          << base << " " << limit;
  }
  EXPECT_EQ(outcome("nvidia/hopper", R"("top_k": {"32": {"teams": {"invocations": 512}}})"),
            "no error");
  EXPECT_THAT(outcome("nvidia/hopper", R"("device": {"max_invocations": 512},
                      "segmented": {"64": {"tiles": [{"invocations": 1024}]}})"),
              HasSubstr("<text>:2: segmented.64.tiles[0].invocations"));
}

TEST(ShippedConfigs, AreNamedAfterTheirFilesAndListedInTheDocs) {
  const Shell shell;
  const std::string page = shell.ok("cat '" SOURCE_FOLDER "/docs/configs.md'");
  for (const std::string& name : gen::shipped_config_names()) {
    EXPECT_EQ(gen::load_config(name).name, name);
    EXPECT_THAT(page, HasSubstr("| `" + name + "` |"));
  }
}

}  // namespace
}  // namespace hotsort::test
