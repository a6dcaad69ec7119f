#pragma once

#include <string>
#include <vector>

namespace hotsort::test {

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

// A temporary folder, and commands that run in it with the built programs on their PATH.
class Shell {
 public:
  Shell();
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell();

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  void write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;
  std::vector<std::string> files() const;  // Sorted.

  Outcome run(const std::string& command) const;
  // Fails the test unless the command succeeds. Returns its standard output.
  std::string ok(const std::string& command) const;
  // Fails the test unless the command fails cleanly and leaves no new file. Returns its errors.
  std::string refused(const std::string& command) const;

 private:
  std::string root_;
  std::string folder_;
};

}  // namespace hotsort::test
