#include "tests/strict/memory.h"

#include "gen/support/error.h"
#include "tests/strict/arithmetic.h"

namespace hotsort::strict {
namespace {

constexpr const char* kUseNames[] = {"read", "atomic read", "write", "atomic write"};

constexpr bool writes(Use use) { return use == kWrite || use == kAtomicWrite; }
constexpr bool is_atomic(Use use) { return use == kAtomicRead || use == kAtomicWrite; }
constexpr bool conflict(Use a, Use b) {
  return (writes(a) || writes(b)) && !(is_atomic(a) && is_atomic(b));
}

}  // namespace

Memory::Memory(size_t words, bool is_shared)
    : words_(words),
      histories_(static_cast<History*>(std::calloc(words + 1, sizeof(History))), std::free),
      is_shared_(is_shared) {
  if (histories_ == nullptr) throw std::bad_alloc();
  for (size_t word = 0; word < words; ++word) words_[word] = noise(word);
}

bool Memory::precedes(const Users& users, uint32_t invocation, const Clock& clock) const {
  if (users.time < clock.workgroup_start) return is_shared_ || users.time < clock.pipeline_barrier;
  if (users.first == invocation && users.last == invocation) return true;
  if (!is_shared_) return users.time < clock.visible_before;
  const uint32_t subgroup = invocation >> clock.lanes_log2;
  const bool in_subgroup = users.first >> clock.lanes_log2 == static_cast<int>(subgroup) &&
                           users.last >> clock.lanes_log2 == static_cast<int>(subgroup);
  return users.time < clock.workgroup_barrier ||
         (in_subgroup && users.time < clock.subgroup_barrier[subgroup]);
}

uint32_t& Memory::touch(size_t word, Use use, uint32_t invocation, const Clock& clock) {
  History& history = histories_[word];
  for (const Use earlier : {kRead, kAtomicRead, kWrite, kAtomicWrite}) {
    const Users& users = history[earlier];
    if (!conflict(use, earlier) || precedes(users, invocation, clock)) continue;
    throw Error("its ", kUseNames[use], " of word ", word, " of ", is_shared_ ? "shared" : "device",
                " memory races with the ", kUseNames[earlier], " of ",
                users.time < clock.workgroup_start ? std::string("another workgroup")
                : users.first == users.last        ? concat("invocation ", users.first)
                                                   : "other invocations");
  }
  Users& users = history[use];
  const auto self = static_cast<uint16_t>(invocation);
  if (precedes(users, invocation, clock)) {
    users = {clock.now, self, self};
  } else if (users.time >= clock.workgroup_start) {
    users = {clock.now, std::min(users.first, self), std::max(users.last, self)};
  }
  return words_[word];
}

}  // namespace hotsort::strict
