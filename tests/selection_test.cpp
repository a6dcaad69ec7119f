// Which target a device gets, and what it is told when none fits.
#include <gmock/gmock.h>

#include <map>

#include "gen/config/document.h"
#include "gen/plan/encode.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/mock_vulkan.h"
#include "tools/harness/config_fit.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr uint32_t kNvidia = 0x10DE, kAmd = 0x1002, kIntel = 0x8086;
constexpr uint32_t kApple = 0x106B, kArm = 0x13B5, kQualcomm = 0x5143, kMesa = 0x10005;
constexpr uint32_t kBasicAndVote = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT;
constexpr uint32_t kVulkan11 = VK_API_VERSION_1_1, kVulkan12 = VK_API_VERSION_1_2;

struct Family {
  const char* name;
  MockDevice device;
  const char* config;
};

// Ids; invocations, shared bytes and lanes; the range of lanes, and subgroups a workgroup; whether
// a size can be required; shaderInt64; addresses; the version; subgroup operations; the driver;
// the portability subset; the type.
const Family kFamilies[] = {
    {"GTX 780",
     {kNvidia, 0x1004, 1536, 49152, 32, 32, 32, 48, true, true, true, kVulkan12},
     "nvidia/pascal"},
    {"GTX 1080", {kNvidia, 0x1B80, 1536, 49152, 32, 32, 32, 48}, "nvidia/pascal"},
    {"Tegra X1", {kNvidia, 0x92BA03D7, 1536, 49152, 32, 32, 32, 48}, "nvidia/pascal"},
    {"RTX 2080", {kNvidia, 0x1E82, 1024, 49152, 32, 32, 32, 32}, "nvidia/turing"},
    {"RTX 3080", {kNvidia, 0x2206, 1024, 49152, 32, 32, 32, 32}, "nvidia/turing"},
    {"RTX 4090", {kNvidia, 0x2684, 1024, 49152, 32, 32, 32, 32}, "nvidia/turing"},
    {"H100", {kNvidia, 0x2330, 1024, 49152, 32, 32, 32, 32}, "nvidia/hopper"},
    {"RTX 5090", {kNvidia, 0x2B85, 1024, 49152, 32, 32, 32, 32}, "nvidia/hopper"},

    {"RX 580 on Windows", {kAmd, 0x67DF, 1024, 32768, 64, 64, 64, 16, false}, "amd/gcn"},
    {"Vega 64 on Mesa", {kAmd, 0x687F, 1024, 65536, 64, 64, 64, ~0U, false}, "amd/gcn"},
    {"a GCN that is not listed", {kAmd, 0x738C, 1024, 65536, 64, 64, 64, ~0U, false}, "amd/gcn"},
    {"RX 5700 on Windows", {kAmd, 0x731F, 1024, 32768, 64, 32, 64, ~0U}, "amd/rdna"},
    {"Steam Deck", {kAmd, 0x163F, 1024, 65536, 64, 32, 64, ~0U}, "amd/rdna"},
    {"RX 7900 on Mesa", {kAmd, 0x744C, 1024, 65536, 64, 32, 64, ~0U}, "amd/rdna"},

    {"HD 530 on Mesa", {kIntel, 0x1912, 1024, 65536, 32, 8, 32, 56}, "intel/gen9"},
    {"UHD 620 on Windows", {kIntel, 0x5917, 1024, 32768, 32, 8, 32, 56, true, false}, "intel/gen9"},
    {"Ice Lake", {kIntel, 0x8A52, 1024, 65536, 32, 8, 32, 56}, "intel/gen9"},
    {"Tiger Lake", {kIntel, 0x9A49, 1024, 32768, 32, 8, 32, 64, true, false}, "intel/xe"},
    {"Arc A770", {kIntel, 0x56A0, 1024, 32768, 32, 8, 32, 64}, "intel/arc"},
    {"Arc B580", {kIntel, 0xE20B, 1024, 49152, 32, 16, 32, 64}, "generic/subgroup16"},
    {"UHD 630 on MoltenVK",
     {kIntel, 0x3E9B, 1024, 32768, 32, 8, 32, 128, false},
     "generic/portable"},

    {"Apple M1",
     {kApple, 0x0D0003EF, 1024, 32768, 32, 4, 32, 256, false, true, true, kVulkan12},
     "generic/subgroup32"},
    {"Apple M2 on MoltenVK",
     {kApple, 0x0E0003F0, 1024, 32768, 32, 4, 32, 256, false, true, true, kVulkan12, 0xFF,
      VK_DRIVER_ID_MOLTENVK, true},
     "generic/subgroup32"},
    {"Radeon 5500M on MoltenVK",
     {kAmd, 0x7340, 1024, 65536, 64, 32, 64, 32, false, true, true, kVulkan11, 0xFF,
      VK_DRIVER_ID_MOLTENVK},
     "generic/portable"},
    {"GT 750M on another portability layer",
     {kNvidia, 0x0FE9, 1024, 49152, 32, 32, 32, 32, true, true, true, kVulkan12, 0xFF, 0, true},
     "generic/portable"},
    {"RX 6800 on Dozen",
     {kAmd, 0x73BF, 1024, 32768, 32, 32, 64, 32, false, true, true, kVulkan12, 0xFF, 23},
     "generic/portable"},
    {"Mali-G72, which reports 0 lanes",
     {kArm, 0x62210001, 384, 32768, 0, 0, 0, 0, false, false, true, kVulkan11, 0},
     "generic/portable"},
    {"Mali-G52", {kArm, 0x72120000, 384, 32768, 8, 8, 8, 48, true, false}, "generic/subgroup8"},
    {"Mali-G78 without size control",
     {kArm, 0x92020010, 512, 32768, 16, 0, 0, 0, false, false, true, kVulkan11},
     "generic/portable"},
    {"Mali-G720", {kArm, 0xC8700000, 1024, 32768, 16, 16, 16, 64}, "generic/subgroup16"},
    {"Adreno 610",
     {kQualcomm, 0x06010000, 1024, 16384, 64, 64, 64, 16, true, false, true, kVulkan11,
      kBasicAndVote},
     "generic/portable"},
    {"Adreno 740", {kQualcomm, 0x43050A01, 1024, 32768, 64, 64, 128, 16}, "generic/subgroup64"},
    {"Adreno 750 on Mesa",
     {kQualcomm, 0x43051401, 1024, 32768, 128, 64, 128, 16},
     "generic/subgroup64"},

    {"SwiftShader", {0x1AE0, 0xC0DE, 256, 32768, 4, 4, 4, 64, true, false}, "generic/subgroup4"},
    {"lavapipe at 512 bits",
     {kMesa, 0, 1024, 32768, 16, 16, 16, 32, true, true, true, kVulkan12, 0xFF,
      VK_DRIVER_ID_MESA_LLVMPIPE, false, VK_PHYSICAL_DEVICE_TYPE_CPU},
     "generic/subgroup16"},
    {"lavapipe at 1,024 bits",
     {kMesa, 0, 1024, 32768, 32, 32, 32, 32, true, true, true, kVulkan12, 0xFF,
      VK_DRIVER_ID_MESA_LLVMPIPE, false, VK_PHYSICAL_DEVICE_TYPE_CPU},
     "generic/portable"},
    {"the least that Vulkan allows",
     {1, 1, 128, 16384, 1, 0, 0, 0, false, false, true, kVulkan11, VK_SUBGROUP_FEATURE_BASIC_BIT},
     "generic/portable"},
};

