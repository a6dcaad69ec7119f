#include "runtime/core/selection.h"

#include <cstdio>

namespace hotsort::runtime {

using format::Operation;

static_assert(operation_bit(Operation::kSort) == HOTSORT_OPERATION_SORT);
static_assert(operation_bit(Operation::kJobs) == HOTSORT_OPERATION_JOBS);
static_assert(operation_bit(Operation::kUnique) == HOTSORT_OPERATION_UNIQUE);
static_assert(format::kMaxNameBytes == HOTSORT_MAX_NAME_BYTES);

namespace {

HotSortResult open_bundle(const Reporter& reporter, const HotSortTargetInfo& info,
                          format::Bundle& bundle) {
  HOTSORT_TRY(check_given(reporter, info.bundle != nullptr, "bundle"));
  const format::Fault fault = bundle.open(info.bundle, info.bundle_bytes);
  return fault ? reporter.fail(fault) : HOTSORT_SUCCESS;
}

}  // namespace

uint32_t closeness(const format::Target& target, const Abilities& device) {
  enum Tier : uint32_t { kForeign, kPortable, kGeneric, kSibling, kVendor, kDevice };
  Tier tier = kForeign;
  if (target.vendor_id == 0) {
    tier = target.requirements.lanes == 0 ? kPortable : kGeneric;
  } else if (target.vendor_id == device.vendor_id) {
    const format::Words ids = target.device_ids;
    tier = ids.size() == 0 ? kVendor : kSibling;
    for (size_t i = 0; i + 1 < ids.size(); i += 2) {
      if (device.device_id >= ids[i] && device.device_id <= ids[i + 1]) tier = kDevice;
    }
  }
  const uint32_t lanes = target.requirements.lanes;
  return tier << 8 | (lanes != 0 && lanes < 256 ? 256 - lanes : 0);
}

HotSortResult take_bundle_types(const Reporter& reporter, HotSortTargetInfo& info) {
  format::Bundle bundle;
  HOTSORT_TRY(open_bundle(reporter, info, bundle));
  const format::Target first = *bundle.targets();
  for (const format::Target target : bundle.targets()) {
    if (target.key_bits != first.key_bits || target.value_bytes != first.value_bytes) {
      return reporter.fail(kInvalid,
                           "The bundle holds several widths of elements; choose one with "
                           "hotsort_create_sorter.");
    }
    for (const format::Plan plan : target.plans()) {
      if (plan.operation < Operation::kEnd) info.operations |= operation_bit(plan.operation);
    }
  }
  info.key_type = first.key_bits == 64   ? HOTSORT_KEY_U64
                  : first.key_bits == 16 ? HOTSORT_KEY_U16
                                         : HOTSORT_KEY_U32;
  info.value_bytes = first.value_bytes;
  // A sorter for images is one for floats, and the app must ask for that.
  info.operations &= ~uint32_t{HOTSORT_OPERATION_TOP_K_IMAGES};
  return HOTSORT_SUCCESS;
}

HotSortResult Selection::read(const HotSortTargetInfo* asked) {
  if (asked == nullptr) return kInvalid;
  reporter = {asked->on_error, asked->user};
  HOTSORT_TRY(read_sized(reporter, "HotSortTargetInfo", asked,
                         HOTSORT_SIZE_THROUGH(HotSortTargetInfo, user), &info, sizeof info));
  HOTSORT_TRY(check_reserved(reporter, "HotSortTargetInfo", info.reserved));
  if (info.flags & ~uint32_t{HOTSORT_TARGET_PORTABLE | HOTSORT_TARGET_BINDINGS}) {
    return reporter.fail(kInvalid, "The target flags 0x%X are unknown.", info.flags);
  }
  if (info.operations == 0) info.operations = HOTSORT_OPERATION_SORT;
  if (info.operations >= operation_bit(Operation::kEnd)) {
    return reporter.fail(kInvalid, "The operations 0x%X are unknown.", info.operations);
  }
  key_type = find_key_type(info.key_type != 0 ? info.key_type : uint32_t{HOTSORT_KEY_U32});
  if (key_type == nullptr) return reporter.fail(kInvalid, "Key type %u is unknown.", info.key_type);
  if (info.value_bytes != 0 && info.value_bytes != 4 && info.value_bytes != 8) {
    return reporter.fail(kInvalid, "Values have 0, 4 or 8 bytes, not %u.", info.value_bytes);
  }
  return open_bundle(reporter, info, bundle);
}

bool Selection::serves(const format::Target& candidate) const {
  if (candidate.key_bits != key_type->bits || candidate.value_bytes != info.value_bytes) {
    return false;
  }
  format::Plan plan;
  for (uint32_t id = 0; id < kOperationCount; ++id) {
    const auto operation = static_cast<Operation>(id);
    if (wants(operation) && !candidate.find_plan(operation, nullptr, plan)) return false;
  }
  return true;
}

bool Selection::find_best(bool portable, bool bindings, format::Target& best,
                          Sentence& refusals) const {
  bool found = false;
  for (const format::Target candidate : bundle.targets()) {
    if (!serves(candidate) || (portable && candidate.requirements.lanes != 0)) continue;
    if (binds(candidate) != bindings) continue;
    const bool named = info.config_name != nullptr;
    if (named && std::strcmp(info.config_name, candidate.name) != 0) continue;
    if (Sentence why; !abilities.meets(candidate.requirements, why, named)) {
      refusals.add("%s%s %s", refusals.empty() ? "" : "; ", candidate.name, why.text());
    } else if (!found || closeness(candidate, abilities) > closeness(best, abilities)) {
      best = candidate;
      found = true;
    }
  }
  return found;
}

HotSortResult Selection::report_absent() const {
  Sentence arguments;
  if (info.config_name != nullptr) {
    arguments.add("the config %s and ", info.config_name);
  } else if (info.flags & HOTSORT_TARGET_PORTABLE) {
    arguments.add("the config generic/portable and ");
  }
  arguments.add("--types=%s%s", key_type->name, value_suffix(info.value_bytes));
  const char* separator = " --ops=";
  for (uint32_t id = 0; id < kOperationCount; ++id) {
    const auto operation = static_cast<Operation>(id);
    if ((info.operations & operation_bit(operation)) == 0) continue;
    arguments.add("%s%s", separator, format::name_of(operation));
    separator = ",";
  }
  if (info.flags & HOTSORT_TARGET_BINDINGS) arguments.add(" --addressing=bindings");
  return reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE,
                       "The bundle has no %starget for this request; run hotsort-gen with %s.",
                       info.flags & HOTSORT_TARGET_PORTABLE ? "portable " : "", arguments.text());
}

