// The layers of templates/, as docs/architecture.md gives them.
#include <gmock/gmock.h>

#include <regex>

#include "gen/support/file_set.h"

namespace hotsort::test {
namespace {

// The templates whose code, without its comments, matches.
std::vector<std::string> templates_with(const std::string& pattern,
                                        const std::string& folder = "") {
  std::vector<std::string> paths;
  for (const auto& [path, text] : gen::shipped_templates()) {
    if (!path.starts_with(folder) || path.starts_with("hotsort/")) continue;
    const std::string code = std::regex_replace(text, std::regex("//.*"), "");
    if (std::regex_search(code, std::regex(pattern))) paths.push_back(path);
  }
  return paths;
}

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Templates, IncludeOnlyTheLayersBelow) {
  EXPECT_THAT(templates_with("#include \"(?!lib/)", "lib/"), IsEmpty());
  EXPECT_THAT(templates_with("#include \"(?!lib/|block/)", "block/"), IsEmpty());
  for (const std::string folder : {"sort/bitonic/", "sort/radix/", "sort/rank/", "sort/sample/",
                                   "segmented/", "top_k/", "runs/", "scan/", "gather/"}) {
    EXPECT_THAT(templates_with("#include", folder), testing::Not(IsEmpty()));
    EXPECT_THAT(templates_with("#include \"(?!lib/|block/|" + folder + ")", folder), IsEmpty());
  }
}

TEST(Templates, KnowWhatAnAddressIsInOneFile) {
  EXPECT_THAT(templates_with(R"(buffer_reference|Address\(|(array|keys|values|seed)\.[xy]\b)"),
              ElementsAre("lib/memory.glsl"));
}

TEST(Templates, ReadTheCallersArraysInOneFile) {
  EXPECT_THAT(templates_with(R"(texelFetch|(load_word\w*|atomic_load)\([\w.]*)"
                             R"((keys|values|count_address|begins|ends|lengths))"),
              ElementsAre("lib/source.glsl"));
  EXPECT_THAT(templates_with(R"(load_word\w*\((keep|indices|words_in|elements_in))"), IsEmpty());
}

}  // namespace
}  // namespace hotsort::test