// Targets with no kernels, which need all that their configs state. No real one needs more.
std::string bundle_of_limits(const std::vector<std::string>& configs, uint32_t key_bits = 32) {
  gen::BundleWriter writer;
  for (const std::string& name : configs) {
    const gen::Config config = test_config(name);
    std::vector<gen::WordWriter> plans;
    for (const auto operation : {format::Operation::kSelfTest, format::Operation::kSort}) {
      plans.push_back(gen::encode_plan(gen::PlanBuilder(operation, "auto", 0), {}));
    }
    format::Requirements needs = stated_requirements(config);
    if (key_bits == 32) needs.features &= ~format::kShaderInt64;
    writer.add_target(config, {key_bits, 0}, needs, plans);
  }
  return writer.bytes();
}

// The config's name, or else the refusal.
std::string pick(const MockDevice& device, const std::string& bundle,
                 const std::function<void(HotSortTargetInfo&)>& adjust = {}) {
  MockVulkan vulkan(device);
  HotSortTargetInfo info = vulkan.target_info(bundle);
  if (adjust) adjust(info);
  auto target = sized<HotSortTarget>();
  const HotSortResult result = hotsort_pick_target(&info, &target);
  EXPECT_EQ(vulkan.messages.size(), result == HOTSORT_SUCCESS ? 0 : 1);
  return result == HOTSORT_SUCCESS ? target.config_name : join(vulkan.messages);
}

