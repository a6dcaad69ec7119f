// What the programs do with the paths that they are given.
#include "gen/support/files.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// The generator's quickest job. Its output, `text_`, is more than a pipe holds.
const std::string kFlags = " --emit=glsl --algorithms=bitonic ";
const std::string kGenerate = "hotsort-gen generic/subgroup8" + kFlags;
// For jobs that compile.
const std::string kTinyConfig = R"({  // Few kernels, and small.
  "extends": "generic/subgroup8",
  "bitonic": {"32": {"blocks": [{"rows": 2, "slabs": 2}], "stable_blocks": [{"rows": 1, "slabs": 1}]}}
})";

class Files : public testing::Test {
 protected:
  Files() { use_lavapipe(); }

  bool is_output(const std::string& name) const { return shell_.read(name) == text_; }
  // keys.npy, and what NumPy makes of it. Each is more than a pipe holds.
  void write_keys() const {
    shell_.ok(R"py(/usr/bin/python3 -c "import numpy as np
keys = np.random.default_rng(1).permutation(40000).astype('u4')
np.save('keys.npy', keys)
np.save('sorted.npy', np.sort(keys))")py");
  }
  // kGenerate, for a user to whom permissions apply. The build folder may be closed to that user.
  std::string generate_as_plain_user() const {
    shell_.ok("chmod 777 . && cp \"$(command -v hotsort-gen)\" . && chmod 755 hotsort-gen");
    return (geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups ./" : "./") +
           kGenerate;
  }
  // Runs `meanwhile` while `program`, whose id is in the file `id`, has staged `out` and waits for
  // a reader of `pipe`. Ends with the program's status.
  Outcome while_staged(const std::string& program, const std::string& meanwhile) const {
    return shell_.run(concat(
        "mkfifo pipe; (n=0; until find . -name '.*.tmp' -size +0 | grep -q . || [ $n = 6000 ];",
        " do n=$((n + 1)); sleep 0.01; done; ", meanwhile, ") &\n", "sh -c 'echo $$ >id; exec ",
        program, "-o out --depfile=pipe'\n", "status=$?; wait; rm pipe id; exit $status"));
  }

  Shell shell_;
  const std::string text_ = shell_.ok(kGenerate + "-o -");
};

TEST_F(Files, NamedDashAreStandardInputAndOutput) {
  EXPECT_THAT(shell_.files(), ElementsAre());
  shell_.ok(kGenerate + "-o ./-");
  EXPECT_TRUE(is_output("-"));
  shell_.write("mine.json", R"({"extends": "generic/subgroup8"})");
  EXPECT_TRUE(shell_.ok("cat mine.json | hotsort-gen - -o -" + kFlags) == text_);
  EXPECT_EQ(shell_.ok("hotsort-gen - -o out --depfile=- <mine.json" + kFlags), "out:\n");
  shell_.write("tiny.json", kTinyConfig);
  EXPECT_THAT(shell_.ok("hotsort-gen tiny.json --algorithms=bitonic --emit=c -o -"),
              HasSubstr("char hotsort_bundle[] = {"));

  write_keys();
  shell_.ok("cat keys.npy | hotsort sort - -o - --algorithm=bitonic | cmp - sorted.npy");

  const std::vector<std::pair<std::string, std::string>> cases = {
      {"hotsort sort - --values - -o a --values-out b <keys.npy", "both be the standard input"},
      {"hotsort sort keys.npy --algorithm=bitonic --argsort -o - --values-out -",
       "named for two outputs"},
      {"hotsort sort keys.npy --algorithm=bitonic --argsort -o - --values-out out >>out",
       "named for two outputs"},
      {"hotsort-gen - -o mine.json <mine.json", "would replace the config"},
      {"yes | hotsort-gen - -o new", "larger than the limit of 1 MiB"},
      {kGenerate + "-o - --depfile=rule", "--depfile needs a file"},
      {kGenerate + "-o - >&-", "Cannot write the standard output"},
      {kGenerate + "-o - >/dev/full", "No space left"},
  };
  for (const auto& [command, sentence] : cases) {
    EXPECT_THAT(shell_.refused(command), HasSubstr(sentence));
  }
}

TEST_F(Files, OnStandardOutputHaveNoMessagesAmongThem) {
  const Outcome bench = shell_.run(
      "hotsort bench --types=u32 --sizes=100 --distributions=uniform --algorithm=bitonic --csv=-");
  EXPECT_THAT(bench.out, AllOf(HasSubstr("\nbitonic,u32,100,"), Not(HasSubstr("checked"))));
  EXPECT_THAT(bench.err, HasSubstr("checked"));
  // One config, which the generator takes whole.
  shell_.ok("hotsort tune --budget=2 --max-count=256 --algorithm=bitonic -o - >tuned.json");
  shell_.ok("hotsort-gen tuned.json -o out" + kFlags);
}

TEST_F(Files, ThatLinkToADescriptorAreWrittenThroughIt) {
  shell_.ok("ln -s /proc/self/fd/1 one && ln -s one chain && ln -s /dev/fd folder");
  shell_.ok("echo before >log && " + kGenerate + "-o one >>log && echo after >>log");
  EXPECT_TRUE(shell_.read("log") == "before\n" + text_ + "after\n");
  shell_.ok("(echo before && " + kGenerate + "-o folder/5 5>&1 && echo after) >log");
  EXPECT_TRUE(shell_.read("log") == "before\n" + text_ + "after\n");
  EXPECT_TRUE(shell_.ok("exec 5>gone 6<gone && rm gone && " + kGenerate +
                        "-o chain >&5 && cat <&6") == text_);
  // A descriptor of another process: the shell that this starts.
  shell_.ok("echo before >log && sh -c 'exec 5>>log; " + kGenerate + "-o /proc/$$/fd/5; exit'");
  EXPECT_TRUE(shell_.read("log") == "before\n" + text_);

  EXPECT_THAT(shell_.refused(kGenerate + "-o folder/9 9>&-"), HasSubstr("Bad file descriptor"));
  EXPECT_THAT(shell_.files(), ElementsAre("chain", "folder", "log", "one"));
  shell_.ok("test -L one && test -L chain");
}

TEST_F(Files, ThatAreLinksAreFollowed) {
  shell_.ok(
      "mkdir -p a/b && ln -s a/b short && ln -s ../new a/b/second && ln -s short/second first");
  for (const char* before : {"true", "echo old >a/new"}) {
    shell_.ok(concat(before, " && ", kGenerate, "-o first && test -L first && test -L a/b/second"));
    EXPECT_TRUE(is_output("a/new"));
  }
  shell_.ok("echo old >out && ln out snapshot && " + kGenerate + "-o out");
  EXPECT_TRUE(is_output("out"));
  EXPECT_EQ(shell_.read("snapshot"), "old\n");

  shell_.ok("ln -s loop loop && ln -s absent/new lost && ln -s later dangling");
  EXPECT_THAT(shell_.refused(kGenerate + "-o loop"), HasSubstr("Too many levels"));
  EXPECT_THAT(shell_.refused(kGenerate + "-o lost"), HasSubstr("No such file"));
  EXPECT_THAT(shell_.refused(kGenerate + "-o dangling --depfile=a/../later"),
              HasSubstr("named for two outputs"));
  // Not as root, whom a fault would let replace the device.
  shell_.ok(generate_as_plain_user() + "-o /dev/null --depfile=/dev/null");
}

TEST_F(Files, MayHaveAnyName) {
  const std::string config = R"({"extends": "generic/subgroup8"})";
  for (const std::string& name : {std::string("a%20b"), std::string("caf\xE9"),
                                  std::string("\xE6\x97\xA5"), std::string(255, 'n')}) {
    shell_.write(name + "/base.json", config);
    shell_.write(name + "/top.json", R"({"extends": "base.json"})");
    const std::string output = concat(name, "/", name);
    EXPECT_EQ(shell_.ok(concat("hotsort-gen ", name, "/top.json --depfile=- -o ", output, kFlags)),
              concat(output, ": ", name, "/top.json ", name, "/base.json\n"));
    EXPECT_TRUE(is_output(output));
  }
  shell_.write("tiny.json", kTinyConfig);
  shell_.ok("hotsort-gen tiny.json --algorithms=bitonic --emit=c -o \xE9t\xE9.c");
  EXPECT_THAT(shell_.read("\xE9t\xE9.c"), HasSubstr("char bundle__t_[] = {"));

  const std::vector<std::pair<std::string, std::string>> cases = {
      {"-o " + std::string(256, 'n'), "too long"},
      {"-o ''", "is empty"},
      {"-o new/", "it is a folder"},
      {"-o 'a\nb' --depfile=rule", "line break"},
      {"-o out \xFF.json", "\xFF.json is neither a file nor"},
      {"-o out --types=\xFF", "is unknown"},
      {"-o out --\xFF", "Unknown command line argument"},
  };
  for (const auto& [arguments, sentence] : cases) {
    EXPECT_THAT(shell_.refused(kGenerate + arguments), HasSubstr(sentence));
  }
}

TEST_F(Files, AndTheCacheMayLieInAFolderWithAPercentSign) {
  write_keys();
  shell_.write("tiny.json", kTinyConfig);
  shell_.ok(
      "mkdir a%20b && cd a%20b && XDG_CACHE_HOME=$PWD hotsort sort ../keys.npy -o out.npy "
      "--config=../tiny.json --algorithm=bitonic && cmp out.npy ../sorted.npy");
  EXPECT_THAT(shell_.ok("ls -A a%20b/hotsort"), testing::MatchesRegex("([0-9a-f]{64}\n)+"));
}

TEST_F(Files, KeepTheirPermissions) {
  EXPECT_EQ(shell_.ok("umask 027 && " + kGenerate + "-o out && stat -c %a out"), "640\n");
  if (geteuid() == 0) shell_.ok("chown 12345:54321 out");
  const std::string owner = shell_.ok("stat -c %u:%g out");
  for (const char* mode : {"600", "666", "751"}) {
    EXPECT_EQ(shell_.ok(concat("echo old >out && chmod ", mode, " out && ", kGenerate,
                               "-o out && stat -c '%a %u:%g' out")),
              concat(mode, " ", owner));
    EXPECT_TRUE(is_output("out"));
  }
  shell_.ok("chmod 600 out");
  EXPECT_EQ(while_staged(kGenerate, "stat -c %a .*.tmp; cat pipe").out, "600\nout:\n");
}

TEST_F(Files, ThatTheUserMayNotWriteAreRefused) {
  const std::string generate = generate_as_plain_user();
  shell_.ok("echo old >out && chmod 444 out");
  EXPECT_THAT(shell_.refused(generate + "-o out"),
              HasSubstr("Cannot write out: Permission denied"));
  EXPECT_EQ(shell_.read("out"), "old\n");

  shell_.ok("mkdir closed && echo old >closed/out && chmod 666 closed/out && chmod 555 closed");
  EXPECT_THAT(shell_.refused(generate + "-o closed/out"), HasSubstr("its folder is not writable"));
  EXPECT_EQ(shell_.read("closed/out"), "old\n");
  shell_.ok("chmod 755 closed");

  // The group's rights do not pass to another group.
  EXPECT_EQ(shell_.ok("chmod 662 out && " + generate + "-o out && stat -c %a out"),
            geteuid() == 0 ? "622\n" : "662\n");
}

TEST_F(Files, AreNotLeftBehindByAClosedPipe) {
  write_keys();
  shell_.ok("ln -s /proc/self/fd/1 one");
  for (const char* first : {"-", "one"}) {
    const Outcome outcome =
        shell_.run(concat("(hotsort sort keys.npy --algorithm=bitonic --argsort -o ", first,
                          " --values-out second.npy; echo status $? >&2) | head -c 10"));
    EXPECT_THAT(outcome.out, StartsWith("\x93NUMPY"));
    EXPECT_THAT(outcome.err, HasSubstr("Broken pipe.\nstatus 1\n"));
    EXPECT_THAT(shell_.files(), ElementsAre("keys.npy", "one", "sorted.npy"));
  }
}

TEST_F(Files, AreNotLeftBehindByASignalOrALackOfRoom) {
  shell_.write("out", "old");
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    EXPECT_EQ(
        while_staged("env --default-signal " + kGenerate, concat("kill -", signal, " $(cat id)"))
            .status,
        128 + signal);
    EXPECT_THAT(shell_.files(), ElementsAre("out"));
  }
  EXPECT_THAT(shell_.refused("ulimit -f 8 && " + kGenerate + "-o out"), HasSubstr("too large"));
  EXPECT_EQ(shell_.read("out"), "old");

