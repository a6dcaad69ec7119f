#include "gen/wgsl/writer.h"

#include "gen/support/error.h"
#include "gen/wgsl/printer.h"
#include "gen/wgsl/uniformity.h"

namespace hotsort::gen {
namespace {

// Subgroup operations stand only in branches of the whole workgroup, which WGSL cannot always
// prove.
constexpr const char* kSubgroupDirectives =
    "enable subgroups;\n"
    "requires subgroup_id;\n"
    "diagnostic(off,subgroup_uniformity);\n";

// Broadcasts use two words in turn. So a word is written again only after the barrier of the next
// broadcast, by which time all have read it.
constexpr const char* kAgree =
    "fn agree(word:u32,own:u32,turn:u32)->u32{\n"
    "if own==0u{w.agreed[turn]=word;}\n"
    "return workgroupUniformLoad(&w.agreed[turn]);\n"
    "}\n";

}  // namespace

WgslKernel write_wgsl(const Module& module, const SlotMasks& masks, const Reflection& needs) {
  wgsl::Values values(module);
  wgsl::Memory memory(module, masks, values);
  wgsl::Body kernel = wgsl::build_tree(module, values, memory);
  const bool broadcasts = wgsl::mark_broadcasts(kernel);
  if (broadcasts) {
    memory.add_shared_words("agreed", 2);
    memory.builtin(spv::BuiltInLocalInvocationIndex);
    values.declare("agree", kAgree);
  }
  return {concat(needs.subgroup_operations != 0 ? kSubgroupDirectives : "", memory.declarations(),
                 values.declarations(), "@compute @workgroup_size(", needs.invocations, ")\n",
                 "fn main(", memory.parameters(), "){\n", values.needs_zero() ? "let z=0u;\n" : "",
                 broadcasts ? "var turn=0u;\n" : "", wgsl::print_body(kernel), "}\n"),
          memory.shared_bytes()};
}

std::string indent_wgsl(const std::string& text) {
  std::string indented;
  std::istringstream lines(text);
  size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line == "}") --depth;
    indented.append(2 * depth, ' ').append(line) += '\n';
    if (line.ends_with('{')) ++depth;
  }
  return indented;
}

}  // namespace hotsort::gen
