#include "runtime/vulkan/selection.h"

namespace hotsort::runtime {

using format::Operation;

static_assert(operation_bit(Operation::kSort) == HOTSORT_OPERATION_SORT);
static_assert(operation_bit(Operation::kJobs) == HOTSORT_OPERATION_JOBS);
static_assert(format::kMaxNameBytes == HOTSORT_MAX_NAME_BYTES);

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
  // Within a tier, the size that the driver would pick is the safer guess. But Intel always reports
  // 32, and there a lane has the most registers in the narrowest subgroup.
  constexpr uint32_t kIntel = 0x8086;
  const uint32_t best_lanes = device.vendor_id == kIntel ? device.min_lanes : device.lanes;
  return tier * 2 + (target.requirements.lanes == best_lanes);
}

HotSortResult Selection::read_info(const HotSortTargetInfo* asked) {
  constexpr HotSortResult kInvalid = HOTSORT_ERROR_INVALID_ARGUMENT;
  if (asked == nullptr) return kInvalid;
  reporter = {asked->on_error, asked->user};
  HOTSORT_TRY(read_sized(reporter, "HotSortTargetInfo", asked,
                         HOTSORT_SIZE_THROUGH(HotSortTargetInfo, user), &info, sizeof info));
  if (info.get_instance_proc_addr == nullptr || info.instance == VK_NULL_HANDLE ||
      info.physical_device == VK_NULL_HANDLE || info.bundle == nullptr) {
    return reporter.fail(kInvalid,
                         "A HotSortTargetInfo needs its bundle, get_instance_proc_addr, instance "
                         "and physical_device, and one is null.");
  }
  HOTSORT_TRY(check_reserved(reporter, "HotSortTargetInfo", info.reserved));
  if (info.flags & ~uint32_t{HOTSORT_TARGET_PORTABLE}) {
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
  return HOTSORT_SUCCESS;
}

bool Selection::serves(const format::Target& candidate) const {
  if (candidate.key_bits != key_type->bits || candidate.value_bytes != info.value_bytes) {
    return false;
  }
  format::Plan plan;
  for (uint32_t id = 0; id < static_cast<uint32_t>(Operation::kEnd); ++id) {
    const auto operation = static_cast<Operation>(id);
    if (wants(operation) && !candidate.find_plan(operation, nullptr, plan)) return false;
  }
  return true;
}

bool Selection::find_best(bool portable, format::Target& best, Sentence& refusals) const {
  bool found = false;
  for (const format::Target candidate : bundle.targets()) {
    if (!serves(candidate) || (portable && candidate.requirements.lanes != 0)) continue;
    if (info.config_name != nullptr && std::strcmp(info.config_name, candidate.name) != 0) continue;
    if (Sentence why; !abilities.meets(candidate.requirements, why)) {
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
  for (uint32_t id = 0; id < static_cast<uint32_t>(Operation::kEnd); ++id) {
    const auto operation = static_cast<Operation>(id);
    if ((info.operations & operation_bit(operation)) == 0) continue;
    arguments.add("%s%s", separator, format::name_of(operation));
    separator = ",";
  }
  return reporter.fail(HOTSORT_ERROR_NOT_IN_BUNDLE,
                       "The bundle has no %starget for this request; run hotsort-gen with %s.",
                       info.flags & HOTSORT_TARGET_PORTABLE ? "portable " : "", arguments.text());
}

HotSortResult Selection::select(const HotSortTargetInfo* asked,
                                const VkAllocationCallbacks* allocator) {
  HOTSORT_TRY(read_info(asked));
  if (const format::Fault fault = bundle.open(info.bundle, info.bundle_bytes)) {
    return reporter.fail(fault);
  }
  HOTSORT_TRY(vulkan.load(reporter, info.get_instance_proc_addr, info.instance));
  HOTSORT_TRY(abilities.query(reporter, vulkan, info, allocator));
  Sentence refusals;
  if (find_best(info.flags & HOTSORT_TARGET_PORTABLE, target, refusals)) return HOTSORT_SUCCESS;
  if (refusals.empty()) return report_absent();
  return reporter.fail(HOTSORT_ERROR_DEVICE_UNFIT, "No target fits the device: %s.",
                       refusals.text());
}

HotSortTarget Selection::describe() const {
  HotSortTarget described = {sizeof described, target.requirements.lanes};
  std::memcpy(described.config_name, target.name, std::strlen(target.name));

  described.features = abilities.features_for(target.requirements);
  format::Target fallback;
  if (Sentence ignored; find_best(true, fallback, ignored)) {
    described.features |= abilities.features_for(fallback.requirements);
  }
  if (abilities.api_version < VK_API_VERSION_1_2) {
    described.extensions[described.extension_count++] = VK_KHR_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME;
  }
  if (abilities.api_version < VK_API_VERSION_1_3 && target.requirements.lanes != 0) {
    described.extensions[described.extension_count++] = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
  }

  if (format::Plan sort; target.find_plan(Operation::kSort, nullptr, sort)) {
    described.slab_lanes = sort.property(format::Property::kSlabLanes);
    described.slab_rows = sort.property(format::Property::kSlabRows);
    described.block_count = sort.property(format::Property::kBlockCount);
  }
  return described;
}

}  // namespace hotsort::runtime

HotSortResult hotsort_pick_target(const HotSortTargetInfo* info, HotSortTarget* target) {
  hotsort::runtime::Selection selection;
  HOTSORT_TRY(selection.select(info, nullptr));
  if (target == nullptr || target->size < HOTSORT_SIZE_THROUGH(HotSortTarget, reserved)) {
    return selection.reporter.fail(HOTSORT_ERROR_INVALID_ARGUMENT,
                                   "The HotSortTarget is null, or its size is not its sizeof.");
  }
  HotSortTarget described = selection.describe();
  described.size = target->size;
  std::memcpy(target, &described,
              target->size < sizeof described ? target->size : sizeof described);
  return HOTSORT_SUCCESS;
}
