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

  // The body of the macro of that name, or else the word itself.
  std::string substitute(const std::string& word) const;
  std::string text() const;

 private:
  std::map<std::string, std::string> bodies_;
};

struct KernelSource {
  std::string name;
  std::string path;  // Of the template.
  Macros macros;
};

// A whole shader, which any GLSL compiler takes. Each #include "path", or #include MACRO, is
// replaced by that file the first time that it is named; includes are not conditional. #line
// directives keep compiler errors pointing at the templates. It refuses a subgroup reduction.
std::string shader_text(const KernelSource& source, const FileSet& templates);

}  // namespace hotsort::gen