MockDevice device_named(const std::string& name) {
  for (const Family& family : kFamilies) {
    if (family.name == name) return family.device;
  }
  throw Error("No family is named ", name, ".");
}

TEST(Selection, GivesEachFamilyItsConfigInAnyOrderOfTargets) {
  std::vector<std::string> names = gen::shipped_config_names();
  std::set<std::string> picked;
  for (const uint32_t key_bits : {32, 64}) {
    const std::string bundle = bundle_of_limits(names, key_bits);
    for (const Family& family : kFamilies) {
      const auto wide = [&](HotSortTargetInfo& info) {
        info.key_type = key_bits == 64 ? HOTSORT_KEY_F64 : HOTSORT_KEY_F32;
      };
      EXPECT_EQ(pick(family.device, bundle, wide), family.config) << family.name;
      picked.insert(family.config);
    }
    std::reverse(names.begin(), names.end());
  }
  EXPECT_THAT(picked, testing::UnorderedElementsAreArray(names));
}

TEST(Selection, OfTheCommandAgreesWithTheRuntime) {
  for (const Family& family : kFamilies) {
    MockVulkan vulkan(family.device);
    const HotSortTargetInfo info = vulkan.target_info("");
    runtime::PhysicalDevice device;
    ASSERT_EQ(device.query({}, info, nullptr), HOTSORT_SUCCESS);
    EXPECT_EQ(best_shipped_config(device.abilities).name, family.config) << family.name;
  }
}

TEST(Selection, CountsOnForwardProgressOnlyWhereItIsKnown) {
  for (const Family& family : kFamilies) {
    const uint32_t vendor = family.device.vendor_id;
    EXPECT_EQ(
        gen::load_config(family.config).device.forward_progress,
        (vendor == kNvidia || vendor == kAmd) && family.config != std::string("generic/portable"))
        << family.name;
  }
}

TEST(Selection, PrefersTheDeviceThenTheVendorThenGenericThenPortable) {
  std::vector<std::string> names = {"nvidia/turing",      "nvidia/hopper",    "nvidia/pascal",
                                    "generic/subgroup32", "generic/portable", "amd/rdna"};
  for (; !names.empty(); names.erase(names.begin())) {
    EXPECT_EQ(pick(device_named("RTX 3080"), bundle_of_limits({names.rbegin(), names.rend()})),
              names.front());
  }
}

TEST(Selection, SaysWhyItPickedThePortableTarget) {
  const auto reason = [](
                          const char* device, const std::vector<std::string>& configs,
                          const std::function<void(HotSortTargetInfo&)>& adjust = [](auto&) {}) {
    MockVulkan vulkan(device_named(device));
    const std::string bundle = bundle_of_limits(configs);
    HotSortTargetInfo info = vulkan.target_info(bundle);
    adjust(info);
    auto target = sized<HotSortTarget>();
    EXPECT_EQ(hotsort_pick_target(&info, &target), HOTSORT_SUCCESS);
    return std::string(target.portable_reason);
  };
  const std::vector<std::string> all = gen::shipped_config_names();
  EXPECT_EQ(reason("RTX 3080", all), "");
  EXPECT_EQ(reason("RTX 3080", all, [](auto& info) { info.enabled_features = 1; }),
            "nvidia/turing needs computeFullSubgroups, which was not enabled.");
  EXPECT_EQ(reason("RTX 3080", all, [](auto& info) { info.flags = HOTSORT_TARGET_PORTABLE; }),
            "HOTSORT_TARGET_PORTABLE is set.");
  EXPECT_EQ(reason("RTX 3080", all, [](auto& info) { info.config_name = "generic/portable"; }),
            "config_name asks for it.");
  EXPECT_THAT(reason("Adreno 610", all), HasSubstr("generic/subgroup64 needs subgroup "));
  EXPECT_THAT(reason("lavapipe at 1,024 bits", all),
              HasSubstr("generic/subgroup32 needs subgroups of 32 lanes, but"));
  EXPECT_EQ(reason("Apple M1", {"nvidia/hopper", "generic/subgroup8", "generic/portable"}),
            "The bundle has no target for this GPU, nor a generic one for subgroups of 32 lanes.");
}

