// The bundle reader: views into the caller's bytes, with no copies and no heap.
// docs/bundle-format.md gives the layout.
#pragma once

#include "runtime/format/plan.h"
#include "runtime/format/words.h"

namespace hotsort::format {

constexpr uint32_t kMagic = 0x1A425348;  // "HSB" and a DOS end of file.
constexpr uint32_t kFormatVersion = 1;
// Magic, format version, checksum (2), generator version, length in words.
constexpr uint32_t kHeaderWords = 6;
constexpr uint32_t kChecksumEnd = 4;  // The checksum covers every word from here on.
constexpr uint32_t kMaxNameBytes = 64;

// A section is a tag and a list. A reader skips unknown tags that have this bit, and refuses
// others.
constexpr uint32_t kOptionalTag = 0x80000000;
enum class Tag : uint32_t { kKernel = 1, kTarget = 2, kPlan = 3 };

enum Feature : uint32_t {
  // As the API's HOTSORT_FEATURE_*.
  kBufferDeviceAddress = 1,
  kShaderInt64 = 2,
  // These say what kind of target it is. A runtime that knows none of them takes it for unfit.
  kWgsl = 1U << 29,
  kBindings = 1U << 30,
  kLongLoops = 1U << 31,  // Which lavapipe would cut, in a target that it could otherwise run.
  kKinds = kWgsl | kBindings | kLongLoops
};

uint64_t checksum(Words words);

// The sections of one tag, each read as an Item: `for (const Target target : bundle.targets())`.
template <class Item, Tag kTag>
class Sections {
 public:
  explicit Sections(Words words) : cursor_(words) { ++*this; }

  Sections begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator==(std::nullptr_t) const { return ended_; }
  Item operator*() const { return Item(current_); }
  Sections& operator++() {
    while (!(ended_ = cursor_.done())) {
      const auto tag = static_cast<Tag>(cursor_.word());
      current_ = cursor_.list();
      if (tag == kTag) break;
    }
    return *this;
  }

 private:
  Cursor cursor_;
  Words current_;
  bool ended_ = false;
};

// SPIR-V words are mostly small numbers, so each is stored in as few bytes as hold it: seven bits a
// byte, lowest first, with the top bit set on all but the last. That halves a bundle.
class PackedSpirv {
 public:
  PackedSpirv() = default;
  explicit PackedSpirv(Cursor& cursor) : size_(cursor.word()), packed_(cursor.list()) {}

  size_t size() const { return size_; }  // In words, unpacked.
  size_t bytes() const { return packed_.bytes(); }
  bool plausible() const;
  // Writes size() words. Any that the bytes do not reach are zero.
  void unpack(uint32_t* words) const { unpack(words, size_); }

 private:
  void unpack(uint32_t* words, size_t count) const;

  uint32_t size_ = 0;
  Words packed_;
};

struct Kernel {
  uint32_t id;
  const char* name;
  uint32_t invocations;
  uint32_t shared_bytes;
  uint32_t push_bytes;
  PackedSpirv spirv;
  Words
      slot_masks;  // With bindings: for each push word, the slots of an address that begins there.
  const char* wgsl = "";  // In place of the SPIR-V.
  bool intact;

  explicit Kernel(Words words = {});
};

struct Requirements {
  uint32_t lanes = 0;                // 0: it uses no subgroup operations.
  uint32_t subgroup_operations = 0;  // VkSubgroupFeatureFlags
  uint32_t features = 0;             // Feature bits
  uint32_t invocations = 0;
  uint32_t shared_bytes = 0;
  uint32_t slots = 0;  // The most of any plan.
};

struct Target {
  const char* name;
  uint32_t key_bits;
  uint32_t value_bytes;
  Requirements requirements;
  uint32_t vendor_id;  // 0: generic.
  Words device_ids;    // Ranges, as first and last. None: all of the vendor's.
  Words sections;
  bool intact;

  explicit Target(Words words = {});

  Sections<Plan, Tag::kPlan> plans() const { return Sections<Plan, Tag::kPlan>(sections); }
  // A null `name` finds the operation's first plan, which is its default.
  bool find_plan(Operation operation, const char* name, Plan& plan) const;
};

class Bundle {
 public:
  // Checks everything that the views rely on.
  Fault open(const void* data, size_t bytes);

  uint32_t generator_version() const { return generator_version_; }
  Sections<Target, Tag::kTarget> targets() const { return Sections<Target, Tag::kTarget>(body_); }
  Sections<Kernel, Tag::kKernel> kernels() const { return Sections<Kernel, Tag::kKernel>(body_); }
  // Not `intact` if there is none.
  Kernel kernel(uint32_t id) const;

 private:
  Fault check(const Target& target) const;
  Fault check(const Plan& plan, const Requirements& requirements) const;

  Words body_;
  uint32_t generator_version_ = 0;
};

}  // namespace hotsort::format
