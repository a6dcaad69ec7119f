#include "tools/harness/sorter_source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <iostream>

#include "gen/sort/algorithms.h"
#include "gen/support/parallel.h"
#include "runtime/core/selection.h"
#include "tools/harness/buffer.h"
#include "tools/harness/plans.h"
#include "tools/harness/runtime_error.h"

namespace hotsort::tools {
namespace {

bool holds(const format::Target& target, const ElementType& type) {
  return target.key_bits == type.key->bits && target.value_bytes == type.value_bytes;
}

void run_tasks(void* /*user*/, uint32_t count, void (*task)(void*, uint32_t), void* work) {
  parallel_for(count, 0, [&](size_t index) { task(work, static_cast<uint32_t>(index)); });
}

struct NamedOption {
  const char* name;
  uint32_t flags;
  uint32_t mask;  // The flags that it decides.
};
constexpr uint32_t kRecordFlags = HOTSORT_SORTER_RECORDS | HOTSORT_SORTER_VALUE_FIRST;
constexpr NamedOption kNamedOptions[] = {
    {"numpy", HOTSORT_SORTER_NUMPY_ORDER, HOTSORT_SORTER_NUMPY_ORDER},
    {"records", HOTSORT_SORTER_RECORDS, kRecordFlags},
    {"value-first", kRecordFlags, kRecordFlags}};

uint32_t key_shift(const ElementType& type) {
  return type.options & HOTSORT_SORTER_VALUE_FIRST ? 32 : 0;
}

bool takes_options(const format::Plan& plan, const ElementType& type) {
  return (!(type.options & HOTSORT_SORTER_NUMPY_ORDER) ||
          plan.limit(format::Input::kNumpyOrder) > 0) &&
         (!type.in_records() || plan.limit(format::Input::kRecords) > 0);
}

}  // namespace

ElementType ElementType::parse(const std::string& name) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(name).split(parts, '/');
  ElementType type{nullptr, gen::parse_element_type(parts[0].str()).value_bytes};
  for (const runtime::KeyType& key : runtime::kKeyTypes) {
    if (parts[0].split('+').first == key.name) type.key = &key;
  }
  for (const llvm::StringRef part : llvm::drop_begin(parts)) {
    const auto* option = std::ranges::find(kNamedOptions, part, &NamedOption::name);
    if (option == std::end(kNamedOptions)) {
      throw Error("The type \"", name,
                  "\" has an option other than numpy, records and value-first.");
    }
    type.options |= option->flags;
  }
  return type;
}

std::string ElementType::name() const {
  std::string text = generated();
  for (const NamedOption& option : kNamedOptions) {
    if ((options & option.mask) == option.flags) text += concat("/", option.name);
  }
  return text;
}

uint64_t ElementType::record(uint64_t key_bits, uint64_t value) const {
  return (key_bits & UINT32_MAX) << key_shift(*this) | (value & UINT32_MAX)
                                                           << (32 - key_shift(*this));
}

uint64_t ElementType::key_of(uint64_t element) const {
  return in_records() ? element >> key_shift(*this) & UINT32_MAX : element;
}

uint64_t ElementType::value_of(uint64_t record) const {
  return record >> (32 - key_shift(*this)) & UINT32_MAX;
}

format::Plan ReadySorter::plan() const {
  const char* name = spec.operation == format::Operation::kSort ? spec.algorithm.c_str() : nullptr;
  format::Plan plan;
  packed.find_plan(spec.operation, name, plan);
  return plan;
}

HotSortTargetInfo asking_for(HotSortTargetInfo info, const std::string& bundle,
                             const SorterSpec& spec) {
  info.bundle = bundle.data();
  info.bundle_bytes = bundle.size();
  info.get_instance_proc_addr = spec.loader;
  info.key_type = spec.type.key->id;
  info.value_bytes = spec.type.value_bytes;
  info.operations = runtime::operation_bit(spec.operation);
  return info;
}