HotSortResult Selection::pick(const Abilities& device) {
  abilities = device;
  Sentence refusals;
  const bool portable = info.flags & HOTSORT_TARGET_PORTABLE;
  // Bindings ask more of the app, so any target with addresses comes before them.
  if (!(info.flags & HOTSORT_TARGET_BINDINGS) && find_best(portable, false, target, refusals))
    return HOTSORT_SUCCESS;
  if (Sentence own; find_best(portable, true, target, own)) {
    return HOTSORT_SUCCESS;
  } else if (!own.empty()) {
    refusals = own;
  } else if (!refusals.empty() && !(device.features & HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS) &&
             !device.takes_wgsl) {
    return reporter.fail(
        HOTSORT_ERROR_DEVICE_UNFIT,
        "No target fits the device: %s. Without that, run hotsort-gen with --addressing=bindings.",
        device.supported_features & HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS
            ? "each needs bufferDeviceAddress, which was not enabled"
            : "each needs bufferDeviceAddress, which the device lacks");
  }
  if (refusals.empty()) return report_absent();
  return reporter.fail(HOTSORT_ERROR_DEVICE_UNFIT, "No target fits the device: %s.",
                       refusals.text());
}

void Selection::explain_portable(Sentence& reason) const {
  if (info.flags & HOTSORT_TARGET_PORTABLE) return reason.add("HOTSORT_TARGET_PORTABLE is set.");
  if (info.config_name != nullptr) return reason.add("config_name asks for it.");
  // Every target that is closer was refused. One of another subgroup size was never a candidate.
  format::Target missed = target;
  for (const format::Target other : bundle.targets()) {
    const uint32_t lanes = other.requirements.lanes;
    const bool could_run = lanes == abilities.lanes || abilities.can_require(lanes);
    if (could_run && serves(other) && binds(other) == binds(target) &&
        closeness(other, abilities) > closeness(missed, abilities)) {
      missed = other;
    }
  }
  if (Sentence why; !abilities.meets(missed.requirements, why)) {
    return reason.add("%s %s.", missed.name, why.text());
  }
  reason.add("The bundle has no target for this GPU, nor a generic one for subgroups of %u lanes.",
             abilities.lanes);
}

HotSortTarget Selection::describe() const {
  HotSortTarget described = {sizeof described, target.requirements.lanes};
  std::memcpy(described.config_name, target.name, std::strlen(target.name));

  described.storage_buffers = target.requirements.slots;
  if (Sentence reason; target.requirements.lanes == 0) {
    explain_portable(reason);
    std::snprintf(described.portable_reason, sizeof described.portable_reason, "%.251s",
                  reason.text());
  }

  described.features = abilities.features_for(target.requirements);
  format::Target fallback;
  if (Sentence ignored; find_best(true, binds(target), fallback, ignored)) {
    described.features |= abilities.features_for(fallback.requirements);
  }

  if (format::Plan sort; target.find_plan(Operation::kSort, nullptr, sort)) {
    described.slab_lanes = sort.property(format::Property::kSlabLanes);
    described.slab_rows = sort.property(format::Property::kSlabRows);
    described.block_count = sort.property(format::Property::kBlockCount);
  }
  return described;
}

Sorter Selection::sorter(uint32_t max_count) const {
  return {
      reporter,     abilities, key_type, info.value_bytes, max_count != 0 ? max_count : UINT32_MAX,
      binds(target)};
}

HotSortResult Selection::find_plan(Operation operation, const char* algorithm,
                                   format::Plan& plan) const {
  if (target.find_plan(operation, operation == Operation::kSort ? algorithm : nullptr, plan)) {
    return HOTSORT_SUCCESS;
  }
  Sentence known;
  for (const format::Plan other : target.plans()) {
    if (other.operation == operation) known.add("%s%s", known.empty() ? "" : ", ", other.name);
  }
  return reporter.fail(
      HOTSORT_ERROR_NOT_IN_BUNDLE,
      "The target %s has no algorithm \"%s\", only %s; see hotsort-gen --algorithms.", target.name,
      algorithm, known.text());
}

}  // namespace hotsort::runtime
