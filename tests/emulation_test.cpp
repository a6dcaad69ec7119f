// The shapes of the shipped configs, on lavapipe. Subgroups of a size that it lacks are acted out
// in shared memory. NVIDIA's many large shapes are very slow to compile so, and run on the strict
// device instead unless the run is thorough.
#include <json/writer.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <regex>
#include <utility>

#include "gen/config/document.h"
#include "gen/sort/algorithms.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tools/harness/check.h"
#include "tools/harness/plans.h"
#include "tools/operations/sort/case.h"
#include "tools/operations/sort/random_cases.h"

namespace hotsort::test {
namespace {

constexpr uint32_t kLavapipeLanes = 8;
constexpr uint32_t kLavapipeSharedBytes = 32768;
constexpr uint32_t kMaxCount = 20'000;  // Past the largest block, and the largest tile.

std::string text_of(const Json::Value& config) { return Json::FastWriter().write(config); }

// Cuts each list of tiers down to the one at `index`, or its last, which then serves small counts
// too. Returns whether any list goes on.
bool keep_tier(Json::Value& value, Json::ArrayIndex index) {
  if (value.isArray() && value.size() > 1 && value[0].isObject() && value[0].isMember("up_to")) {
    const bool more = index + 1 < value.size();
    Json::Value tier = value[std::min(index, value.size() - 1)];
    tier.removeMember("up_to");
    (value = Json::Value(Json::arrayValue)).append(tier);
    return more;
  }
  bool more = false;
  for (Json::Value& child : value) more |= keep_tier(child, index);
  return more;
}

// All that a section says about one width, without the name of that width.
Json::Value entry_of(Json::Value section, const std::string& width) {
  section["entry"] = section[width];
  for (const std::string& name : section.getMemberNames()) {
    if (llvm::isDigit(name.front())) section.removeMember(name);
  }
  return section;
}

// Adds each object's own settings, but for those that only size a grid or are push constants.
// Returns whether any was new.
bool note_shapes(const Json::Value& value, const std::string& path, std::set<std::string>& seen) {
  static const std::set<std::string> run_time = {"bucket_keys", "buckets", "oversampling",
                                                 "workgroups_per_multiprocessor"};
  bool any_new = false;
  Json::Value own;
  for (auto child = value.begin(); child != value.end(); ++child) {
    if (child->isObject() || child->isArray()) {
      any_new |= note_shapes(*child, path + "." + child.name(), seen);
    } else if (!run_time.contains(child.name())) {
      own[child.name()] = *child;
    }
  }
  return seen.insert(path + text_of(own)).second || any_new;
}

bool thorough() { return std::getenv("HOTSORT_TEST_THOROUGH") != nullptr; }

// `unroll` changes no shape, and is slow to compile under emulation.
void keep_loops_rolled(Json::Value& value) {
  if (value.isObject()) value.removeMember("unroll");
  for (Json::Value& child : value) keep_loops_rolled(child);
}

// Takes `fewer` rows from each shape of that size.
void drop_rows(Json::Value& value, int invocations, int rows, int fewer) {
  if (value.isObject() && value.get("invocations", 0) == invocations &&
      value.get("rows", 0) == rows) {
    value["rows"] = rows - fewer;
  }
  for (Json::Value& child : value) drop_rows(child, invocations, rows, fewer);
}

// Where a shape is too large for lavapipe's shared memory, takes the most that the refusal allows.
// Planners name the largest setting; a compiled kernel names its bytes, of which a row takes a word
// for each invocation.
void shrink_to_fit(Json::Value& config, gen::Order order) {
  const std::regex setting(R"(: (\S+): must be (?:at most|.*from \d+ to) (\d+))");
  const std::regex kernel(R"( (\d+)x(\d+) .* needs (\d+) bytes of shared memory)");
  for (std::string previous;;) {
    order.configs = {gen::config_from_text(text_of(config))};
    const std::string refusal = error_of([&] { make_bundle(order); });
    if (refusal == std::exchange(previous, refusal)) return;
    if (std::smatch found; std::regex_search(refusal, found, setting)) {
      Json::Path(found[1]).make(config) = std::stoi(found[2]);
    } else if (std::regex_search(refusal, found, kernel)) {
      const int invocations = std::stoi(found[1]);
      const uint64_t excess_bytes = std::stoi(found[3]) - kLavapipeSharedBytes;
      drop_rows(config, invocations, std::stoi(found[2]),
                static_cast<int>(llvm::divideCeil(excess_bytes, invocations * 4)));
    } else {
      return;
    }
  }
}

// Emulation is slow, so there is one sort for each set of steps that the plan has.
void check_each_set_of_steps(const Gpu& gpu, const ReadySorter& sorter) {
  format::Inputs inputs;
  inputs[format::Input::kTiesByValue] = sorter.spec.type.value_bytes > 0;
  std::vector<uint64_t> ends = find_thresholds(sorter.plan(), inputs, kMaxCount);
  ends.push_back(kMaxCount);
  Random random(sorter.packed.requirements.invocations);
  for (const uint64_t end : ends)
    check_sorts(gpu, sorter, {random_sort_case(random, sorter, end - 1)});
}

// The configs that one process runs: a vendor's, if lavapipe can have the same width for all.
std::string group_of(const gen::Config& config) {
  const std::string folder =
      config.name == "hs_vk/nvidia" ? "nvidia" : config.name.substr(0, config.name.find('/'));
  return config.device.lanes == kLavapipeLanes ? folder + "_native" : folder;
}

// Each algorithm's own tests run the generic configs that lavapipe has the lanes for.
std::vector<gen::Config> configs_to_run() {
  std::vector<gen::Config> configs;
  for (const std::string& name : gen::shipped_config_names()) {
    const gen::Config config = gen::load_config(name);
    if (config.vendor_id != 0 || config.device.lanes > 16) configs.push_back(config);
  }
  // The other two targets of the first HotSort run as they are.
  configs.push_back(gen::load_config(SOURCE_FOLDER "/hs_vk/configs/nvidia.json"));
  return configs;
}

class Emulated : public testing::TestWithParam<std::string> {
 protected:
  // Runs each shape that the config's `section` states; or the default ones, for one type.
  void run_section(const gen::Config& shipped, const std::string& section, SorterSpec spec) {
    const std::vector<std::string>& types = check_suites().at(spec.operation).types;
    bool any_stated = false;
    for (const std::string& type : llvm::reverse(types)) {
      const gen::ElementWidth width = gen::parse_element_type(type);
      const std::string key =
          shipped.root[section][width.name()].present() ? width.name() : concat(width.words() * 32);
      spec.type = ElementType::parse(type);
      if (!shipped.root[section][key].present()) continue;
      any_stated = true;
      run_tiers(shipped, section, key, spec);
    }
    if (any_stated) return;
    // The types are spread over the subgroup sizes.
    spec.type = ElementType::parse(types[std::bit_width(shipped.device.lanes) % types.size()]);
    run_tiers(shipped, section, "", spec);
  }

