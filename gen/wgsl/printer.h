// The text of a tree: which values get names, and where those are declared.
#pragma once

#include "gen/wgsl/tree.h"

namespace hotsort::gen::wgsl {

// A statement on each line, not indented. The names that it makes begin with a capital letter. A
// broadcast calls `agree`, and needs the variable `turn`.
std::string print_body(const Body& kernel);

}  // namespace hotsort::gen::wgsl
