#include "gen/wgsl/printer.h"

#include <algorithm>

#include "gen/support/error.h"

namespace hotsort::gen::wgsl {
namespace {

// Parsers limit how deep an expression may be.
constexpr uint32_t kMostInlineDepth = 12;

// A to Z, then A0 to Zz, and so on. The first that WGSL reserves, NULL, is far out of reach.
std::string short_name(size_t number) {
  constexpr std::string_view kLater =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  if (number < 26) return {static_cast<char>('A' + number)};
  return short_name((number - 26) / kLater.size()) + kLater[(number - 26) % kLater.size()];
}

std::string without_parentheses(const std::string& text) {
  int open = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    open += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (open == 0) return at > 0 && at + 1 == text.size() ? text.substr(1, at - 1) : text;
  }
  return text;
}

class Printer {
 public:
  std::string print(const Body& kernel) {
    survey(kernel);
    for (const auto& [value, usage] : usages_) {
      if (usage.is_variable()) declared_before_[usage.first.back().statement].push_back(value);
    }
    print_statements(kernel);
    return std::move(text_);
  }

 private:
  using Kind = Statement::Kind;

  struct Level {
    const Body* body;
    const Statement* statement;
  };

  struct Usage {
    // The way to its first appearance, as far as the innermost body that holds them all.
    std::vector<Level> first;
    const Statement* definition = nullptr;
    const Body* last_reader = nullptr;
    uint32_t reads = 0;
    std::string spelling;  // Its name, or its whole expression.
    uint32_t depth = 0;    // Of that expression.

    // A value that is used outside the scope that defines it is one too.
    bool is_variable() const {
      return definition->kind == Kind::kAssign || first.back().statement != definition;
    }
  };

  Usage& note(uint32_t value) {
    Usage& usage = usages_[value];
    if (usage.first.empty()) usage.first = path_;
    usage.first.erase(std::ranges::mismatch(usage.first, path_, {}, &Level::body, &Level::body).in1,
                      usage.first.end());
    return usage;
  }

  void survey(const Body& body) {
    for (const Statement& statement : body) {
      path_.push_back({&body, &statement});
      for (const Mention& input : mentions_in(statement.code.text)) {
        Usage& usage = note(input.value);
        usage.last_reader = &body;
        ++usage.reads;
      }
      if (statement.value != 0) note(statement.value).definition = &statement;
      for (const Body& inner : statement.bodies) survey(inner);
      path_.pop_back();
    }
  }

  std::string spell(const std::string& code) const {
    std::string text;
    size_t done = 0;
    for (const auto& [value, begin, end] : mentions_in(code)) {
      const std::string& part = usages_.at(value).spelling;
      // Among arguments, `a<b,c>d` would read as a template.
      const char before = begin > 0 ? code[begin - 1] : ' ', after = code[end];
      const bool stands_alone =
          (before == '[' && after == ']') ||
          ((before == '(' || before == ',') && (after == ',' || after == ')') &&
           part.find('<') == std::string::npos);
      text.append(code, done, begin - done).append(stands_alone ? without_parentheses(part) : part);
      done = end;
    }
    return text.append(code, done);
  }
  std::string spell_whole(const Code& code) const { return without_parentheses(spell(code.text)); }

  const std::string& give_name(uint32_t value) {
    return usages_.at(value).spelling = short_name(names_in_scope_++);
  }

  template <class... Parts>
  void line(const Parts&... parts) {
    ((text_ += parts), ...);
    text_ += '\n';
  }

  void print_value(const Statement& statement, const Body& body) {
    if (statement.value == 0) return line(spell(statement.code.text), ";");
    Usage& usage = usages_.at(statement.value);
    if (usage.is_variable()) {
      const bool declares = usage.spelling.empty();
      if (declares) give_name(statement.value);
      return line(declares ? "var " : "", usage.spelling, "=", spell_whole(statement.code), ";");
    }
    uint32_t depth = 1;
    for (const Mention& input : mentions_in(statement.code.text)) {
      depth = std::max(depth, usages_.at(input.value).depth + 1);
    }
    if (statement.code.effect == Effect::kNone && usage.reads == 1 && usage.last_reader == &body &&
        depth <= kMostInlineDepth) {
      usage.spelling = spell(statement.code.text);
      usage.depth = depth;
      return;
    }
    line("let ", give_name(statement.value), "=", spell_whole(statement.code), ";");
  }

  std::string condition(const Statement& statement) {
    std::string text = spell_whole(statement.code);
    if (!statement.broadcast) return text;
    line("turn^=1u;");
    return concat("agree(u32(", text, "),own,turn)", statement.kind == Kind::kSwitch ? "" : "!=0u");
  }

  // Names are used again after their scope, which makes the text compress better.
  void print_statements(const Body& body) {
    const size_t names_outside = names_in_scope_;
    for (const Statement& statement : body) {
      for (const uint32_t value : declared_before_[&statement]) {
        if (value == statement.value) continue;
        line("var ", give_name(value), ":", usages_.at(value).definition->type, ";");
      }
      print_statement(statement, body);
    }
    names_in_scope_ = names_outside;
  }

  void print_braced(const std::string& opening, const Body& body) {
    line(opening, "{");
    print_statements(body);
    line("}");
  }

  void print_statement(const Statement& statement, const Body& body) {
    const std::vector<Body>& bodies = statement.bodies;
    switch (statement.kind) {
      case Kind::kCompute:
      case Kind::kAssign: return print_value(statement, body);
      case Kind::kIf:
        print_braced("if " + condition(statement), bodies[0]);
        if (!bodies[1].empty()) print_braced("else", bodies[1]);
        return;
      case Kind::kSwitch:
        line("switch ", condition(statement), "{");
        for (size_t i = 0; i < bodies.size(); ++i) print_braced(statement.cases[i], bodies[i]);
        return line("}");
      case Kind::kLoop: return print_braced("loop", bodies[0]);
      case Kind::kContinuing:
        if (!bodies[0].empty()) print_braced("continuing", bodies[0]);
        return;
      case Kind::kBreakIf: return line("break if ", condition(statement), ";");
      case Kind::kBreak: return line("break;");
      case Kind::kContinue: return line("continue;");
      case Kind::kReturn: return line("return;");
    }
  }

  std::vector<Level> path_;
  std::map<uint32_t, Usage> usages_;
  std::map<const Statement*, std::vector<uint32_t>> declared_before_;
  size_t names_in_scope_ = 0;
  std::string text_;
};

}  // namespace

std::string print_body(const Body& kernel) { return Printer().print(kernel); }

}  // namespace hotsort::gen::wgsl
