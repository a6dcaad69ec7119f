// The shapes of the shipped configs, on lavapipe. Subgroups of a size that it lacks are acted out
// in shared memory.
#include <json/writer.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <regex>

#include "gen/algorithms/algorithms.h"
#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tools/check/check.h"
#include "tools/host/plans.h"
#include "tools/sort/random_jobs.h"
#include "tools/sort/sort_run.h"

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

// Whether to wait for what is slow to generate and to compile under emulation.
bool thorough() { return std::getenv("HOTSORT_TEST_THOROUGH") != nullptr; }

void keep_loops_rolled(Json::Value& value) {
  if (value.isObject()) value.removeMember("unroll");
  for (Json::Value& child : value) keep_loops_rolled(child);
}

// Emulated ranking unrolls to lanes times rows, and a whole tile then takes a minute to generate.
void shorten_radix_tiles(Json::Value& config, const std::string& width) {
  constexpr int kRows = 2;
  Json::Value& radix = config["radix"][width];
  radix.removeMember("one_tile");
  radix["tiles"][0]["rows"] = radix["survey"]["rows"] = kRows;
  Json::Value& segmented = config["segmented"][width];
  for (const char* tile : {"tile", "whole_tile"}) {
    if (segmented.isMember(tile)) segmented[tile]["rows"] = kRows;
  }
  if (segmented.isNull()) segmented = Json::objectValue;
}

// Where a shape is too large for lavapipe's shared memory, takes the most that the refusal allows.
void shrink_to_fit(Json::Value& config, gen::Order order) {
  const std::regex too_large(R"(: (\S+): must be (?:at most|.*from \d+ to) (\d+))");
  for (std::string previous;;) {
    order.configs = {gen::config_from_text(text_of(config))};
    const std::string refusal = error_of([&] { gen::plan_targets(order); });
    std::smatch found;
    if (refusal == previous || !std::regex_search(refusal, found, too_large)) return;
    Json::Path(found[1]).make(config) = std::stoi(found[2]);
    previous = refusal;
  }
}

// Emulation is slow, so there is one sort for each set of steps that the plan has.
void check_each_set_of_steps(const Gpu& gpu, const ReadySorter& sorter) {
  format::Inputs inputs;
  inputs[format::Input::kTiesByValue] = sorter.spec.type.value_bytes > 0;
  std::vector<uint64_t> ends = find_thresholds(sorter.plan(), inputs, kMaxCount);
  ends.push_back(kMaxCount);
  Random random(sorter.packed.requirements.invocations);
  for (const uint64_t end : ends) check_sorts(gpu, sorter, {random_job(random, sorter, end - 1)});
}

class Emulated : public testing::TestWithParam<std::string> {
 protected:
  // Runs each shape that the config's `section` states; or the default ones, for one type.
  void run_section(const gen::Config& shipped, const std::string& section, SorterSpec spec) {
    const std::vector<std::string>& types = check_suites().at(spec.operation).types;
    // A shape that several widths share runs with the widest.
    std::set<std::string> shapes;
    for (const std::string& type : llvm::reverse(types)) {
      const gen::ElementWidth width = gen::parse_element_type(type);
      const std::string key =
          shipped.root[section][width.name()].present() ? width.name() : concat(width.words() * 32);
      spec.type = ElementType::parse(type);
      if (const gen::Setting stated = shipped.root[section][key];
          stated.present() && shapes.insert(text_of(stated.json())).second) {
        run_tiers(shipped, section, key, spec);
      }
    }
    if (!shapes.empty()) return;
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
    if (shipped.device.lanes != kLavapipeLanes) device["subgroups"] = "emulated";
    device["shared_bytes"] = std::min(shipped.device.shared_bytes, kLavapipeSharedBytes);
    device["multiprocessors"] = 2;
    if (shipped.root[section].present()) emulated[section] = shipped.root[section].json();

    gen::Order order{{}, {spec.type.name()}, {format::name_of(spec.operation)}};
    const bool is_sort = spec.operation == format::Operation::kSort;
    if (is_sort) order.algorithms = {spec.algorithm};
    for (Json::ArrayIndex tier = 0, more = 1; more != 0; ++tier) {
      Json::Value config = emulated;
      more = !width.empty() && keep_tier(config[section][width], tier);
      if (shipped.device.lanes != kLavapipeLanes && !thorough()) {
        keep_loops_rolled(config);
        shorten_radix_tiles(config, !width.empty()
                                        ? width
                                        : concat(spec.type.key->bits + spec.type.value_bytes * 8));
      }
      shrink_to_fit(config, order);
      // A config that extends another mostly repeats it.
      if (!seen_.insert(section + spec.type.name() + text_of(config)).second) continue;
      std::cout << shipped.name << ", " << section << ", " << spec.type.name() << ", tier " << tier
                << std::endl;
      const Rig rig(text_of(config));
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
  for (const std::string& name : gen::shipped_config_names()) {
    const gen::Config config = gen::load_config(name);
    // Each algorithm's own tests run the generic configs that lavapipe has the lanes for.
    if (!name.starts_with(GetParam()) || (config.vendor_id == 0 && config.device.lanes <= 16)) {
      continue;
    }
    for (const gen::SortAlgorithm* algorithm : gen::sort_algorithms()) {
      // Unless a config says otherwise, it sorts with these two.
      const bool by_default = algorithm == &gen::kBitonicSort || algorithm == &gen::kRadixSort;
      if (!by_default && !config.root[algorithm->name].present()) continue;
      run_section(config, algorithm->name, {{}, format::Operation::kSort, algorithm->name});
    }
    for (const auto& [operation, suite] : check_suites()) {
      const std::string section = test_name(format::name_of(operation));
      if (config.root[section].present()) run_section(config, section, {{}, operation});
    }
  }
  EXPECT_GE(runs_, 2);
}

std::set<std::string> config_folders() {
  std::set<std::string> folders;
  for (const std::string& name : gen::shipped_config_names()) {
    folders.insert(name.substr(0, name.find('/')));
  }
  return folders;
}

INSTANTIATE_TEST_SUITE_P(Shipped, Emulated, testing::ValuesIn(config_folders()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace hotsort::test