  size_t runs_ = 0;

 private:
  void run_tiers(const gen::Config& shipped, const std::string& section, const std::string& width,
                 const SorterSpec& spec) {
    Json::Value emulated;
    emulated["format"] = 1;
    emulated["name"] = "emulated";
    Json::Value& device = emulated["device"] = shipped.root["device"].json();
    const bool strict = GetParam() == "nvidia" && !thorough();
    if (!strict) {
      if (shipped.device.lanes != kLavapipeLanes) device["subgroups"] = "emulated";
      device["shared_bytes"] = std::min(shipped.device.shared_bytes, kLavapipeSharedBytes);
    }
    device["multiprocessors"] = 2;
    if (shipped.root[section].present()) emulated[section] = shipped.root[section].json();

    gen::Order order{{}, {spec.type.name()}, {format::name_of(spec.operation)}};
    const bool is_sort = spec.operation == format::Operation::kSort;
    if (is_sort) order.algorithms = {spec.algorithm};
    for (Json::ArrayIndex tier = 0, more = 1; more != 0; ++tier) {
      Json::Value config = emulated;
      more = !width.empty() && keep_tier(config[section][width], tier);
      // Some requests borrow a wider element's shapes, which have runs of their own.
      if (!width.empty() && !thorough()) keep_tier(config[section], 0);
      if (shipped.device.lanes != kLavapipeLanes && !thorough()) keep_loops_rolled(config);
      // A config that extends another mostly repeats it, and a shape that several widths share runs
      // with the widest.
      const bool is_new = width.empty() || thorough()
                              ? seen_.insert(section + spec.type.name() + text_of(config)).second
                              : note_shapes(entry_of(config[section], width),
                                            concat(shipped.device.lanes, section), seen_);
      if (!is_new) continue;
      shrink_to_fit(config, order);
      std::cout << shipped.name << ", " << section << ", " << spec.type.name() << ", tier " << tier
                << std::endl;
      const Rig rig(text_of(config), strict ? Rig::kStrictDevice : Rig::kLavapipe);
      if (is_sort) {
        check_each_set_of_steps(rig.gpu(), rig.sorter(spec.type.name(), spec.algorithm));
      } else {
        rig.check(rig.sorter(spec.type.name(), spec.operation), kMaxCount, 1);
      }
      ++runs_;
    }
  }

  std::set<std::string> seen_;
};

TEST_P(Emulated, ShapesGiveTheReferenceResults) {
  // These kernels are large and run briefly, so the driver's optimizer costs more than it saves.
  setenv("GALLIVM_PERF", "nopt", /*replace=*/0);
  for (const gen::Config& config : configs_to_run()) {
    if (group_of(config) != GetParam()) continue;
    for (const std::string& family : gen::sort_families()) {
      // Unless a config says otherwise, it sorts with these two; hs_vk has only the first.
      const bool by_default =
          family == "bitonic" || (family == "radix" && !config.name.starts_with("hs_vk/"));
      if (!by_default && !config.root[family].present()) continue;
      run_section(config, family, {{}, format::Operation::kSort, family});
    }
    for (const auto& [operation, suite] : check_suites()) {
      const std::string section = test_name(format::name_of(operation));
      if (config.root[section].present()) run_section(config, section, {{}, operation});
    }
  }
  EXPECT_GE(runs_, 2);
}

std::set<std::string> groups() {
  std::set<std::string> groups;
  for (const gen::Config& config : configs_to_run()) groups.insert(group_of(config));
  return groups;
}

INSTANTIATE_TEST_SUITE_P(Shipped, Emulated, testing::ValuesIn(groups()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace hotsort::test
