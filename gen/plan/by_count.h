// Plans that take one of several ways.
#pragma once

#include "gen/plan/builder.h"

namespace hotsort::gen {

// Ways of which at most one runs, and which therefore share their scratch. Take nothing else from
// that until the last is added.
class Alternatives {
 public:
  explicit Alternatives(Scratch& scratch) : scratch_(scratch), start_(scratch) {}

  // What `body` takes counts only if `possible` holds.
  void add(const Value& possible, const std::function<void(Scratch&)>& body);

 private:
  Scratch& scratch_;
  const Scratch start_;
};

// A ladder of counts. Each rung takes those above the rung before it, up to its own last.
class ByCount {
 public:
  ByCount(PlanBuilder& plan, const Value& count) : plan_(plan), count_(count) {}

  void up_to(const Value& last, const std::function<void()>& body);
  void rest(const std::function<void()>& body) { up_to(plan_.max_count(), body); }

  // A scratch size also serves every smaller count, so it covers each rung that the count has
  // reached or passed. For that, `body` gets the count cut to `last`: the count itself wherever its
  // steps run. What it takes must not shrink as that grows.
  using ScratchBody = std::function<void(const Value& count, Scratch&)>;
  void up_to(const Value& last, Alternatives& scratch, const ScratchBody& body);
  void rest(Alternatives& scratch, const ScratchBody& body) {
    up_to(plan_.max_count(), scratch, body);
  }

  // The last count that a rung has taken so far.
  const Value& taken() const { return *taken_; }

 private:
  bool is_open(const Value& last) const { return last.constant() >= plan_.max_count(); }

  PlanBuilder& plan_;
  const Value count_;
  std::optional<Value> taken_ = 0;
};

}  // namespace hotsort::gen
