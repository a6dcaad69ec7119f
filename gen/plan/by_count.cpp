#include "gen/plan/by_count.h"

namespace hotsort::gen {

void Alternatives::add(const Value& possible, const std::function<void(Scratch&)>& body) {
  Scratch own = start_;
  body(own);
  scratch_.cover(select(possible, own.bytes(), 0));
}

void ByCount::up_to(const Value& last, const std::function<void()>& body) {
  plan_.when(count_ > taken() && (is_open(last) || count_ <= last), body);
  taken_.emplace(max(taken(), last));
}

void ByCount::up_to(const Value& last, Alternatives& scratch, const ScratchBody& body) {
  const Value count = is_open(last) ? count_ : min(count_, last);
  scratch.add(count > taken(), [&](Scratch& own) { up_to(last, [&] { body(count, own); }); });
}

}  // namespace hotsort::gen
