// Where a tool's sorters come from: a bundle, a config, or the best shipped config for the device.
#pragma once

#include <hotsort/hotsort.hpp>

#include "gen/generate.h"
#include "runtime/core/key_types.h"
#include "tools/harness/gpu.h"

namespace hotsort::tools {

struct ElementType {
  const runtime::KeyType* key = runtime::find_key_type(HOTSORT_KEY_U32);
  uint32_t value_bytes = 0;
  uint32_t options = 0;  // The HOTSORT_SORTER_* flags that bear on results.

  // From "u32", "f32+u32" and the like, and then any of "/numpy", "/records" and "/value-first".
  static ElementType parse(const std::string& name);
  std::string name() const;
  // As hotsort-gen takes it: without the options.
  std::string generated() const {
    return std::string(key->name) + runtime::value_suffix(value_bytes);
  }
  uint32_t key_bytes() const { return key->bits / 8; }

  bool in_records() const { return options & HOTSORT_SORTER_RECORDS; }
  uint64_t record(uint64_t key_bits, uint64_t value) const;
  // Of an element of the array of keys, which may be a record.
  uint64_t key_of(uint64_t element) const;
  uint64_t value_of(uint64_t record) const;
};

struct SorterSpec {
  ElementType type;
  format::Operation operation = format::Operation::kSort;
  std::string algorithm = "auto";
  uint32_t max_count = 0;
  PFN_vkGetInstanceProcAddr loader = vkGetInstanceProcAddr;
  VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
  bool on_all_cores = true;  // Its pipelines are compiled so.
  uint32_t multiprocessors = 0;
};

// A sorter that has passed its self-test.
struct ReadySorter {
  SorterSpec spec;
  Sorter sorter;
  HotSortTarget target;
  std::shared_ptr<const std::string> bundle;
  format::Target packed{format::Words()};  // Its target, within `bundle`.

  const HotSortSorter* get() const { return sorter.get(); }
  // The plan that it runs.
  format::Plan plan() const;
};

class SorterSource {
 public:
  static SorterSource from_bundle(std::string bytes);
  static SorterSource from_config(gen::Config config, gen::BuildOptions options = cached_build());
  // Compiled kernels are kept in the user's cache folder.
  static gen::BuildOptions cached_build();

  const std::optional<gen::Config>& config() const { return config_; }

  std::shared_ptr<const std::string> bundle(const Gpu& gpu, const SorterSpec& spec) const;
  // If the self-test fails, it says so on standard error and takes the portable target.
  ReadySorter make(const Gpu& gpu, const SorterSpec& spec) const;

  // Whether make() would find the type and the operation, whatever the device.
  bool has(const ElementType& type, format::Operation operation) const;
  // The sort algorithms that it has for `type`, "auto" first.
  std::vector<std::string> algorithms(const ElementType& type) const;

 private:
  std::shared_ptr<const std::string> bundle_for(const gen::Config& config, const Gpu& gpu,
                                                const SorterSpec& spec) const;

  std::shared_ptr<const std::string> bundle_;
  std::optional<gen::Config> config_;
  gen::BuildOptions options_;
};

HotSortTargetInfo asking_for(HotSortTargetInfo info, const std::string& bundle,
                             const SorterSpec& spec);
// Makes the sorter that `info` picks from `bundle`, without testing it.
ReadySorter make_untested_sorter(const Gpu& gpu, HotSortTargetInfo info,
                                 std::shared_ptr<const std::string> bundle, const SorterSpec& spec);
bool passes_self_test(const Gpu& gpu, const ReadySorter& sorter);

}  // namespace hotsort::tools
