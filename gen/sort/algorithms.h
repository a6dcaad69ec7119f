// The sort algorithms. All give the same bits for the same request.
#pragma once

#include <span>

#include "gen/plan/by_count.h"
#include "gen/sort/request.h"

namespace hotsort::gen {

// Steps that share another algorithm's barriers: see SortAlgorithm::guests.
struct Guest {
  Value present;
  std::array<std::function<void()>, 3> phases;  // Each adds steps with no barrier.
};

struct SortAlgorithm {
  enum class Memory {
    kScratch,
    kNoScratch,   // A request that forbids scratch gets it at any count.
    kOutOfPlace,  // It takes no scratch, and serves no sort in place.
  };

  const char* name;  // As a band of `auto` names it.
  // The name that forces it, together with the others of that family, as in `--algorithm`. One that
  // cannot sort in place has none.
  const char* family;
  const char* section;  // Of the config.
  Memory memory;

  // The largest count for which it serves `request`, whose own count it must not read. Only one
  // that is kOutOfPlace may look at `alone`. Null means every count of every request.
  Value (*max_count)(const Target& target, const SortRequest& request);

  // If not null: the counts that it takes in `auto`, ahead of the config's bands.
  Range (*own_band)(const Target& target);

  // Adds the steps for a count of at least 1, with a barrier between any two that need one, and
  // takes what it needs from `scratch`. What it takes must not shrink as the count grows. One that
  // ends its family must refuse what it does not serve.
  void (*plan)(const Target& target, PlanBuilder& plan, const SortRequest& request,
               Scratch& scratch);

  // With a count on the device, a guest's steps share the barriers of a host, which has the band of
  // the capacity. Only one of the two does anything: the guest if the live count is at most
  // `device_count.guest_up_to`, which is 0 or one that it serves.
  //
  // If not null: its guests for such a request. Their scratch may be the host's too.
  std::vector<Guest> (*guests)(const Target& target, PlanBuilder& plan, const SortRequest& request,
                               Alternatives& scratch);
  // If not null: the capacity above which it can be a host. It then has two barriers at
  // least, and calls `after_first_barrier`.
  uint32_t (*hosts_above)(const Target& target);
};

extern const SortAlgorithm kRankSort, kBitonicSort, kRadixSort, kSampleSort, kPrefixSort;

// In a family, the first that serves a request takes it.
std::span<const SortAlgorithm* const> sort_algorithms();
std::vector<std::string> sort_families();

}  // namespace hotsort::gen
