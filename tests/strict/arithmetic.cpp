#include "tests/strict/arithmetic.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>

namespace hotsort::strict {
namespace {

using Word = uint32_t;

template <class Function>
Lanewise lanewise(Function /*function*/) {
  return [](Word* __restrict out, const Word* a, const Word* b, const Word* c, size_t count) {
    for (size_t i = 0; i < count; ++i) out[i] = static_cast<Word>(Function{}(a[i], b[i], c[i]));
  };
}

#define OF_ABC(expression) \
  lanewise([](Word a, [[maybe_unused]] Word b, [[maybe_unused]] Word c) { return (expression); })

int32_t as_signed(Word word) { return static_cast<int32_t>(word); }
Word top_bit(Word word) { return std::bit_width(word) - 1; }

}  // namespace

Lanewise core_operation(spv::Op opcode) {
  switch (opcode) {
    case spv::OpIAdd:
    case spv::OpAtomicIAdd:
    case spv::OpGroupNonUniformIAdd: return OF_ABC(a + b);
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr:
    case spv::OpAtomicOr:
    case spv::OpGroupNonUniformBitwiseOr: return OF_ABC(a | b);
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd:
    case spv::OpAtomicAnd: return OF_ABC(a & b);
    case spv::OpBitwiseXor:
    case spv::OpAtomicXor: return OF_ABC(a ^ b);
    case spv::OpAtomicUMin:
    case spv::OpGroupNonUniformUMin: return OF_ABC(std::min(a, b) + 0);
    case spv::OpAtomicUMax:
    case spv::OpGroupNonUniformUMax: return OF_ABC(std::max(a, b) + 0);
    case spv::OpAtomicStore:
    case spv::OpAtomicExchange: return OF_ABC((void(a), b));
    case spv::OpAtomicCompareExchange: return OF_ABC(a == c ? b : a);
    case spv::OpISub: return OF_ABC(a - b);
    case spv::OpSNegate: return OF_ABC(0 - a);
    case spv::OpIMul: return OF_ABC(a * b);
    case spv::OpUDiv: return OF_ABC(b != 0 ? a / b : noise(a));
    case spv::OpUMod: return OF_ABC(b != 0 ? a % b : noise(a));
    case spv::OpSMod: return OF_ABC(as_signed(a | b) >= 0 && b != 0 ? a % b : noise(a));
    case spv::OpIAddCarry: return OF_ABC(a + b < a);
    case spv::OpUMulExtended: return OF_ABC(uint64_t{a} * b >> 32);
    case spv::OpNot: return OF_ABC(~a);
    case spv::OpLogicalNot: return OF_ABC(a ^ 1);
    case spv::OpShiftLeftLogical: return OF_ABC(b < 32 ? a << b : noise(a + b));
    case spv::OpShiftRightLogical: return OF_ABC(b < 32 ? a >> b : noise(a + b));
    case spv::OpShiftRightArithmetic:
      return OF_ABC(b < 32 ? static_cast<Word>(as_signed(a) >> b) : noise(a + b));
    case spv::OpBitFieldUExtract:
      return OF_ABC(uint64_t{b} + c <= 32 ? uint64_t{a} >> b & ((uint64_t{1} << c) - 1) : noise(a));
    case spv::OpBitCount: return OF_ABC(std::popcount(a));
    case spv::OpSelect: return OF_ABC(a != 0 ? b : c);
    case spv::OpIEqual:
    case spv::OpLogicalEqual: return OF_ABC(a == b);
    case spv::OpINotEqual:
    case spv::OpLogicalNotEqual: return OF_ABC(a != b);
    case spv::OpULessThan: return OF_ABC(a < b);
    case spv::OpULessThanEqual: return OF_ABC(a <= b);
    case spv::OpUGreaterThan: return OF_ABC(a > b);
    case spv::OpUGreaterThanEqual: return OF_ABC(a >= b);
    case spv::OpSLessThan: return OF_ABC(as_signed(a) < as_signed(b));
    case spv::OpSLessThanEqual: return OF_ABC(as_signed(a) <= as_signed(b));
    case spv::OpSGreaterThan: return OF_ABC(as_signed(a) > as_signed(b));
    case spv::OpSGreaterThanEqual: return OF_ABC(as_signed(a) >= as_signed(b));
    // What lane `b` adds to word `c` of a ballot.
    case spv::OpGroupNonUniformBallot: return OF_ABC(b / 32 == c ? a << b % 32 : 0);
    default: return nullptr;
  }
}

Lanewise glsl_operation(uint32_t instruction) {
  switch (instruction) {
    case GLSLstd450UMin: return core_operation(spv::OpAtomicUMin);
    case GLSLstd450UMax: return core_operation(spv::OpAtomicUMax);
    case GLSLstd450SMin: return OF_ABC(as_signed(a) < as_signed(b) ? a : b);
    case GLSLstd450SMax: return OF_ABC(as_signed(a) < as_signed(b) ? b : a);
    case GLSLstd450UClamp: return OF_ABC(b <= c ? std::clamp(a, b, c) : noise(a));
    case GLSLstd450FindILsb: return OF_ABC(top_bit(a & (0 - a)));
    case GLSLstd450FindUMsb: return OF_ABC(top_bit(a));
    case GLSLstd450FindSMsb: return OF_ABC(top_bit(as_signed(a) < 0 ? ~a : a));
    default: return nullptr;
  }
}

Lanewise shift_pair_right() { return OF_ABC(c < 64 ? (uint64_t{b} << 32 | a) >> c : noise(a + c)); }

}  // namespace hotsort::strict
