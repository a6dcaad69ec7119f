#include "runtime/format/spirv.h"

#include <initializer_list>

#include "runtime/format/plan.h"

namespace hotsort::format {
namespace {

// SPIR-V's numbers.
enum Op : uint32_t {
  kTypeVector = 23,
  kTypeStruct = 30,
  kTypePointer = 32,
  kFunction = 54,
  kVariable = 59,
  kMemberDecorate = 72
};
constexpr uint32_t kModuleHeaderWords = 5, kPushConstant = 9, kOffset = 35;

// The operands of the first declaration that has `wanted` from operand `first` on, or none.
Words find(Words spirv, Op opcode, std::initializer_list<uint32_t> wanted, size_t first = 0) {
  Cursor cursor(spirv);
  for (cursor.take(kModuleHeaderWords); !cursor.done();) {
    const uint32_t head = cursor.word();
    if ((head & 0xFFFF) == kFunction) break;
    const Words operands = cursor.take((head >> 16) - 1);
    bool matches = (head & 0xFFFF) == opcode;
    for (size_t at = first; const uint32_t word : wanted) matches &= operands[at++] == word;
    if (matches) return operands;
  }
  return {};
}

}  // namespace

uint32_t find_push_addresses(Words spirv) {
  const Words variable = find(spirv, kVariable, {kPushConstant}, 2);  // Type, id, storage class.
  const Words pointer = find(spirv, kTypePointer, {variable[0]});     // Id, storage class, pointee.
  const Words block = find(spirv, kTypeStruct, {pointer[2]});         // Id, each member's type.
  uint32_t addresses = 0;
  for (uint32_t member = 0; member + 1 < block.size() && member < kMaxPushWords; ++member) {
    if (find(spirv, kTypeVector, {block[member + 1]}).size() == 0) continue;
    const uint32_t word = find(spirv, kMemberDecorate, {block[0], member, kOffset})[3] / 4;
    if (word + 1 < kMaxPushWords) addresses |= 1U << word;
  }
  return addresses;
}

}  // namespace hotsort::format
