#include "gen/plan/value.h"

#include <algorithm>
#include <bit>

namespace hotsort::gen {
namespace {

using format::Opcode;

Value binary(Opcode opcode, const Value& a, const Value& b) {
  return Graph::apply(opcode, a, b, a);
}

Value truth(const Value& a) { return Graph::is_boolean(a) ? a : Value(0) < a; }

std::optional<Value> simplify(Opcode opcode, const Value& a, const Value& b, const Value& c) {
  const auto is = [](const Value& value, uint64_t constant) {
    return value.constant() == constant;
  };
  switch (opcode) {
    case Opcode::kAdd:
    case Opcode::kOr:
    case Opcode::kXor:
      if (is(a, 0)) return b;
      [[fallthrough]];
    case Opcode::kSubtract:
    case Opcode::kShiftLeft:
    case Opcode::kShiftRight:
      if (is(b, 0)) return a;
      break;
    case Opcode::kMultiply:
    case Opcode::kAnd:
      if (is(a, 0) || is(b, 0)) return Value(0);
      if (is(a, 1) && (opcode == Opcode::kMultiply || Graph::is_boolean(b))) return b;
      if (is(b, 1) && (opcode == Opcode::kMultiply || Graph::is_boolean(a))) return a;
      break;
    case Opcode::kDivide:
      if (is(b, 1)) return a;
      break;
    case Opcode::kSelect:
      if (a.constant()) return is(a, 0) ? c : b;
      break;
    default: break;
  }
  return std::nullopt;
}

// Bounds that always hold; where an operation may wrap, that is the whole range.
Range bound_of(Opcode opcode, Range a, Range b, Range c) {
  if (a.low == a.high && b.low == b.high && c.low == c.high) {
    const uint64_t exact = format::apply(opcode, a.low, b.low, c.low);
    return {exact, exact};
  }
  const auto rising = [&] {
    return Range{format::apply(opcode, a.low, b.low, 0), format::apply(opcode, a.high, b.high, 0)};
  };
  const auto falling_in_b = [&] {
    return Range{format::apply(opcode, a.low, b.high, 0), format::apply(opcode, a.high, b.low, 0)};
  };
  const auto width = [](uint64_t number) { return static_cast<uint64_t>(std::bit_width(number)); };
  switch (opcode) {
    case Opcode::kAdd: return a.high + b.high >= a.high ? rising() : Range{};
    case Opcode::kSubtract: return a.low >= b.high ? falling_in_b() : Range{};
    case Opcode::kMultiply: return width(a.high) + width(b.high) <= 64 ? rising() : Range{};
    case Opcode::kDivide: return b.low > 0 ? falling_in_b() : Range{0, a.high};
    case Opcode::kShiftLeft: return b.high < 64 - width(a.high) ? rising() : Range{};
    case Opcode::kShiftRight: return falling_in_b();
    case Opcode::kAnd:
      return a.high <= 1 && b.high <= 1 ? rising() : Range{0, std::min(a.high, b.high)};
    case Opcode::kOr: return a.high <= 1 && b.high <= 1 ? rising() : Range{std::max(a.low, b.low)};
    case Opcode::kLess: return {a.high < b.low, a.low < b.high};
    case Opcode::kEqual: return {0, a.low <= b.high && b.low <= a.high};
    case Opcode::kSelect:
      if (a.low > 0 || a.high == 0) return a.low > 0 ? b : c;
      return {std::min(b.low, c.low), std::max(b.high, c.high)};
    case Opcode::kBitWidth: return rising();
    default: return {};
  }
}

// min() and max() choose between the two sides of their own comparison, which bounds them better
// than any other choice.
std::optional<Range> bound_of_extreme(const Graph::Node& choice, const Graph::Node& condition,
                                      Range then, Range otherwise) {
  if (choice.opcode != Opcode::kSelect || condition.opcode != Opcode::kLess) return std::nullopt;
  const std::pair sides(condition.operands[0], condition.operands[1]);
  if (sides == std::pair(choice.operands[1], choice.operands[2]))
    return Range{std::min(then.low, otherwise.low), std::min(then.high, otherwise.high)};
  if (sides == std::pair(choice.operands[2], choice.operands[1]))
    return Range{std::max(then.low, otherwise.low), std::max(then.high, otherwise.high)};
  return std::nullopt;
}

}  // namespace

Value Graph::input(format::Input input, uint64_t limit) {
  if (limit == 0) return 0;
  return {*this, intern({Opcode::kInput, {static_cast<uint64_t>(input), limit, 0}, limit == 1})};
}

Value Graph::apply(Opcode opcode, const Value& a, const Value& b, const Value& c) {
  Graph* graph = a.graph_ != nullptr ? a.graph_ : b.graph_ != nullptr ? b.graph_ : c.graph_;
  if (graph == nullptr) return format::apply(opcode, a.bits_, b.bits_, c.bits_);
  if (const std::optional<Value> simpler = simplify(opcode, a, b, c)) return *simpler;
  const bool logical = opcode == Opcode::kAnd || opcode == Opcode::kOr || opcode == Opcode::kXor;
  const bool boolean = opcode == Opcode::kLess || opcode == Opcode::kEqual ||
                       (logical && is_boolean(a) && is_boolean(b));
  return {
      *graph,
      graph->intern({opcode, {graph->node_of(a), graph->node_of(b), graph->node_of(c)}, boolean})};
}

bool Graph::is_boolean(const Value& value) {
  return value.graph_ != nullptr ? value.graph_->nodes_[value.bits_].boolean : value.bits_ <= 1;
}

uint32_t Graph::node_of(const Value& value) {
  if (value.graph_ != nullptr) return static_cast<uint32_t>(value.bits_);
  return intern({Opcode::kConstant, {value.bits_, 0, 0}});
}

uint32_t Graph::intern(const Node& node) {
  const auto [place, fresh] = known_.try_emplace({node.opcode, node.operands}, nodes_.size());
  if (fresh) nodes_.push_back(node);
  return place->second;
}

std::vector<uint64_t> Graph::evaluate(const format::Inputs& inputs) const {
  std::vector<uint64_t> values;
  values.reserve(nodes_.size());
  for (const Node& node : nodes_) {
    const auto [a, b, c] = node.operands;
    values.push_back(node.opcode == Opcode::kConstant ? a
                     : node.opcode == Opcode::kInput
                         ? inputs[static_cast<format::Input>(a)]
                         : format::apply(node.opcode, values[a], values[b], values[c]));
  }
  return values;
}

std::vector<Range> Graph::bound(Range count) const {
  std::vector<Range> ranges;
  ranges.reserve(nodes_.size());
  for (const Node& node : nodes_) {
    const auto [a, b, c] = node.operands;
    if (!node.is_leaf()) {
      const std::optional<Range> extreme = bound_of_extreme(node, nodes_[a], ranges[b], ranges[c]);
      ranges.push_back(extreme ? *extreme : bound_of(node.opcode, ranges[a], ranges[b], ranges[c]));
    } else if (node.opcode == Opcode::kConstant) {
      ranges.push_back({a, a});
    } else {
      ranges.push_back(static_cast<format::Input>(a) == format::Input::kCount ? count
                                                                              : Range{0, b});
    }
  }
  return ranges;
}

Value operator+(const Value& a, const Value& b) { return binary(Opcode::kAdd, a, b); }
Value operator-(const Value& a, const Value& b) { return binary(Opcode::kSubtract, a, b); }
Value operator*(const Value& a, const Value& b) { return binary(Opcode::kMultiply, a, b); }
Value operator/(const Value& a, const Value& b) { return binary(Opcode::kDivide, a, b); }
Value operator%(const Value& a, const Value& b) { return a - a / b * b; }
Value operator&(const Value& a, const Value& b) { return binary(Opcode::kAnd, a, b); }
Value operator|(const Value& a, const Value& b) { return binary(Opcode::kOr, a, b); }
Value operator^(const Value& a, const Value& b) { return binary(Opcode::kXor, a, b); }
Value operator<<(const Value& a, const Value& b) { return binary(Opcode::kShiftLeft, a, b); }
Value operator>>(const Value& a, const Value& b) { return binary(Opcode::kShiftRight, a, b); }

Value operator<(const Value& a, const Value& b) { return binary(Opcode::kLess, a, b); }
Value operator>(const Value& a, const Value& b) { return b < a; }
Value operator<=(const Value& a, const Value& b) { return !(b < a); }
Value operator>=(const Value& a, const Value& b) { return !(a < b); }
Value operator==(const Value& a, const Value& b) { return binary(Opcode::kEqual, a, b); }
Value operator!=(const Value& a, const Value& b) { return !(a == b); }
Value operator!(const Value& a) { return a == Value(0); }
Value operator&&(const Value& a, const Value& b) { return truth(a) & truth(b); }
Value operator||(const Value& a, const Value& b) { return truth(a) | truth(b); }

Value select(const Value& condition, const Value& then, const Value& otherwise) {
  return Graph::apply(Opcode::kSelect, condition, then, otherwise);
}
Value min(const Value& a, const Value& b) { return select(a < b, a, b); }
Value max(const Value& a, const Value& b) { return a.constant() == 0 ? b : select(a < b, b, a); }
Value ceil_div(const Value& a, const Value& b) { return (a + (b - 1)) / b; }
Value round_up(const Value& a, const Value& multiple) { return ceil_div(a, multiple) * multiple; }
Value ceil_log2(const Value& a) {
  const Value below = max(a, 1) - 1;
  return binary(Opcode::kBitWidth, below, below);
}

}  // namespace hotsort::gen
