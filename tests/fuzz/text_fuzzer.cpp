// The small readers of text. The first byte chooses one.
#include "gen/compile/source.h"
#include "gen/header/isolate.h"
#include "gen/support/error.h"
#include "gen/target.h"
#include "tests/support/require.h"
#include "tools/harness/flag_values.h"
#include "tools/harness/plot.h"

namespace hotsort::test {
namespace {

using namespace tools;  // NOLINT(google-build-using-namespace)

// As `hotsort bench --compare` does.
void read_measurements(const std::string& text) {
  std::vector<Measurement> rows = measurements_from_csv("fuzzed.csv", text);
  if (rows.empty()) return;
  // Names are drawn as they are, and "inf" is a fine name.
  for (Measurement& row : rows) {
    row.algorithm = concat(row.algorithm.size());
    row.case_name = concat(row.case_name.size());
  }
  const std::string svg = plot_throughput({{"auto", rows[0].case_name, 1024, 4}}, rows, "");
  require(svg.find("nan") == std::string::npos && svg.find("inf") == std::string::npos,
          "Every point of a plot is somewhere.");
}

void read_pair(const std::string& text) {
  const auto pair = parse_number_pair("--bits", text, UINT32_MAX);
  require(std::max(pair.first, pair.second) <= UINT32_MAX, "A number is within its limit.");
  require(parse_number_pair("--bits", concat(pair.first, ":0x", std::hex, pair.second)) == pair,
          "A number reads back the same.");
}

void read_size(const std::string& text) {
  const uint64_t size = parse_size("--sizes", text);
  require(size >= 1 && size <= UINT32_MAX, "A size is a count.");
}

void read_type(const std::string& text) {
  require(gen::parse_element_type(text).words() - 1 < 4, "An element has 1 to 4 words.");
}

void read_operation(const std::string& text) {
  require(format::name_of(parse_operations({text}).at(0)) == text, "An operation has one name.");
}

void read_includes(const std::string& text) {
  gen::shader_text({"a", "a"}, {{"a", text}, {"b", "#include \"a\"\nb\n"}});
}

void read_declarations(const std::string& text) { gen::isolate_expanded(text); }

constexpr void (*kReaders[])(const std::string&) = {
    read_measurements, read_pair,     read_size,        read_type,
    read_operation,    read_includes, read_declarations};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  if (size > 0) kReaders[data[0] % std::size(kReaders)]({data + 1, data + size});
  return 0;
} catch (const Error&) {
  return 0;
}

}  // namespace hotsort::test
