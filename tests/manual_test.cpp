// The manual's code is real, and its links lead somewhere.
#include <gtest/gtest.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "tests/support/lavapipe.h"

namespace hotsort::test {
namespace {

namespace fs = std::filesystem;
using Pieces = llvm::SmallVector<llvm::StringRef>;

const fs::path kRoot = SOURCE_FOLDER;

std::vector<fs::path> files_under(const std::vector<std::string>& folders, bool pages) {
  std::vector<fs::path> files;
  for (const std::string& folder : folders) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(kRoot / folder)) {
      if (entry.is_regular_file() && (entry.path().extension() == ".md") == pages)
        files.push_back(entry);
    }
  }
  return files;
}

std::vector<fs::path> pages() {
  std::vector<fs::path> all = files_under({"docs", "examples"}, true);
  all.push_back(kRoot / "README.md");
  return all;
}

// Without spaces, or the shell's quotes.
std::string squeezed(std::string text) {
  std::erase_if(text, [](char c) { return llvm::isSpace(c) || c == '\''; });
  return text;
}

struct Block {
  std::string heading;
  std::string language;
  std::string code;
};

std::vector<Block> blocks_of(const fs::path& page) {
  const std::string text = read_file(page);
  Pieces pieces;
  llvm::StringRef(text).split(pieces, "```");
  std::vector<Block> blocks;
  std::string heading;
  for (size_t i = 1; i < pieces.size(); i += 2) {
    if (pieces[i - 1].contains("\n## "))
      heading = pieces[i - 1].rsplit("\n## ").second.split('\n').first;
    const auto [language, code] = pieces[i].split('\n');
    blocks.push_back({heading, language.str(), code.str()});
  }
  return blocks;
}

void expect_a_config(const Block& block) {
  const std::string json = squeezed(block.code)[0] == '{'
                               ? block.code
                               : R"({"extends": "nvidia/hopper", )" + block.code + "}";
  EXPECT_EQ(error_of([&] {
              gen::plan_targets({{test_config(json)}, {"u32", "u64"}, {"sort", "segmented"}});
            }),
            "no error")
      << json;
}

TEST(Manual, HasOnlyCodeThatIsCompiledOrQuoted) {
  std::string compiled;
  for (const fs::path& file : files_under({"examples", "tests"}, false))
    compiled += squeezed(read_file(file));
  // The scripts of tests/package take these from the page, and run them.
  for (const Block& block : blocks_of(kRoot / "docs/building.md")) {
    const std::string call = squeezed("manual_code" + block.heading + block.language);
    if (compiled.find(call) != std::string::npos) compiled += squeezed(block.code);
  }

  size_t checked = 0;
  for (const fs::path& page : pages()) {
    for (const Block& block : blocks_of(page)) {
      ++checked;
      if (block.language == "json") {
        expect_a_config(block);
      } else {
        EXPECT_NE(compiled.find(squeezed(block.code)), std::string::npos) << page << " has:\n"
                                                                          << block.code;
      }
    }
  }
  EXPECT_GT(checked, 10);
}

// As GitHub names the place of each heading.
bool has_heading(const fs::path& page, llvm::StringRef anchor) {
  std::istringstream lines(read_file(page));
  for (std::string line; std::getline(lines, line);) {
    std::string name = llvm::StringRef(line).ltrim("# ").lower();
    std::replace(name.begin(), name.end(), ' ', '-');
    std::erase_if(name, [](char c) { return !llvm::isAlnum(c) && c != '-' && c != '_'; });
    if (line.starts_with('#') && name == anchor) return true;
  }
  return false;
}

TEST(Manual, HasNoBrokenLinks) {
  size_t checked = 0;
  for (const fs::path& page : pages()) {
    const std::string text = read_file(page);
    Pieces pieces;
    llvm::StringRef(text).split(pieces, "](");
    for (size_t i = 1; i < pieces.size(); ++i, ++checked) {
      const auto [path, anchor] = pieces[i].split(')').first.split('#');
      const fs::path file = path.empty() ? page : page.parent_path() / path.str();
      EXPECT_TRUE(fs::exists(file) && (anchor.empty() || has_heading(file, anchor)))
          << page << " links to " << path.str() << "#" << anchor.str();
    }
  }
  EXPECT_GT(checked, 10);
}

}  // namespace
}  // namespace hotsort::test
