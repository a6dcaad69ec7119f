#include "gen/wgsl/uniformity.h"

#include <algorithm>

namespace hotsort::gen::wgsl {
namespace {

// A graph of what depends on what. A node is a value, or the control flow at some place. A variable
// is one node for all its assignments, which is coarser than WGSL's analysis.
class Dependences {
 public:
  using Node = uint32_t;
  using Kind = Statement::Kind;

  // After `if (c) { continue; }`, the rest of the turn truly depends on c. By WGSL's rules, all
  // later turns do too.
  enum class Rules { kTrue, kWgsl };

  struct Branch {
    Statement* statement;
    Node condition, flow;  // The flow in its bodies. That does not yet depend on the condition.
  };

  Dependences(Body& kernel, Rules rules) : rules_(rules) {
    std::vector<Jump> jumps;
    walk(kernel, add({}), jumps);
  }

  // In the order of the kernel's text.
  const std::vector<Branch>& branches() const { return branches_; }
  void depend(Node node, Node on) { inputs_[node].push_back(on); }
  Node barriers() const { return barriers_; }

  std::vector<bool> needed_by_barriers() const { return reach(inputs_, barriers_); }
  std::vector<bool> varying() const {
    std::vector<std::vector<Node>> users(inputs_.size());
    for (Node node = 0; node < inputs_.size(); ++node) {
      for (const Node input : inputs_[node]) users[input].push_back(node);
    }
    return reach(users, varies_);
  }

 private:
  struct Jump {
    Kind kind;
    Node flow;
  };

  static std::vector<bool> reach(const std::vector<std::vector<Node>>& edges, Node first) {
    std::vector<bool> reached(edges.size());
    for (std::vector<Node> open = {first}; !open.empty();) {
      const Node node = open.back();
      open.pop_back();
      if (reached[node]) continue;
      reached[node] = true;
      open.insert(open.end(), edges[node].begin(), edges[node].end());
    }
    return reached;
  }

  Node add(std::vector<Node> inputs) {
    inputs_.push_back(std::move(inputs));
    return static_cast<Node>(inputs_.size() - 1);
  }

  Node node_of(uint32_t value) {
    const auto [place, fresh] = of_value_.try_emplace(value);
    if (fresh) place->second = add({});
    return place->second;
  }

  Node evaluate(const Code& code, Node flow) {
    std::vector<Node> inputs = {flow};
    if (code.effect >= Effect::kVaries) inputs.push_back(varies_);
    for (const Mention& input : mentions_in(code.text)) inputs.push_back(node_of(input.value));
    return add(std::move(inputs));
  }

  Node branch(Statement& statement, Node flow) {
    branches_.push_back({&statement, evaluate(statement.code, flow), add({flow})});
    return branches_.back().flow;
  }

  // Returns the flow at the end of the body, and adds the jumps that leave it.
  Node walk(Body& body, Node flow, std::vector<Jump>& jumps) {
    for (Statement& statement : body) {
      switch (statement.kind) {
        case Kind::kCompute:
        case Kind::kAssign:
          if (statement.code.effect == Effect::kBarrier) depend(barriers_, flow);
          if (statement.value != 0)
            depend(node_of(statement.value), evaluate(statement.code, flow));
          break;
        case Kind::kBreakIf:
          flow = branch(statement, flow);
          jumps.push_back({Kind::kBreak, flow});
          break;
        case Kind::kContinuing:
          // Those that left the turn early are back.
          flow =
              walk(statement.bodies[0], rules_ == Rules::kTrue ? loop_heads_.back() : flow, jumps);
          break;
        case Kind::kIf:
        case Kind::kSwitch:
        case Kind::kLoop: flow = walk_construct(statement, flow, jumps); break;
        default: jumps.push_back({statement.kind, flow});
      }
    }
    return flow;
  }

  Node walk_construct(Statement& statement, Node before, std::vector<Jump>& outer_jumps) {
    const bool loops = statement.kind == Kind::kLoop;
    const Node inside = loops ? add({before}) : branch(statement, before);
    if (loops) loop_heads_.push_back(inside);
    std::vector<Jump> jumps;
    std::vector<Node> ends;
    ends.reserve(statement.bodies.size());
    for (Body& body : statement.bodies) ends.push_back(walk(body, inside, jumps));
    if (loops) {
      loop_heads_.pop_back();
      const bool repeats = can_repeat(statement.bodies[0], jumps);
      std::erase_if(jumps, [](const Jump& jump) { return jump.kind == Kind::kContinue; });
      if (rules_ == Rules::kWgsl) depend(inside, ends[0]);
      for (const Jump& jump : jumps) {
        if (repeats) depend(inside, jump.flow);
      }
    }
    if (statement.kind != Kind::kIf) {
      std::erase_if(jumps, [](const Jump& jump) { return jump.kind == Kind::kBreak; });
    }
    // Invocations meet again after a construct that none can jump out of.
    if (jumps.empty()) return before;
    if (rules_ == Rules::kTrue) ends.clear();
    for (const Jump& jump : jumps) ends.push_back(jump.flow);
    outer_jumps.insert(outer_jumps.end(), jumps.begin(), jumps.end());
    return add(std::move(ends));
  }

  static bool can_repeat(const Body& turn, const std::vector<Jump>& jumps) {
    const Kind last = turn.size() > 1 ? turn[turn.size() - 2].kind : Kind::kCompute;
    return (last != Kind::kBreak && last != Kind::kReturn) ||
           std::ranges::count(jumps, Kind::kContinue, &Jump::kind) > 0;
  }

  Rules rules_;
  std::vector<std::vector<Node>> inputs_;
  Node varies_ = add({}), barriers_ = add({});
  std::map<uint32_t, Node> of_value_;
  std::vector<Branch> branches_;
  std::vector<Node> loop_heads_;
};

}  // namespace

bool mark_broadcasts(Body& kernel) {
  const Dependences truth(kernel, Dependences::Rules::kTrue);
  const std::vector<bool> needed = truth.needed_by_barriers();
  const auto decides_barrier = [&](size_t index) { return needed[truth.branches()[index].flow]; };

  // A branch that decides a barrier ends up uniform, by proof or by a broadcast. The others pass on
  // whatever their conditions are.
  Dependences proof(kernel, Dependences::Rules::kWgsl);
  const std::vector<Dependences::Branch>& branches = proof.branches();
  for (size_t i = 0; i < branches.size(); ++i) {
    if (!decides_barrier(i)) proof.depend(branches[i].flow, branches[i].condition);
  }
  const std::vector<bool> varying = proof.varying();
  if (varying[proof.barriers()]) refuse("a barrier that follows a jump of only some invocations");

  bool any = false;
  for (size_t i = 0; i < branches.size(); ++i) {
    branches[i].statement->broadcast = decides_barrier(i) && varying[branches[i].condition];
    any = any || branches[i].statement->broadcast;
  }
  return any;
}

}  // namespace hotsort::gen::wgsl
