#pragma once

#include <string>

namespace hotsort::gen {

// Turns a whole shader without a main into text that any other shader can include. Macros are
// expanded and gone. What stays is the declarations whose names begin with hotsort_ or HOTSORT_,
// and those that they need; all other names of its own get the prefix hotsort_detail_.
std::string isolate(const std::string& shader);

// The same, for what the preprocessor has been through.
std::string isolate_expanded(std::string code);

}  // namespace hotsort::gen
