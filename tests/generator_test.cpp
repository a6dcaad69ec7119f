// hotsort-gen, as a build uses it.
#include <gmock/gmock.h>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string tiny_config(uint32_t rows = 2) {
  return concat(R"({"extends": "generic/subgroup8", "name": "tiny",
    "bitonic": {"32": {"stable_blocks": [{"rows": 1, "slabs": 1}],
      "blocks": [{"slabs": 2, "rows": )",
                rows, "}]}}}");
}

class Generator : public testing::Test {
 protected:
  Generator() { shell_.write("tiny.json", tiny_config()); }
  Shell shell_;
};

TEST_F(Generator, GivesTheSameBytesWhateverTheThreads) {
  EXPECT_EQ(shell_.ok("hotsort-gen tiny.json --types=u32,f32 -j 1 -o one.hsb 2>&1"), "");
  shell_.ok("mkdir other && cd other && hotsort-gen ../tiny.json --types=i32 -j8 -o eight.hsb");
  EXPECT_TRUE(shell_.read("one.hsb") == shell_.read("other/eight.hsb"));
}

TEST_F(Generator, TakesAllForEveryShippedConfig) {
  shell_.write("mine.json",
               R"({"extends": "amd/rdna", "description": "In the shipped one's place."})");
  shell_.ok("hotsort-gen all tiny.json mine.json generic/portable --ops=gather -o all.hsb");
  const std::string bytes = shell_.read("all.hsb");
  format::Bundle bundle;
  ASSERT_FALSE(bundle.open(bytes.data(), bytes.size()));
  std::vector<std::string> names, wanted = gen::shipped_config_names();
  for (const format::Target target : bundle.targets()) names.emplace_back(target.name);
  wanted.emplace_back("tiny");
  EXPECT_THAT(names, testing::UnorderedElementsAreArray(wanted));
  EXPECT_EQ(names.front(), "tiny");
}

TEST_F(Generator, EmitsCAndGlslAndADepfile) {
  shell_.write("my configs/child.json", R"({"extends": "../tiny.json"})");
  const std::string generate = "hotsort-gen 'my configs/child.json' --algorithms=bitonic ";
  shell_.ok(generate + "-o plain.hsb --depfile=plain.d");
  EXPECT_EQ(shell_.read("plain.d"), "plain.hsb: my\\ configs/child.json tiny.json\n");

  shell_.write("main.c", R"(#include <stdio.h>
      extern const unsigned char my_sort[];
      extern const size_t my_sort_bytes;
      int main(void) { return fwrite(my_sort, 1, my_sort_bytes, stdout) != my_sort_bytes; })");
  shell_.ok(generate +
            "--emit=c -o my-sort.c && cc -std=c99 -Wall -Werror main.c my-sort.c -o dump");
  EXPECT_TRUE(shell_.ok("./dump") == shell_.read("plain.hsb"));

  shell_.ok(generate + "--emit=glsl -o kernels.glsl");
  EXPECT_THAT(shell_.read("kernels.glsl"),
              AllOf(HasSubstr("// ==== flip_merge"), HasSubstr("#define ROWS 2u"),
                    HasSubstr("// In: bitonic blocks.")));
}

TEST_F(Generator, RefusesBadArgumentsAndKeepsTheOldBundle) {
  shell_.write("out.hsb", "old");
  shell_.write("rows.json", tiny_config(65));
  shell_.write("slabs.json",
               "{\"extends\": \"generic/subgroup16\",\n\"bitonic\": {\"32\": {\"blocks\": "
               "[\n{\"slabs\": 9}]}}}");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"rows.json",
       "rows.json:3: bitonic.32.blocks[0].rows: must be a whole number from 1 to 64, not 65."},
      {"slabs.json", "slabs.json:3: bitonic.32.blocks[0].slabs: must be from 1 to 8, not 9"},
      {"nvidia/hoper", "neither a file nor a shipped config (amd/"},
      {"tiny.json tiny.json", "also named tiny"},
      {"tiny.json --types=u8", "The type \"u8\" is unknown"},
      {"tiny.json --types=f16 --ops=runs", "Only the sorts and top-k take 16-bit keys"},
      {"tiny.json --ops=shuffle", "The operation \"shuffle\" is not one of sort"},
      {"tiny.json --algorithms=quick", "The algorithm \"quick\" is not one of auto, bitonic"},
      {"tiny.json --algorithms=bitonic --depfile=absent/out.d", "Cannot write absent/out.d"},
      {"tiny.json --emit=spirv", "spirv"},
  };
  for (const auto& [arguments, sentence] : cases) {
    EXPECT_THAT(shell_.refused("hotsort-gen -o out.hsb " + arguments), HasSubstr(sentence));
    EXPECT_EQ(shell_.read("out.hsb"), "old");
  }
  EXPECT_THAT(shell_.refused("hotsort-gen tiny.json -o tiny.json"),
              HasSubstr("would replace the config"));
  EXPECT_THAT(shell_.refused("hotsort-gen tiny.json -o new.hsb --depfile=tiny.json"),
              HasSubstr("would replace the config"));
  EXPECT_THAT(shell_.refused("hotsort-gen tiny.json --emit=glsl -o new.glsl --depfile=/dev/full"),
              HasSubstr("No space left"));
  EXPECT_THAT(shell_.refused("hotsort-gen tiny.json -o ."), HasSubstr("it is a folder"));
}

TEST_F(Generator, ReportsAFailedCompileAtItsLine) {
  const auto targets = gen::plan_targets({{test_config(tiny_config())}});
  for (const char* path : {"sort/bitonic/block_clean.comp", "lib/kernel.glsl"}) {
    gen::FileSet templates = gen::shipped_templates();
    templates[path].insert(0, "\n#error broken\n");
    EXPECT_THAT(
        error_of([&] { gen::build_bundle(targets, {8, "", &templates}); }),
        AllOf(HasSubstr("Cannot compile"), HasSubstr(concat(path, ":2: '#error' : broken"))));
  }
}

TEST_F(Generator, RefusesAnIncludeWithoutQuotes) {
  for (const char* line : {"#include ", "#include b", "#include \"b", "#include \""}) {
    EXPECT_EQ(error_of([&] { gen::shader_text({"a", "a"}, {{"a", line}, {"b", ""}}); }),
              "a:1: #include needs a path in quotes.");
  }
}

// Kernels, hs_vk's targets and the header for apps all take their text from there.
TEST_F(Generator, RefusesASubgroupReduction) {
  const auto error = [](const std::string& call) {
    return error_of([&] {
      gen::shader_text({"a", "a"}, {{"a", "#include \"b\""}, {"b", "\nx = " + call + "(x);"}});
    });
  };
  for (const char* reduction : {"subgroupAdd", "subgroupMax", "subgroupOr", "subgroupClusteredMin"})
    EXPECT_THAT(error(reduction), HasSubstr("b:2: a subgroup reduction"));
  for (const char* other : {"subgroupInclusiveAdd", "subgroupShuffleXor", "// subgroupAdd"})
    EXPECT_EQ(error(other), "no error");
}

TEST_F(Generator, RefusesARegisterArrayWithARunTimeIndex) {
  const gen::FileSet templates = {{"slow.comp", R"(
      layout(local_size_x = 8) in;
      layout(binding = 0) buffer Data { uint data[]; };
      void main() {
        uint rows[4] = {data[0], data[1], data[2], data[3]};
        data[4] = rows[data[5]];
      })"}};
  EXPECT_THAT(error_of([&] { gen::compile_kernel({"slow", "slow.comp"}, {1, "", &templates}); }),
              HasSubstr("indexes the local array `rows`"));
}

TEST_F(Generator, LeavesOutForcedPlansForAuto) {
  const auto plans = [](const std::vector<std::string>& algorithms) {
    std::vector<std::pair<std::string, size_t>> found;
    const auto targets =
        gen::plan_targets({{gen::load_config("nvidia/hopper")}, {"u32"}, {"sort"}, algorithms});
    for (const gen::PlanBuilder& plan : targets.front().plans)
      found.emplace_back(plan.name(), plan.kernels().size());
    return found;
  };
  for (const std::vector<std::string>& families : {std::vector<std::string>{}, {"radix"}}) {
    auto wanted = plans(families);
    ASSERT_GT(wanted.size(), 2);
    wanted.resize(2);  // The self-test, and auto.
    std::vector<std::string> with_auto = families;
    with_auto.emplace_back("auto");
    EXPECT_EQ(plans(with_auto), wanted);
  }
}

TEST_F(Generator, KeepsABitonicTargetUnder500KB) {
  for (const char* type : {"u32", "u64"}) {
    EXPECT_LT(
        make_bundle({{gen::load_config("nvidia/hopper")}, {type}, {"sort"}, {"bitonic"}}).size(),
        500'000);
  }
}

}  // namespace
}  // namespace hotsort::test
