// Mesa's AMD and Intel compilers, on GPUs that are not there. Nothing runs, but they tell whether a
// kernel spills its registers, which can cost it several times its speed.
#include <gmock/gmock.h>

#include <regex>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/check.h"
#include "tools/harness/plans.h"

namespace hotsort::test {
namespace {

using testing::HasSubstr;

enum class Scope { kEveryKernel, kSortOfPairs, kSortOfPairsMaySpill, kFirstHotSort };

struct Compiler {
  std::string config;
  std::string gpu;  // A RADV family, or an Intel device id.
  Scope scope;
};

std::ostream& operator<<(std::ostream& out, const Compiler& compiler) {
  return out << compiler.config << " on " << compiler.gpu;
}

// Every kernel meets one GPU that it is made for, and the commonest meet the others.
const std::vector<Compiler> kCompilers = {
    {"amd/gcn", "polaris10", Scope::kEveryKernel},
    {"amd/gcn", "vega10", Scope::kSortOfPairs},
    {"amd/rdna", "navi21", Scope::kEveryKernel},
    {"amd/rdna", "navi10", Scope::kSortOfPairs},
    // Mesa 22.3 gives this one too few registers.
    {"amd/rdna", "gfx1100", Scope::kSortOfPairsMaySpill},
    {"intel/gen9", "1912", Scope::kSortOfPairs},  // Skylake
    {"intel/gen9", "8a52", Scope::kSortOfPairs},  // Ice Lake
    {"intel/xe", "9a49", Scope::kEveryKernel},    // Tiger Lake
    {"intel/arc", "56a0", Scope::kSortOfPairs},   // Arc A770
    // The first HotSort's targets, but with addresses in place of their descriptors.
    {"hs_vk/amd", "polaris10", Scope::kFirstHotSort},
    {"hs_vk/intel", "1912", Scope::kFirstHotSort},
};

std::string environment_for(const Compiler& compiler) {
  return compiler.config.find("amd") != std::string::npos
             ? "VK_ICD_FILENAMES='" ICD_FOLDER "/radeon_icd" ICD_SUFFIX "' RADV_FORCE_FAMILY=" +
                   compiler.gpu
             : "VK_ICD_FILENAMES='" ICD_FOLDER "/intel_icd" ICD_SUFFIX
               "' LD_PRELOAD='" INTEL_DRM_LIBRARY "' HOTSORT_INTEL_DEVICE=" +
                   compiler.gpu;
}

// The lines of `hotsort inspect --stats` that show a spill. Every kernel must have a line.
std::vector<std::string> spills(const Compiler& compiler, const gen::Order& order) {
  const std::string bundle = make_bundle(order);
  const Shell shell;
  shell.write("all.hsb", bundle);
  std::istringstream lines(shell.ok("MESA_SHADER_CACHE_DISABLE=true " + environment_for(compiler) +
                                    " hotsort inspect all.hsb --stats"));
  const std::regex figure("(Spilled VGPRs|Spill Count): ");
  const std::regex spill("(Spilled [SV]GPRs|Spill Count|Scratch size|Scratch Memory Size): [1-9]");
  std::vector<std::string> spilled;
  std::set<std::string> reported;
  std::string target;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(compiler.config)) target = line;
    if (!std::regex_search(line, figure)) continue;
    reported.insert(line.substr(2, line.find("  ", 2) - 2));
    if (std::regex_search(line, spill)) spilled.push_back(target + line);
  }
  for (const format::Kernel kernel : open_bundle(bundle).kernels()) {
    EXPECT_THAT(reported, testing::Contains(kernel.name));
  }
  return spilled;
}

gen::Order everything_of(const gen::Config& config) {
  gen::Order order{{config}, {}, {}};
  for (const auto& [operation, suite] : check_suites()) {
    order.operations.emplace_back(format::name_of(operation));
    order.types.insert(order.types.end(), suite.types.begin(), suite.types.end());
  }
  return order;
}

// All six widths take a minute for each GPU, so by default the two extremes stand for them.
gen::Order order_for(const Compiler& compiler) {
  if (compiler.scope == Scope::kFirstHotSort) {
    const std::string vendor = compiler.config.substr(compiler.config.find('/'));
    return {{gen::load_config(SOURCE_FOLDER "/hs_vk/configs" + vendor + ".json")},
            {"u32", "u64"},
            {"sort"},
            {"bitonic"}};
  }
  const gen::Config config = gen::load_config(compiler.config);
  if (compiler.scope != Scope::kEveryKernel) return {{config}, {"u32+u32"}};
  gen::Order order = everything_of(config);
  if (std::getenv("HOTSORT_TEST_THOROUGH") == nullptr) order.types = {"u32", "u64+u64"};
  return order;
}

class Mesa : public testing::TestWithParam<Compiler> {};

TEST_P(Mesa, CompilesWithoutSpills) {
  const Compiler& compiler = GetParam();
  const std::vector<std::string> spilled = spills(compiler, order_for(compiler));
  if (compiler.scope != Scope::kSortOfPairsMaySpill) {
    EXPECT_EQ(join(spilled, "\n"), "");
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, Mesa, testing::ValuesIn(kCompilers),
                         [](const auto& info) { return test_name(concat(info.param)); });

TEST(MesaCompilers, SeeEveryAmdAndIntelKernel) {
  const auto kernels_of = [](const std::string& config) {
    std::set<std::string> kernels;
    for (const gen::Target& target : gen::plan_targets(everything_of(gen::load_config(config)))) {
      for (const gen::PlanBuilder& plan : target.plans) {
        for (const auto& kernel : plan.kernels())
          kernels.insert(kernel.path + kernel.macros.text());
      }
    }
    return kernels;
  };
  std::set<std::string> seen;
  for (const Compiler& compiler : kCompilers) {
    if (compiler.scope == Scope::kEveryKernel) seen.merge(kernels_of(compiler.config));
  }
  for (const std::string& name : gen::shipped_config_names()) {
    if (!name.starts_with("amd/") && !name.starts_with("intel/")) continue;
    const std::set<std::string> own = kernels_of(name);
    EXPECT_TRUE(std::includes(seen.begin(), seen.end(), own.begin(), own.end())) << name;
  }
}

TEST(MesaCompilers, ReportTheSpillsOfAShapeThatIsTooLarge) {
  const gen::Config config = test_config(R"({"extends": "intel/xe", "device": {"lanes": 32},
      "bitonic": {"32": {"blocks": [{"rows": 32, "slabs": 1, "merge": {"rows": 1, "slabs": 2}}],
                         "stable_blocks": [{"rows": 1, "slabs": 1}]}}})");
  EXPECT_THAT(spills({"intel/xe", "9a49"}, {{config}, {"u32"}, {"sort"}, {"bitonic"}}),
              testing::Contains(HasSubstr("block_sort 32x32x1")));
}

TEST(InspectStats, SaysWhyItHasNoFigures) {
  const Shell shell;
  shell.write("arc.hsb",
              make_bundle({{gen::load_config("intel/arc")}, {"u32+u32"}, {"sort"}, {"bitonic"}}));
  EXPECT_THAT(shell.ok(environment_for(kCompilers.front()) + " hotsort inspect arc.hsb --stats"),
              HasSubstr("does not fit; it needs subgroups of 8 lanes, but the device has 64"));
  use_lavapipe();
  EXPECT_THAT(shell.refused("hotsort inspect arc.hsb --stats"),
              HasSubstr("lacks VK_KHR_pipeline_executable_properties"));
}

}  // namespace
}  // namespace hotsort::test
