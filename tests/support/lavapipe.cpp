#include "tests/support/lavapipe.h"

#include <cstdlib>

#include "gen/support/error.h"
#include "tools/harness/check.h"

namespace hotsort::test {
namespace {

std::string cache_folder() {
  const char* shared = std::getenv("HOTSORT_TEST_CACHE");
  return shared != nullptr ? shared : BUILD_FOLDER "/test-cache";
}

gen::BuildOptions cached_build() {
  gen::BuildOptions options;
  options.cache_folder = cache_folder() + "/hotsort";
  return options;
}

// Emulation runs at any width. Wide subgroups are slow to compile, and least so at the narrowest.
uint32_t lanes_for(const gen::DeviceLimits& device) {
  if (!device.emulated) return device.lanes;
  return device.lanes == 8 ? 8 : 4;
}

std::shared_ptr<const Instance> strict_instance() {
  use_strict_device();
  return std::make_shared<Instance>();
}

}  // namespace

void use_lavapipe(uint32_t lanes) {
  const auto set = [](const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
  };
  set("VK_ICD_FILENAMES", ICD_FOLDER "/lvp_icd" ICD_SUFFIX);
  set("LP_NATIVE_VECTOR_WIDTH", concat(lanes * 32));
  set("XDG_CACHE_HOME", cache_folder());
  // Compiling takes most of the time, and LLVM's optimizer a third of that.
  if (std::getenv("HOTSORT_TEST_THOROUGH") == nullptr) set("GALLIVM_PERF", "nopt");
  // Mesa's cache ignores the width.
  set("MESA_SHADER_CACHE_DIR", concat(cache_folder(), "-mesa", lanes));
}

void use_strict_device() {
  use_lavapipe();  // For its caches.
  setenv("VK_ICD_FILENAMES", BUILD_FOLDER "/strict_device.json", 1);
}

std::shared_ptr<const Instance> validated_instance(uint32_t lanes, uint32_t api_version) {
  static const uint32_t first_lanes = lanes;
  if (lanes != first_lanes)
    throw Error("This process has lavapipe at ", first_lanes, " lanes; use ctest.");
  use_lavapipe(lanes);
  return std::make_shared<Instance>(api_version,
                                    [](const std::string& message) { ADD_FAILURE() << message; });
}

gen::Config test_config(const std::string& name_or_json) {
  return name_or_json.find('{') == std::string::npos ? gen::load_config(name_or_json)
                                                     : gen::config_from_text(name_or_json);
}

std::string make_bundle(const gen::Order& order) {
  return gen::build_bundle(gen::plan_targets(order), cached_build());
}

Rig::Rig(const std::string& config, Driver driver, const GpuOptions& options)
    : config_(test_config(config)),
      gpu_(driver == kLavapipe ? validated_instance(lanes_for(config_.device)) : strict_instance(),
           options) {}

ReadySorter Rig::sorter(const std::string& type, const std::string& algorithm) const {
  return make({ElementType::parse(type), format::Operation::kSort, algorithm});
}

ReadySorter Rig::sorter(const std::string& type, format::Operation operation) const {
  return make({ElementType::parse(type), operation});
}

ReadySorter Rig::make(const SorterSpec& spec) const {
  ReadySorter sorter = SorterSource::from_config(config_, cached_build()).make(gpu_, spec);
  EXPECT_EQ(sorter.target.config_name, config_.name) << "It fell back to the portable target.";
  return sorter;
}

void Rig::check(const ReadySorter& sorter, uint32_t max_count, uint32_t random_cases) const {
  // A seed for each test, so that together they cover more.
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  uint64_t seed = 0;
  for (const char letter : concat(test.test_suite_name(), test.name()))
    seed = scramble(seed + letter);
  const CheckSuite& suite = check_suites().at(sorter.spec.operation);
  EXPECT_GE(suite.run(gpu_, sorter, {seed, max_count, random_cases}), random_cases);
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string test_name(std::string text) {
  for (char& letter : text) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return text;
}

}  // namespace hotsort::test