TEST(Selection, KeepsToWhatTheAppEnabledOrAskedFor) {
  const std::string bundle = bundle_of_limits(gen::shipped_config_names());
  const MockDevice device = device_named("Steam Deck");
  const auto with_features = [&](uint32_t features) {
    return pick(device, bundle, [&](HotSortTargetInfo& info) { info.enabled_features = features; });
  };
  constexpr uint32_t kAddresses = HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS;
  EXPECT_EQ(with_features(kAddresses), "generic/portable");
  EXPECT_EQ(with_features(kAddresses | HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS), "amd/gcn");
  EXPECT_THAT(with_features(HOTSORT_FEATURE_SHADER_INT64),
              HasSubstr("needs bufferDeviceAddress, which was not enabled"));
  EXPECT_EQ(pick(device, bundle, [](auto& info) { info.flags = HOTSORT_TARGET_PORTABLE; }),
            "generic/portable");
  EXPECT_EQ(pick(device, bundle, [](auto& info) { info.config_name = "generic/subgroup64"; }),
            "generic/subgroup64");
  EXPECT_THAT(pick(device, bundle, [](auto& info) { info.value_bytes = 4; }),
              HasSubstr("--types=u32+u32"));
  EXPECT_THAT(pick(device, bundle, [](auto& info) { info.reserved = 1; }),
              HasSubstr("HotSortTargetInfo::reserved is 1"));
}

TEST(Selection, NamesWhatToEnableForEachVersion) {
  const std::string bundle = bundle_of_limits({"nvidia/hopper", "generic/portable"}, 64);
  const std::map<uint32_t, std::vector<std::string>> extensions = {
      {kVulkan11, {"VK_KHR_buffer_device_address", "VK_EXT_subgroup_size_control"}},
      {kVulkan12, {"VK_EXT_subgroup_size_control"}},
      {VK_API_VERSION_1_3, {}}};
  for (const auto& [version, wanted] : extensions) {
    MockVulkan vulkan(device_named("H100"));
    HotSortTargetInfo info = vulkan.target_info(bundle);
    info.api_version = version;
    info.key_type = HOTSORT_KEY_U64;
    auto target = sized<HotSortTarget>();
    ASSERT_EQ(hotsort_pick_target(&info, &target), HOTSORT_SUCCESS);
    EXPECT_EQ(target.features, 0xF);
    EXPECT_EQ(target.subgroup_lanes, 32);
    EXPECT_EQ(
        std::vector<std::string>(target.extensions, target.extensions + target.extension_count),
        wanted);
  }
}

TEST(Selection, TakesVersion1OfSizeControlAndListsThePortabilitySubset) {
  const std::string bundle = bundle_of_limits({"generic/subgroup32", "generic/portable"});
  MockVulkan vulkan(device_named("Apple M2 on MoltenVK"));
  vulkan.device.size_control_version = 1;
  const HotSortTargetInfo info = vulkan.target_info(bundle);
  auto target = sized<HotSortTarget>();
  ASSERT_EQ(hotsort_pick_target(&info, &target), HOTSORT_SUCCESS);
  EXPECT_STREQ(target.config_name, "generic/subgroup32");
  EXPECT_THAT(
      std::vector<std::string>(target.extensions, target.extensions + target.extension_count),
      testing::ElementsAre("VK_EXT_subgroup_size_control", "VK_KHR_portability_subset"));
}

TEST(Refusal, SaysWhyASizeIsInDoubtUnlessTheAppNamesATargetThatItCanTest) {
  const std::string bundle = bundle_of_limits({"generic/subgroup32", "generic/subgroup64"});
  const auto named = [&](const MockDevice& device) {
    const std::string name = concat("generic/subgroup", device.lanes);
    return pick(device, bundle, [&](auto& info) { info.config_name = name.c_str(); });
  };
  for (const auto& [name, doubt] : {std::pair{"lavapipe at 1,024 bits", "a CPU driver"},
                                    {"Radeon 5500M on MoltenVK", "a portability layer"},
                                    {"RX 6800 on Dozen", "Dozen"}}) {
    const MockDevice device = device_named(name);
    EXPECT_THAT(pick(device, bundle), HasSubstr(concat(device.lanes, " lanes, but ", doubt)));
    EXPECT_EQ(named(device), concat("generic/subgroup", device.lanes));
  }
  EXPECT_THAT(named(device_named("UHD 630 on MoltenVK")), HasSubstr("a size for each kernel"));
}

