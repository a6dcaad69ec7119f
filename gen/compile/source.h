// A kernel's GLSL: a template, with the constants and straight-line code that C++ supplies.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "gen/support/file_set.h"

namespace hotsort::gen {

// Preprocessor definitions. A name may have parameters, and a body may have several lines.
class Macros {
 public:
  Macros& number(const std::string& name, uint32_t value);  // As an unsigned literal.
  Macros& choice(const std::string& name, uint32_t value);  // With no suffix, so that #if takes it.
  Macros& code(const std::string& name, const std::string& body);
  Macros& add(const Macros& others);

  std::string text() const;

 private:
  std::map<std::string, std::string> bodies_;
};

struct KernelSource {
  std::string name;
  std::string path;  // Of the template.
  Macros macros;
};

// The template with every #include "path" replaced by that file, the first time that it is named.
// #line directives keep compiler errors pointing at the templates. Includes are not conditional.
std::string expand_includes(const std::string& path, const FileSet& templates);

// A whole shader, which any GLSL compiler takes.
std::string shader_text(const KernelSource& source, const FileSet& templates);

}  // namespace hotsort::gen
