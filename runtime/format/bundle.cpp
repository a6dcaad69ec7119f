#include "runtime/format/bundle.h"

#include <bit>

namespace hotsort::format {
namespace {

constexpr uint32_t kSpirvMagic = 0x07230203;

Fault check_sections(Words sections, Tag first_known, Tag last_known) {
  for (Cursor cursor(sections); !cursor.done();) {
    const uint32_t tag = cursor.word();
    cursor.list();
    if (!cursor.intact()) return Fault::damaged("a section is cut short");
    const bool known = static_cast<Tag>(tag) >= first_known && static_cast<Tag>(tag) <= last_known;
    if (!known && (tag & kOptionalTag) == 0) return Fault::newer("it has an unknown section");
  }
  return {};
}

}  // namespace

// Each round is a bijection of the state, so a change to any one word changes the sum.
uint64_t checksum(Words words) {
  uint64_t state = words.size();
  for (size_t i = 0; i < words.size(); i += 2) {
    state = std::rotl((state ^ words.wide(i)) * 0x9E3779B97F4A7C15, 29);
  }
  return state;
}

bool PackedSpirv::plausible() const {
  uint32_t first = 0;
  unpack(&first, 1);
  return first == kSpirvMagic && size_ > 0 && size_ <= bytes();
}

void PackedSpirv::unpack(uint32_t* words, size_t count) const {
  size_t at = 0;
  for (size_t i = 0; i < count; ++i) {
    words[i] = 0;
    for (uint32_t shift = 0; shift < 32 && at < bytes(); shift += 7) {
      const uint32_t byte = packed_.data()[at++];
      words[i] |= (byte & 0x7F) << shift;
      if (byte < 0x80) break;
    }
  }
}

Kernel::Kernel(Words words) {
  Cursor cursor(words);
  id = cursor.word();
  name = cursor.text();
  invocations = cursor.word();
  shared_bytes = cursor.word();
  push_bytes = cursor.word();
  spirv = PackedSpirv(cursor);
  if (!cursor.done()) slot_masks = cursor.list();
  if (!cursor.done()) wgsl = cursor.text();
  intact = cursor.intact() && (*wgsl != 0 ? spirv.size() == 0 : spirv.plausible());
}

Target::Target(Words words) {
  Cursor cursor(words);
  name = cursor.text();
  key_bits = cursor.word();
  value_bytes = cursor.word();
  requirements = {cursor.word(), cursor.word(), cursor.word(), cursor.word(), cursor.word()};
  vendor_id = cursor.word();
  device_ids = cursor.list();
  sections = cursor.rest();
  intact = cursor.intact() && std::strlen(name) < kMaxNameBytes;
  if ((requirements.features & kBindings) == 0) return;
  for (const Plan plan : plans()) {
    if (plan.slot_count() > requirements.slots) requirements.slots = plan.slot_count();
  }
}

bool Target::find_plan(Operation operation, const char* name, Plan& plan) const {
  for (const Plan candidate : plans()) {
    if (candidate.operation != operation) continue;
    if (name != nullptr && std::strcmp(candidate.name, name) != 0) continue;
    plan = candidate;
    return true;
  }
  return false;
}

Fault Bundle::open(const void* data, size_t bytes) {
  body_ = {};
  const Words all(data, bytes / 4);
  if (bytes == 0) return Fault::damaged("it is empty");
  if (all[0] != kMagic) return Fault::damaged("it does not begin as a HotSort bundle does");
  if (all.size() < kHeaderWords) return Fault::damaged("it is cut short");
  if (all[1] > kFormatVersion) return Fault::newer("its format version is past 1, or damaged");
  if (all[1] == 0) return Fault::damaged("its format version is 0");
  if (all[5] > all.size()) return Fault::damaged("it is shorter than its header says");
  if (uint64_t{all[5]} * 4 < bytes) return Fault::damaged("it is longer than its header says");
  Cursor cursor(all);
  cursor.take(kChecksumEnd);
  if (checksum(cursor.rest()) != all.wide(2)) return Fault::damaged("its checksum does not match");
  cursor.take(kHeaderWords - kChecksumEnd);

  Bundle opened;
  opened.body_ = cursor.rest();
  opened.generator_version_ = all[4];
  if (const Fault fault = check_sections(opened.body_, Tag::kKernel, Tag::kTarget)) return fault;
  for (const Kernel kernel : opened.kernels()) {
    if (!kernel.intact) return Fault::damaged("a kernel is not SPIR-V");
  }
  for (const Target target : opened.targets()) {
    if (const Fault fault = opened.check(target)) return fault;
  }
  *this = opened;
  return {};
}

Kernel Bundle::kernel(uint32_t id) const {
  for (const Kernel kernel : kernels()) {
    if (kernel.id == id) return kernel;
  }
  return Kernel();
}

Fault Bundle::check(const Target& target) const {
  if (!target.intact) return Fault::damaged("a target is cut short");
  if (const Fault fault = check_sections(target.sections, Tag::kPlan, Tag::kPlan)) return fault;
  for (const Plan plan : target.plans()) {
    // Nobody can ask this runtime for a later operation, whose plan may use later kinds of step.
    if (plan.operation >= Operation::kEnd) continue;
    if (const Fault fault = check(plan, target.requirements)) return fault;
  }
  return {};
}

Fault Bundle::check(const Plan& plan, const Requirements& requirements) const {
  if (const Fault fault = plan.check()) return fault;
  if (plan.slot_count() > kMaxSlots || plan.slot_count() > requirements.slots) {
    return Fault::damaged("a plan has too many slots");
  }
  for (uint32_t slot = 0; slot < plan.kernel_count(); ++slot) {
    const Kernel used = kernel(plan.kernel_id(slot));
    if (!used.intact) return Fault::damaged("a plan's kernel is missing");
    if ((*used.wgsl != 0) != ((requirements.features & kWgsl) != 0)) {
      return Fault::damaged("a kernel is not in its target's language");
    }
    if (used.invocations > requirements.invocations ||
        used.shared_bytes > requirements.shared_bytes || used.push_bytes > kMaxPushWords * 4) {
      return Fault::damaged("a kernel needs more than its target states");
    }
  }
  return {};
}

}  // namespace hotsort::format