TEST(Refusal, OfAVulkan10InstanceComesBeforeAnyLaterFunction) {
  const std::string bundle = bundle_of_limits({"generic/portable"});
  MockVulkan vulkan;
  HotSortTargetInfo info = vulkan.target_info(bundle);
  info.api_version = VK_API_VERSION_1_0;
  auto target = sized<HotSortTarget>();
  EXPECT_EQ(hotsort_pick_target(&info, &target), HOTSORT_ERROR_DEVICE_UNFIT);
  EXPECT_THAT(vulkan.messages, testing::ElementsAre(HasSubstr("needs Vulkan 1.1")));
  EXPECT_THAT(vulkan.functions_asked, testing::Each(testing::Not(testing::EndsWith("2"))));
}

TEST(Refusal, NamesBothSubgroupSizes) {
  EXPECT_THAT(pick(device_named("SwiftShader"), bundle_of_limits({"generic/subgroup8"})),
              HasSubstr("generic/subgroup8 needs subgroups of 8 lanes, but the device has 4."));
  EXPECT_THAT(pick(device_named("Mali-G52"), bundle_of_limits({"generic/subgroup4"})),
              HasSubstr("needs subgroups of 4 lanes, but the device has 8."));
  EXPECT_THAT(pick(device_named("Arc B580"), bundle_of_limits({"intel/gen9"})),
              HasSubstr("needs subgroups of 8 lanes, but the device has 16 to 32."));
  EXPECT_THAT(pick(device_named("UHD 630 on MoltenVK"), bundle_of_limits({"generic/subgroup32"})),
              HasSubstr("needs subgroups of 32 lanes, but the driver picks a size for each"));
}

TEST(Refusal, NamesWhatTheDeviceLacks) {
  const std::string bundle = bundle_of_limits({"amd/gcn"}, 64);
  const auto refusal = [&](const std::function<void(MockDevice&)>& lessen) {
    MockDevice device = device_named("Steam Deck");
    lessen(device);
    return pick(device, bundle, [](auto& info) { info.key_type = HOTSORT_KEY_U64; });
  };
  EXPECT_THAT(refusal([](auto& device) { device.int64 = false; }),
              HasSubstr("needs shaderInt64, which the device lacks"));
  EXPECT_THAT(refusal([](auto& device) { device.addresses = false; }),
              HasSubstr("needs bufferDeviceAddress, which the device lacks"));
  EXPECT_THAT(refusal([](auto& device) { device.subgroup_operations = kBasicAndVote; }),
              HasSubstr("needs subgroup arithmetic, which the device's compute stage lacks"));
  EXPECT_THAT(refusal([](auto& device) { device.max_subgroups = 2; }),
              HasSubstr("maxComputeWorkgroupSubgroups is 2"));
  EXPECT_THAT(refusal([](auto& device) { device.api_version = VK_API_VERSION_1_0; }),
              HasSubstr("needs Vulkan 1.1"));
}

TEST(Refusal, NamesTheLimitThatARealKernelExceeds) {
  const std::string bundle = make_bundle({{test_config(R"({
      "extends": "generic/subgroup32", "device": {"max_invocations": 512, "shared_bytes": 32768},
      "bitonic": {"32": {"blocks": [{"rows": 16, "slabs": 16}], "stable_blocks": [{"rows": 1, "slabs": 1}]}}})")},
                                          {"u32"},
                                          {"sort"},
                                          {"bitonic"}});
  EXPECT_THAT(pick({1, 1, 256, 16384, 32, 32, 32}, bundle),
              AllOf(HasSubstr("needs 512 invocations"),
                    HasSubstr("maxComputeWorkGroupInvocations is 256")));
  EXPECT_THAT(
      pick({1, 1, 512, 16384, 32, 32, 32}, bundle),
      AllOf(HasSubstr("needs 32768 bytes"), HasSubstr("maxComputeSharedMemorySize is 16384")));
  EXPECT_EQ(pick({1, 1, 512, 32768, 32, 32, 32}, bundle), "generic/subgroup32");
}

// What an app ships to machines that it has never seen.
TEST(ShippedBundle, OfPairsForEveryVendorIsSmallAndServesEveryFamily) {
  gen::Order order{{}, {"u32+u32"}};
  for (const std::string& name : gen::shipped_config_names()) {
    if (!name.starts_with("generic/subgroup")) order.configs.push_back(gen::load_config(name));
  }
  const std::string bundle = make_bundle(order);
  EXPECT_LT(bundle.size(), 8'000'000);
  for (const Family& family : kFamilies) {
    const bool generic = std::string_view(family.config).starts_with("generic/");
    EXPECT_EQ(pick(family.device, bundle, [](auto& info) { info.value_bytes = 4; }),
              generic ? "generic/portable" : family.config)
        << family.name;
  }
}

}  // namespace
}  // namespace hotsort::test
