#include "tests/support/shell.h"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <filesystem>

#include "gen/support/error.h"
#include "gen/support/files.h"

namespace hotsort::test {

Shell::Shell() : root_(testing::TempDir() + "hotsort-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw Error("Cannot make ", root_, ".");
  folder_ = root_ + "/work";
  std::filesystem::create_directory(folder_);
}

Shell::~Shell() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

void Shell::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  write_files({{path(name), bytes}});
}

std::string Shell::read(const std::string& name) const { return read_file(path(name)); }

std::vector<std::string> Shell::files() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

Outcome Shell::run(const std::string& command) const {
  const std::string line =
      concat("cd '", folder_, "' && PATH='" BUILD_FOLDER "/bin':\"$PATH\" && (", command,
             "\n) </dev/null >../out 2>../err");
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(root_ + "/out"),
          read_file(root_ + "/err")};
}

std::string Shell::ok(const std::string& command) const {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.out << outcome.err;
  return outcome.out;
}

std::string Shell::refused(const std::string& command) const {
  const std::vector<std::string> before = files();
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 1) << command << "\n" << outcome.err;
  EXPECT_EQ(files(), before) << command;
  return outcome.err;
}

}  // namespace hotsort::test