ReadySorter make_untested_sorter(const Gpu& gpu, HotSortTargetInfo info,
                                 std::shared_ptr<const std::string> bundle,
                                 const SorterSpec& spec) {
  ReadySorter ready{spec, {}, sized<HotSortTarget>(), std::move(bundle)};
  info = asking_for(info, *ready.bundle, spec);
  check_runtime(hotsort_pick_target(&info, &ready.target));
  for (const format::Target target : open_bundle(*ready.bundle).targets()) {
    if (holds(target, spec.type) && std::string_view(target.name) == ready.target.config_name &&
        runtime::binds(target) == (ready.target.storage_buffers > 0)) {
      ready.packed = target;
    }
  }

  auto sorter_info = sized<HotSortSorterInfo>();
  sorter_info.max_count = spec.max_count;
  sorter_info.target_info = &info;
  sorter_info.device = gpu.device();
  sorter_info.pipeline_cache = spec.pipeline_cache;
  sorter_info.algorithm = spec.algorithm.c_str();
  sorter_info.flags = spec.type.options;
  sorter_info.get_sets = Commands::get_sets;
  sorter_info.multiprocessors = spec.multiprocessors;
  if (spec.on_all_cores) sorter_info.parallel_for = run_tasks;
  check_runtime(ready.sorter.create(sorter_info));
  return ready;
}

bool passes_self_test(const Gpu& gpu, const ReadySorter& sorter) {
  const Buffer verdict(gpu, 4, Buffer::Place::kHost);
  uint32_t word = 0;
  std::memcpy(verdict.mapped(), &word, sizeof word);
  gpu.run([&](VkCommandBuffer commands) {
    check_runtime(sorter.sorter.record_self_test(commands, verdict.whole()));
  });
  std::memcpy(&word, verdict.mapped(), sizeof word);
  return word == HOTSORT_SELF_TEST_PASSED;
}

SorterSource SorterSource::from_bundle(std::string bytes) {
  open_bundle(bytes);
  SorterSource source;
  source.bundle_ = std::make_shared<const std::string>(std::move(bytes));
  return source;
}

SorterSource SorterSource::from_config(gen::Config config, gen::BuildOptions options) {
  SorterSource source;
  source.config_ = std::move(config);
  source.options_ = std::move(options);
  return source;
}

gen::BuildOptions SorterSource::cached_build() {
  gen::BuildOptions options;
  if (llvm::SmallString<128> folder; llvm::sys::path::cache_directory(folder)) {
    options.cache_folder = std::string(folder) + "/hotsort";
  }
  return options;
}

std::shared_ptr<const std::string> SorterSource::bundle_for(const gen::Config& config,
                                                            const Gpu& gpu,
                                                            const SorterSpec& spec) const {
  gen::Order order{{config}, {spec.type.generated()}, {format::name_of(spec.operation)}};
  if (gpu.binds()) order.addressings = {gen::Addressing::kBindings};
  order.algorithms = {spec.algorithm};
  return std::make_shared<const std::string>(gen::build_bundle(gen::plan_targets(order), options_));
}

std::shared_ptr<const std::string> SorterSource::bundle(const Gpu& gpu,
                                                        const SorterSpec& spec) const {
  return config_ ? bundle_for(*config_, gpu, spec) : bundle_;
}

ReadySorter SorterSource::make(const Gpu& gpu, const SorterSpec& spec) const {
  HotSortTargetInfo info = gpu.target_info();
  if (config_) info.config_name = config_->name.c_str();
  ReadySorter ready = make_untested_sorter(gpu, info, bundle(gpu, spec), spec);
  if (passes_self_test(gpu, ready)) return ready;

  std::cerr << "hotsort: " << ready.target.config_name
            << " failed its self-test: the driver's subgroups do not work as the "
            << ready.target.subgroup_lanes
            << " lanes that it reports should. Taking the portable target.\n";
  info.flags |= HOTSORT_TARGET_PORTABLE;
  info.config_name = nullptr;
  ready = make_untested_sorter(
      gpu, info, config_ ? bundle_for(gen::load_config("generic/portable"), gpu, spec) : bundle_,
      spec);
  if (!passes_self_test(gpu, ready)) throw Error("The portable target failed its self-test too.");
  return ready;
}

bool SorterSource::has(const ElementType& type, format::Operation operation) const {
  if (config_) return true;
  format::Plan plan;
  for (const format::Target target : open_bundle(*bundle_).targets()) {
    if (holds(target, type) && target.find_plan(operation, nullptr, plan) &&
        takes_options(plan, type))
      return true;
  }
  return false;
}

std::vector<std::string> SorterSource::algorithms(const ElementType& type) const {
  std::vector<std::string> names = {"auto"};
  if (config_) {
    for (const std::string& family : gen::sort_families()) names.push_back(family);
    return names;
  }
  for (const format::Target target : open_bundle(*bundle_).targets()) {
    if (!holds(target, type)) continue;
    for (const std::string& name : algorithms_of(target)) names.push_back(name);
    break;
  }
  return names;
}

}  // namespace hotsort::tools
