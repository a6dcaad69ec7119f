#include "tools/harness/flag_values.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <cmath>

#include "gen/support/error.h"
#include "tools/harness/random.h"

namespace hotsort::tools {

uint64_t parse_number(const std::string& flag, llvm::StringRef text, uint64_t limit) {
  llvm::StringRef digits = text;
  const bool hex = digits.consume_front("0x") || digits.consume_front("0X");
  uint64_t number = 0;
  if (digits.getAsInteger(hex ? 16 : 10, number) || number > limit) {
    throw Error(flag, ": \"", text.str(), "\" is not a whole number from 0 to ", limit, ".");
  }
  return number;
}

std::pair<uint64_t, uint64_t> parse_number_pair(const std::string& flag, const std::string& text,
                                                uint64_t limit) {
  if (text.find(':') == std::string::npos) {
    throw Error(flag, " takes two numbers with a colon between them, not \"", text, "\".");
  }
  const auto [first, second] = llvm::StringRef(text).split(':');
  return {parse_number(flag, first, limit), parse_number(flag, second, limit)};
}

uint64_t parse_size(const std::string& flag, llvm::StringRef text) {
  const uint64_t size = text.consume_front("2^") ? uint64_t{1} << parse_number(flag, text, 31)
                                                 : parse_number(flag, text, UINT32_MAX);
  if (size == 0) throw Error(flag, " must be at least 1.");
  return size;
}

std::vector<uint64_t> parse_sizes(const std::vector<std::string>& texts, uint64_t seed) {
  constexpr uint64_t kMostRandomSizes = 10'000;
  Random random(seed);
  std::vector<uint64_t> sizes;
  for (const std::string& text : texts) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(text).split(parts, ':');
    if (parts[0] != "random") {
      sizes.push_back(parse_size("--sizes", text));
      continue;
    }
    if (parts.size() != 4) throw Error("--sizes: \"", text, "\" is not random:N:LO:HI.");
    const uint64_t count = parse_number("--sizes", parts[1], kMostRandomSizes);
    const auto low = static_cast<double>(parse_size("--sizes", parts[2]));
    const auto high = static_cast<double>(parse_size("--sizes", parts[3]));
    if (count == 0 || low > high)
      throw Error("--sizes: \"", text, "\" needs an N of at least 1, and LO up to HI.");
    for (uint64_t i = 0; i < count; ++i)
      sizes.push_back(std::llround(low * std::pow(high / low, random.fraction())));
    std::sort(sizes.end() - static_cast<ptrdiff_t>(count), sizes.end());
  }
  return sizes;
}

std::vector<format::Operation> parse_operations(const std::vector<std::string>& names) {
  std::vector<std::string> known;
  for (uint32_t id = 1; id < static_cast<uint32_t>(format::Operation::kEnd); ++id) {
    known.emplace_back(format::name_of(static_cast<format::Operation>(id)));
  }
  std::vector<format::Operation> operations;
  for (const std::string& name : names.empty() ? known : names) {
    const auto found = std::find(known.begin(), known.end(), name);
    if (found == known.end())
      throw Error("The operation \"", name, "\" is not one of ", join(known), ".");
    operations.push_back(static_cast<format::Operation>(found - known.begin() + 1));
  }
  return operations;
}

}  // namespace hotsort::tools
