#include "gen/compile/source.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <set>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// Any target may come to run on NVIDIA's driver, so the rule holds for all.
bool has_reduction(const std::string& line) {
  static const llvm::Regex reduction("subgroup(Clustered)?(Add|Mul|Min|Max|And|Or|Xor)");
  return line.find("subgroup") != std::string::npos &&
         reduction.match(line.substr(0, line.find("//")));
}

void expand(const std::string& path, const FileSet& templates, const Macros& macros,
            std::set<std::string>& seen, std::string& text) {
  if (!seen.insert(path).second) return;
  const auto found = templates.find(path);
  if (found == templates.end()) throw Error("There is no template ", path, ".");
  constexpr std::string_view kInclude = "#include ";
  std::istringstream lines(found->second);
  bool located = false;
  std::string line;
  for (size_t number = 1; std::getline(lines, line); ++number) {
    if (line.starts_with(kInclude)) {
      const std::string quoted = macros.substitute(line.substr(kInclude.size()));
      const size_t end = quoted.find('"', 1);
      if (!quoted.starts_with('"') || end == std::string::npos)
        throw Error(path, ":", number, ": #include needs a path in quotes.");
      expand(quoted.substr(1, end - 1), templates, macros, seen, text);
      located = false;
      continue;
    }
    if (has_reduction(line)) {
      throw Error(path, ":", number,
                  ": a subgroup reduction can break a large kernel on NVIDIA's driver; take a scan "
                  "and shuffle its last lane, or use atomics on shared memory.");
    }
    if (!located) text += concat("#line ", number, " \"", path, "\"\n");
    located = true;
    text += line + "\n";
  }
}

}  // namespace

Macros& Macros::number(const std::string& name, uint32_t value) {
  return code(name, concat(value, "u"));
}

Macros& Macros::choice(const std::string& name, uint32_t value) {
  return code(name, concat(value));
}

Macros& Macros::code(const std::string& name, const std::string& body) {
  bodies_[name] = body;
  return *this;
}

Macros& Macros::add(const Macros& others) {
  for (const auto& [name, body] : others.bodies_) code(name, body);
  return *this;
}

std::string Macros::substitute(const std::string& word) const {
  const auto found = bodies_.find(word);
  return found == bodies_.end() ? word : found->second;
}

std::string Macros::text() const {
  std::string text;
  for (const auto& [name, body] : bodies_) {
    text += "#define " + name + " ";
    for (const char letter : body) letter == '\n' ? text += " \\\n  " : text += letter;
    text += "\n";
  }
  return text;
}

std::string shader_text(const KernelSource& source, const FileSet& templates) {
  std::string text = "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require\n" +
                     source.macros.text();
  std::set<std::string> seen;
  expand(source.path, templates, source.macros, seen, text);
  return text;
}

}  // namespace hotsort::gen
