// hotsort-cub: times CUB's radix and merge sorts on the inputs of `hotsort bench`, and writes rows
// of the same form, so that one run compares both.
#include <llvm/Support/CommandLine.h>

#include <iostream>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/paths.h"
#include "gen/support/program.h"
#include "tools/comparison/cub_sorts.h"
#include "tools/harness/bench.h"
#include "tools/harness/npy.h"
#include "tools/harness/table.h"
#include "tools/operations/sort/distributions.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::comparison {
namespace {

namespace cl = llvm::cl;
using tools::Column;
using tools::ElementType;

cl::list<std::string> types("types", cl::CommaSeparated, cl::value_desc("u32,u64+u32,..."),
                            cl::desc("These element types"));
cl::list<std::string> distributions("distributions", cl::CommaSeparated,
                                    cl::value_desc("uniform,...|all"),
                                    cl::desc("These kinds of keys"));
cl::list<std::string> sizes("sizes", cl::CommaSeparated, cl::value_desc("1000,2^20,..."),
                            cl::desc("These counts"));
cl::opt<std::string> keys_file("keys", cl::value_desc("FILE.npy"),
                               cl::desc("Sort these keys, with 4-byte values"));
cl::opt<std::string> bits("bits", cl::value_desc("LO:HI"),
                          cl::desc("With --keys: order by these bits; only the radix sort can"));
cl::opt<std::string> csv("csv", cl::value_desc("FILE"), cl::desc("Also write the rows here"));

using Rows = std::vector<tools::Measurement>;

std::vector<std::string> given_or(const std::vector<std::string>& given,
                                  const std::vector<std::string>& usual) {
  return given.empty() ? usual : given;
}

uint64_t parse_count(const std::string& text) {
  llvm::StringRef digits(text);
  const bool power = digits.consume_front("2^");
  uint64_t number = 0;
  if (digits.getAsInteger(0, number) || (power ? number > 30 : number - 1 >= 1U << 30)) {
    throw Error("A size is a count from 1 to 2^30, not \"", text, "\".");
  }
  return power ? uint64_t{1} << number : number;
}

// The keys are in order, and the elements are those that went in.
void verify(const ElementType& type, const CubCase& job, const CubOutcome& outcome) {
  HotSortSort request{};
  request.flags = HOTSORT_SORT_BIT_RANGE;
  request.low_bit = job.low_bit;
  request.high_bit = job.high_bit;
  const tools::KeyRank rank(*type.key, request);
  const auto hash = [&](uint64_t key, uint64_t value) {
    return tools::scramble(key + tools::scramble(value));
  };
  uint64_t difference = 0;
  for (size_t i = 0; i < job.keys.size(); ++i) {
    if (i > 0 && rank(outcome.keys[i - 1]) > rank(outcome.keys[i])) {
      throw Error("Element ", i, " is out of order; CUB orders NaNs and zeros in its own way.");
    }
    difference += job.with_values ? hash(job.keys[i], i) - hash(outcome.keys[i], outcome.values[i])
                                  : hash(job.keys[i], 0) - hash(outcome.keys[i], 0);
  }
  if (difference != 0) throw Error("The result does not hold the elements of the input.");
}

void time_case(const ElementType& type, const std::string& case_name, const CubCase& job,
               Rows& rows) {
  for (const auto& [sort, name] :
       {std::pair(CubSort::kRadix, "cub-radix"), std::pair(CubSort::kMerge, "cub-merge")}) {
    if (sort == CubSort::kMerge && !bits.empty()) continue;
    const CubOutcome outcome = time_cub(sort, job);
    verify(type, job, outcome);
    rows.push_back({name, case_name, job.keys.size(), outcome.median_us});
    tools::print_row({-18, -22, 13, 10}, {name, case_name, tools::with_commas(job.keys.size()),
                                          tools::fixed(outcome.median_us, 1), "checked"});
  }
}

void time_file(Rows& rows) {
  const tools::NpyArray file = tools::read_npy(keys_file);
  if (file.elements.size() - 1 >= 1U << 30) throw Error(keys_file, " must hold 1 to 2^30 keys.");
  const ElementType type{&tools::key_type_of(keys_file, file), 4};
  CubCase job{type.key->name, file.elements, true, 0, type.key->bits};
  if (!bits.empty()) {
    const auto [low, high] = llvm::StringRef(bits).split(':');
    if (low.getAsInteger(0, job.low_bit) || high.getAsInteger(0, job.high_bit) ||
        job.low_bit >= job.high_bit || job.high_bit > type.key->bits) {
      throw Error("--bits must be LO:HI within [0, ", type.key->bits, "), not ", bits, ".");
    }
  }
  const std::string stem = as_text(as_path(keys_file).stem());
  time_case(type, type.name() + "/" + stem, job, rows);
}

void time_distribution(const ElementType& type, const tools::Distribution& distribution,
                       Rows& rows) {
  const bool plain = &distribution == &tools::distributions().front();
  const uint32_t key_bits = type.key->bits;
  const uint32_t used = std::min(distribution.used_bits ? distribution.used_bits : 64, key_bits);
  for (const std::string& size : given_or(sizes, {"2^10", "2^12", "2^14", "2^16", "2^18", "2^20",
                                                  "2^22", "2^24", "2^26", "2^28"})) {
    const uint64_t count = parse_count(size);
    Column keys = Column::generate(type.key_bytes(), count, [&](uint64_t index) {
      return distribution.key({index, count, key_bits});
    });
    time_case(type, plain ? type.name() : type.name() + "/" + distribution.name,
              {type.key->name, std::move(keys), type.value_bytes > 0, 0, used}, rows);
  }
}

void time_distributions(Rows& rows) {
  if (!bits.empty()) throw Error("--bits goes with --keys.");
  for (const std::string& type_name : given_or(types, {"u32", "u64", "u32+u32", "u64+u32"})) {
    const ElementType type = ElementType::parse(type_name);
    if (type.value_bytes > 4) throw Error("The comparison takes 4-byte values only.");
    for (const std::string& name : given_or(distributions, {"uniform"})) {
      for (const tools::Distribution& distribution :
           name == "all" ? tools::distributions() : std::span(&tools::find_distribution(name), 1)) {
        time_distribution(type, distribution, rows);
      }
    }
  }
}

void run() {
  if (!csv.empty()) check_writable(csv);
  const std::string device = cuda_device_name();
  std::cout << device << '\n';
  Rows rows;
  keys_file.empty() ? time_distributions(rows) : time_file(rows);
  if (!csv.empty()) write_files({{csv, tools::measurements_as_csv(rows, device)}});
}

}  // namespace
}  // namespace hotsort::comparison

int main(int argc, char** argv) {
  return hotsort::run_program(argc, argv, "hotsort-cub",
                              "Times CUB's sorts on the inputs of `hotsort bench`.\n",
                              hotsort::comparison::run);
}
