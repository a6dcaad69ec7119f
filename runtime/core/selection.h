// Picks a bundle's target for a device: by hard requirements, then by the closest match.
#pragma once

#include "runtime/core/sorter.h"

namespace hotsort::runtime {

// The API's bit for an operation. Every sorter has the self-test, which has none.
constexpr uint32_t operation_bit(format::Operation operation) {
  return 1U << static_cast<uint32_t>(operation) >> 1;
}

inline bool binds(const format::Target& target) {
  return (target.requirements.features & format::kBindings) != 0;
}

// Higher is closer: the device's own config, its vendor's, a generic one, the portable one, and
// last another vendor's. Among equals the narrowest subgroup wins, where a lane has the most
// registers.
uint32_t closeness(const format::Target& target, const Abilities& device);

// Fills in the key type, value bytes and operations of `info` from its bundle, which must hold one
// width of elements.
HotSortResult take_bundle_types(const Reporter& reporter, HotSortTargetInfo& info);

struct Selection {
  HotSortTargetInfo info = {};  // With its defaults filled in.
  Reporter reporter;
  Abilities abilities;
  const KeyType* key_type = nullptr;
  format::Bundle bundle;
  format::Target target;

  // Opens the bundle, and checks all of `asked` but the members that lead to the device.
  HotSortResult read(const HotSortTargetInfo* asked);
  HotSortResult pick(const Abilities& device);

  // These are about the pick. The first lists no extensions, and the second has no plans yet.
  HotSortTarget describe() const;
  Sorter sorter(uint32_t max_count) const;
  // `algorithm` is for the sort, and may be null.
  HotSortResult find_plan(format::Operation operation, const char* algorithm,
                          format::Plan& plan) const;

  bool wants(format::Operation operation) const {
    return operation == format::Operation::kSelfTest ||
           (info.operations & operation_bit(operation));
  }

 private:
  bool serves(const format::Target& candidate) const;
  bool find_best(bool portable, bool bindings, format::Target& best, Sentence& refusals) const;
  HotSortResult report_absent() const;
  void explain_portable(Sentence& reason) const;
};

}  // namespace hotsort::runtime
