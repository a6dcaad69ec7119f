// What a caller tells a plan. The numbers are part of the bundle format: append only, and let zero
// mean what happened before the input existed.
#pragma once

#include <cstdint>

namespace hotsort::format {

enum class Operation : uint32_t { kSelfTest, kSort, kEnd };

enum class Input : uint32_t {
  kCount,
  kKeyKind,
  kDescending,
  kKeysIn,
  kKeysOut,
  kValuesIn,
  kValuesOut,
  kScratch,
  kCountOnDevice,
  kCountAddress,
  kTypicalCount,
  kArgsort,
  kNoKeyOutput,
  kTiesByValue,
  kUnusedValueBits,
  kIgnoredLowBits,
  kIgnoredHighBits,
  kNoScratch,
  kSlabOrder,
  kEnd
};

// The values of Input::kKeyKind.
enum class KeyKind : uint32_t { kUnsigned, kSigned, kFloat };

// For messages: what a request with a nonzero `input` asks for.
const char* describe(Input input);
// As `hotsort-gen --ops` spells it.
const char* name_of(Operation operation);

class Inputs {
 public:
  uint64_t& operator[](Input input) { return values_[static_cast<uint32_t>(input)]; }
  uint64_t operator[](Input input) const { return values_[static_cast<uint32_t>(input)]; }

 private:
  uint64_t values_[static_cast<uint32_t>(Input::kEnd)] = {};
};

}  // namespace hotsort::format
