// The symbolic integer that planners compute with: 64 bits, unsigned, wrapping.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "runtime/format/plan.h"

namespace hotsort::gen {

class Graph;

// A constant, or a node of a Graph. It has no assignment and no conversion to bool, so that a
// planner cannot branch on what is known only at record time: use PlanBuilder::when and select.
class Value {
 public:
  Value(uint64_t constant) : bits_(constant) {}  // NOLINT(google-explicit-constructor)
  Value(const Value&) = default;
  Value& operator=(const Value&) = delete;

  std::optional<uint64_t> constant() const {
    return graph_ == nullptr ? std::optional(bits_) : std::nullopt;
  }

 private:
  friend class Graph;
  Value(Graph& graph, uint32_t node) : graph_(&graph), bits_(node) {}

  Graph* graph_ = nullptr;
  uint64_t bits_;
};

struct Range {
  uint64_t low = 0;
  uint64_t high = UINT64_MAX;
};

// Values in the order of their making, with constants folded and equal expressions shared.
class Graph {
 public:
  struct Node {
    format::Opcode opcode;
    std::array<uint64_t, 3> operands;  // Nodes; or else a constant, or an input and its limit.
    bool boolean = false;

    bool is_leaf() const { return opcode <= format::Opcode::kInput; }
  };

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Value input(format::Input input, uint64_t limit);
  static Value apply(format::Opcode opcode, const Value& a, const Value& b, const Value& c);
  static bool is_boolean(const Value& value);

  uint32_t node_of(const Value& value);
  const std::vector<Node>& nodes() const { return nodes_; }

  // Every node's value.
  std::vector<uint64_t> evaluate(const format::Inputs& inputs) const;
  // Bounds on every node's value, over all inputs whose count lies in `count`.
  std::vector<Range> bound(Range count) const;

 private:
  uint32_t intern(const Node& node);

  std::vector<Node> nodes_;
  std::map<std::pair<format::Opcode, std::array<uint64_t, 3>>, uint32_t> known_;
};

Value operator+(const Value& a, const Value& b);
Value operator-(const Value& a, const Value& b);
Value operator*(const Value& a, const Value& b);
Value operator/(const Value& a, const Value& b);  // x / 0 is 0.
Value operator%(const Value& a, const Value& b);
Value operator&(const Value& a, const Value& b);
Value operator|(const Value& a, const Value& b);
Value operator^(const Value& a, const Value& b);
Value operator<<(const Value& a, const Value& b);
Value operator>>(const Value& a, const Value& b);

// These give 0 or 1. Both sides of && and || are always computed.
Value operator<(const Value& a, const Value& b);
Value operator>(const Value& a, const Value& b);
Value operator<=(const Value& a, const Value& b);
Value operator>=(const Value& a, const Value& b);
Value operator==(const Value& a, const Value& b);
Value operator!=(const Value& a, const Value& b);
Value operator!(const Value& a);
Value operator&&(const Value& a, const Value& b);
Value operator||(const Value& a, const Value& b);

Value select(const Value& condition, const Value& then, const Value& otherwise);
Value min(const Value& a, const Value& b);
Value max(const Value& a, const Value& b);
Value ceil_div(const Value& a, const Value& b);
Value round_up(const Value& a, const Value& multiple);
Value ceil_log2(const Value& a);  // 0 for 0.

}  // namespace hotsort::gen
