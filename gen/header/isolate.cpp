#include "gen/header/isolate.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <cctype>
#include <set>
#include <utility>
#include <vector>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

bool is_public(const std::string& word) {
  return word.starts_with("hotsort_") || word.starts_with("HOTSORT_");
}

// GLSL's own words, as far as the templates may use them. One that is missing here is renamed, and
// the header then fails to compile.
bool is_builtin(const std::string& word) {
  static const llvm::Regex pattern(
      "^(gl_.*|subgroup[A-Z].*|atomic[A-Z].*|memoryBarrier.*|groupMemoryBarrier|barrier|"
      "void|bool|u?int(64_t)?|[biu]vec[234]|[xyzw]{1,4}|true|false|"
      "const|shared|struct|in|out|inout|if|else|for|while|do|switch|case|default|break|continue|"
      "return|unroll|dont_unroll|flatten|branch|"
      "min|max|clamp|mix|abs|all|any|not|equal|notEqual|(less|greater)Than(Equal)?|"
      "bitCount|bitfield[A-Z].*|find[LM]SB|uaddCarry|usubBorrow|(un)?pack[0-9A-Z].*)$");
  return pattern.match(word);
}

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::string preprocess(const std::string& shader) {
  static const bool initialized = glslang::InitializeProcess();
  glslang::TShader unit(EShLangCompute);
  const char* text = shader.c_str();
  unit.setStrings(&text, 1);
  unit.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  unit.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  unit.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  glslang::TShader::ForbidIncluder no_includes;
  std::string expanded;
  if (!initialized || !unit.preprocess(GetDefaultResources(), 450, ENoProfile, false, false,
                                       static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules),
                                       &expanded, no_includes)) {
    throw Error("Cannot preprocess the header: ", unit.getInfoLog());
  }
  return expanded;
}

// A function, a struct, a variable or a constant.
struct Declaration {
  std::string text;             // With its names prefixed.
  std::string name;             // What it declares.
  std::set<std::string> words;  // All the names in it.
};

// Reads the declaration that begins at `at`, and moves `at` past it.
Declaration read_declaration(const std::string& code, size_t& at) {
  Declaration declaration;
  std::string latest_word;
  bool is_function = false;
  for (int depth = 0; at < code.size();) {
    if (is_word_letter(code[at])) {
      const size_t begin = at;
      while (at < code.size() && is_word_letter(code[at])) ++at;
      latest_word = code.substr(begin, at - begin);
      const bool own = std::isdigit(latest_word[0]) == 0 && !is_builtin(latest_word);
      if (own) declaration.words.insert(latest_word);
      declaration.text += (own && !is_public(latest_word) ? "hotsort_detail_" : "") + latest_word;
      continue;
    }
    const char sign = code[at++];
    declaration.text += sign;
    if (declaration.name.empty() && std::string_view("([{=;").find(sign) != std::string::npos) {
      declaration.name = latest_word;
      is_function = sign == '(' && latest_word != "layout";
    }
    depth += (sign == '{') - (sign == '}');
    if (depth == 0 && (sign == ';' || (sign == '}' && is_function))) break;
  }
  return declaration;
}

// Takes the directives and the empty lines out of `code`, and returns the extensions among them.
std::string take_extensions(std::string& code) {
  std::istringstream lines(std::exchange(code, ""));
  std::string extensions;
  for (std::string line; std::getline(lines, line);) {
    const size_t first = line.find_first_not_of(' ');
    if (first == std::string::npos) continue;
    if (line[first] != '#') {
      code += line + "\n";
    } else if (line.starts_with("#extension") && line.find("GL_GOOGLE") == std::string::npos &&
               line.find("buffer_reference") == std::string::npos &&
               line.find("memory_scope") == std::string::npos) {
      extensions += line + "\n";
    }
  }
  return extensions;
}

}  // namespace

std::string isolate(const std::string& shader) { return isolate_expanded(preprocess(shader)); }

std::string isolate_expanded(std::string code) {
  const std::string extensions = take_extensions(code);
  std::vector<Declaration> declarations;
  for (size_t at = 0; at < code.size();) declarations.push_back(read_declaration(code, at));

  // A name is declared before its uses, so one walk from the end finds all that are needed.
  std::set<std::string> needed;
  std::string kept = "\n";
  for (auto one = declarations.rbegin(); one != declarations.rend(); ++one) {
    if (!is_public(one->name) && !needed.contains(one->name)) continue;
    needed.merge(one->words);
    kept.insert(0, one->text);
  }
  return extensions + kept;
}

}  // namespace hotsort::gen