  EXPECT_EQ(while_staged("nohup " + kGenerate, "kill -HUP $(cat id); cat pipe").status, 0);
  EXPECT_TRUE(is_output("out"));
}

// No command has three outputs. The pipe holds the writer while the last one's place is taken.
TEST_F(Files, AreAllPutBackIfOneCannotTakeItsPlace) {
  shell_.ok("echo old >old && mkfifo pipe");
  std::thread reader([&] {
    std::ifstream pipe(shell_.path("pipe"));
    std::filesystem::create_directory(shell_.path("last"));
    pipe.ignore(std::numeric_limits<std::streamsize>::max());
  });
  const std::string much(2 << 20, 'x');
  EXPECT_THAT(error_of([&] {
                write_files({{shell_.path("old"), "1"},
                             {shell_.path("new"), "2"},
                             {shell_.path("last"), "3"},
                             {shell_.path("pipe"), much}});
              }),
              HasSubstr("last: Is a directory"));
  reader.join();
  EXPECT_THAT(shell_.files(), ElementsAre("last", "old", "pipe"));
  EXPECT_EQ(shell_.read("old"), "old\n");

  write_files({{shell_.path("old"), "1"}, {shell_.path("new"), "2"}});
  EXPECT_THAT(shell_.files(), ElementsAre("last", "new", "old", "pipe"));
  EXPECT_EQ(shell_.read("old") + shell_.read("new"), "12");
}

