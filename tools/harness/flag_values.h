// Reads the values of command-line flags.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

#include "runtime/format/inputs.h"

namespace hotsort::tools {

// Decimal, or hex after 0x. `flag` is for the message.
uint64_t parse_number(const std::string& flag, llvm::StringRef text, uint64_t limit = UINT64_MAX);

// Two numbers with a colon between them, such as the LO:HI of --bits.
std::pair<uint64_t, uint64_t> parse_number_pair(const std::string& flag, const std::string& text,
                                                uint64_t limit = UINT64_MAX);

// A count of at least 1, which may be written as 2^N.
uint64_t parse_size(const std::string& flag, llvm::StringRef text);

// Each is a size, or random:N:LO:HI for N rising sizes from LO to HI, drawn evenly in the
// logarithm.
std::vector<uint64_t> parse_sizes(const std::vector<std::string>& texts, uint64_t seed);

// From names as in `hotsort-gen --ops`. No names means all.
std::vector<format::Operation> parse_operations(const std::vector<std::string>& names);

}  // namespace hotsort::tools
