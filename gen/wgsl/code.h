// One instruction, as WGSL. What comes after this step knows nothing of SPIR-V.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hotsort::gen::wgsl {

// Each kind may do what those before it do.
enum class Effect {
  kNone,     // It may move to where it is used.
  kStays,    // It may not.
  kVaries,   // It may differ among invocations that give it the same inputs.
  kWrites,   // It is needed even if its value is not.
  kBarrier,  // The whole workgroup must reach it.
};

struct Code {
  // Values stand in it by number, as in "($7+1u)". One that has an operator is in parentheses.
  std::string text;
  Effect effect = Effect::kNone;
};

inline std::string mention(uint32_t value) { return '$' + std::to_string(value); }

struct Mention {
  uint32_t value;
  size_t begin, end;
};

inline std::vector<Mention> mentions_in(const std::string& text) {
  std::vector<Mention> mentions;
  for (size_t at = text.find('$'); at != std::string::npos; at = text.find('$', at + 1)) {
    Mention next{0, at, at + 1};
    for (; text[next.end] >= '0' && text[next.end] <= '9'; ++next.end) {
      next.value = next.value * 10 + (text[next.end] - '0');
    }
    mentions.push_back(next);
  }
  return mentions;
}

// Code of literals alone gets a name, so that no constant expression grows from it.
inline Code pure(const std::string& text) {
  return {text, text.find('$') == std::string::npos ? Effect::kStays : Effect::kNone};
}

}  // namespace hotsort::gen::wgsl