TEST_F(Files, AreWrittenFromPartsAndReadWithNoSpareCapacity) {
  shell_.ok("mkfifo pipe");
  const std::string header = "header", data(2'500'000, 'x');
  const auto write = [&](const char* name) { write_files({{shell_.path(name), {header, data}}}); };
  write("file");
  std::thread writer(write, "pipe");
  for (const char* name : {"pipe", "file"}) {
    const std::string bytes = shell_.read(name);
    EXPECT_TRUE(bytes == header + data);
    EXPECT_LE(bytes.capacity(), bytes.size() + 32);
  }
  writer.join();
}

size_t longest_line(const std::string& text) {
  std::istringstream lines(text);
  size_t longest = 0;
  for (std::string line; std::getline(lines, line);) longest = std::max(longest, line.size());
  return longest;
}

// No literal can be longer than its line, unless several are joined.
void expect_literals_fit_msvc(const std::string& source) {
  EXPECT_LT(longest_line(source), 16'380);
  EXPECT_THAT(source, Not(testing::ContainsRegex("\"[[:space:]]*\n[[:space:]]*\"")));
}

// The same source makes the same generator, and so the same bundles, headers and listings.
TEST(Windows, LineEndsAndLimitsDoNotChangeWhatIsEmbedded) {
  const Shell shell;
  shell.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(Embedding NONE)
      include(Embed.cmake)
      add_custom_target(sources ALL)
      set(here "${PROJECT_SOURCE_DIR}")
      hotsort_embed(sources shipped_templates
        "${here}/templates/*.glsl" "${here}/templates/*.comp" "${here}/include/*.glsl")
      hotsort_embed(sources shipped_configs "${here}/configs/*.json"))");
  shell.ok(
      "for part in cmake/Embed.cmake templates configs runtime/include; do cp -R '" SOURCE_FOLDER
      "'/$part .; done && find . -type f -exec sed -i 's/\\r*$/\\r/' {} +");
  ASSERT_THAT(shell.read("templates/lib/kernel.glsl"), HasSubstr("\r\n"));
  const std::string commands =
      shell.ok("cmake -B build -G Ninja >&2 && cmake --build build --verbose");
  EXPECT_THAT(commands, HasSubstr("-DFUNCTION=shipped_templates"));
  EXPECT_LT(longest_line(commands), 2000);  // Of cmd.exe's 8,191, the rest is for deep folders.
  for (const std::string name : {"shipped_templates.cpp", "shipped_configs.cpp"}) {
    const std::string source = shell.read("build/" + name);
    EXPECT_TRUE(source == read_file(BUILD_FOLDER "/gen/" + name)) << name;
    expect_literals_fit_msvc(source);
  }
}

TEST(Windows, LineEndsOfAConfigDoNotChangeWhatIsGenerated) {
  const Shell shell;
  shell.write("lf.json", kTinyConfig);
  shell.ok("sed 's/$/\\r/' lf.json >crlf.json");
  for (const std::string emit : {"glsl", "header", "c"}) {
    const std::string generate = "hotsort-gen --algorithms=bitonic -o - --emit=" + emit;
    const std::string text = shell.ok(generate + " crlf.json");
    EXPECT_TRUE(text == shell.ok(generate + " lf.json")) << emit;
    if (emit == "c") expect_literals_fit_msvc(text);
  }
}

}  // namespace
}  // namespace hotsort::test
