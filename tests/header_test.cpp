// The GLSL header, in shaders such as an app would write.
#include "gen/header/header.h"

#include <gmock/gmock.h>

#include "gen/compile/compiler.h"
#include "gen/compile/reflect.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/app_shader.h"
#include "tools/harness/device_arrays.h"
#include "tools/operations/sort/case.h"
#include "tools/operations/sort/random_cases.h"
#include "tools/operations/sort/reference.h"

namespace hotsort::test {
namespace {

using testing::HasSubstr;

// It takes names that the templates use too.
constexpr char kBeforeHeader[] = R"(#version 450
#define ROWS 1000
#define count @
shared float tile[3];
float lane, row;
)";

constexpr char kAfterHeader[] = R"(
#undef count
#extension GL_EXT_buffer_reference : require
layout(local_size_x = HOTSORT_INVOCATIONS) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Keys { Key at[]; };
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(push_constant) uniform Push { Keys keys; Words values; uint count, descending, action; };
#define EACH_ROW for (uint r = 0u; r < HOTSORT_ROWS; ++r)
void main() {
  uint slab = hotsort_subgroup() * HOTSORT_SLAB_KEYS;
  EACH_ROW hotsort_keys[r] = keys.at[slab + hotsort_slab_index(r)];
  EACH_ROW VALUES(hotsort_values[r] = values.at[hotsort_block_index(r)]);
  if (action == 0u) hotsort_sort_workgroup(count, descending != 0u);
  if (action == 1u) hotsort_sort_subgroup(count, descending != 0u);
  if (action == 2u) hotsort_to_ranked();
  if (action == 3u) {
    Key before[HOTSORT_ROWS];
    EACH_ROW before[r] = hotsort_key_before(r, Key(0u));
    EACH_ROW keys.at[slab + hotsort_slab_rank(r)] = before[r];
    return;
  }
  if (action != 2u) hotsort_to_linear();
  EACH_ROW {
    uint index = action == 2u ? hotsort_block_rank(r) : hotsort_block_index(r);
    keys.at[index] = hotsort_keys[r];
    VALUES(values.at[index] = hotsort_values[r]);
  }
})";

enum Action : uint32_t { kSortWorkgroup, kSortSubgroups, kRank, kWalk, kUnrank };

// One workgroup of the shader above.
class HeaderShader {
 public:
  HeaderShader(const Gpu& gpu, const std::string& header, const ElementType& type)
      : gpu_(gpu),
        shader_(gpu, concat(kBeforeHeader, header, "#define Key ",
                            type.key_bytes() == 4 ? "uint" : "uvec2", "\n#define VALUES(code) ",
                            type.value_bytes > 0 ? "code" : "", kAfterHeader)) {}

  SortResult run(Action action, const SortResult& in, size_t count = 0, bool descending = false) {
    DeviceArrays arrays(gpu_, Guards::kOn);
    Array keys_in = Array::input("keys", in.keys.width, in.keys.bytes);
    Array values_in = Array::input("values", in.values.width, in.values.bytes);
    keys_in.alignment = 8;
    values_in.alignment = 4;
    arrays.lay_out({keys_in, Array::output("keys", keys_in.width, keys_in.count, true), values_in,
                    Array::output("values", values_in.width, values_in.count, true)});
    const size_t keys = 1, values = 3;
    arrays.upload();
    const Push push{address_of(gpu_, arrays.memory(keys)), address_of(gpu_, arrays.memory(values)),
                    static_cast<uint32_t>(count), descending, action};
    gpu_.run([&](VkCommandBuffer commands) {
      shader_.bind(commands, push);
      vkCmdDispatch(commands, 1, 1, 1);
    });
    arrays.check_guards();
    return {arrays.read(keys), arrays.read(values)};
  }

 private:
  struct Push {
    VkDeviceAddress keys, values;
    uint32_t count, descending, action;
  };

  const Gpu& gpu_;
  AppShader shader_;
};

SortResult part(const SortResult& all, size_t first, size_t count) {
  const auto cut = [&](const Column& column) {
    return Column(column.width, column.bytes.substr(first * column.width, count * column.width));
  };
  return {cut(all.keys), cut(all.values)};
}

struct Variant {
  const char* name;
  const char* config;
  const char* type;
  gen::HeaderShape shape;
};

class Headers : public testing::TestWithParam<Variant> {};

TEST_P(Headers, SortAnyCountAcrossASubgroupOrAWorkgroup) {
  const Variant& variant = GetParam();
  const Rig rig(variant.config);
  const gen::Config config = test_config(variant.config);
  const ElementType type = ElementType::parse(variant.type);
  HeaderShader shader(rig.gpu(), gen::make_glsl_header(config, variant.type, variant.shape), type);
  const size_t slab = size_t{config.device.lanes} * variant.shape.rows;
  const size_t block = slab * variant.shape.subgroups;
  Random random(block);
  for (size_t count = 0; count <= block; count += count < 3 || count + 8 > block ? 1 : 7) {
    const SortResult in{random_keys(random, *type.key, block),
                        Column::generate(type.value_bytes, block, scramble)};
    const bool descending = random.one_in(2);
    const auto expect_sorted = [&](const SortResult& out, size_t first, size_t live) {
      const SortResult given = part(in, first, live);
      const uint32_t flags =
          HOTSORT_SORT_TIES_BY_VALUE | (descending ? HOTSORT_SORT_DESCENDING : 0);
      expect_same(part(out, first, live),
                  reference_sort(SortCase{type.key->id, given.keys, given.values, flags}));
    };
    expect_sorted(shader.run(kSortWorkgroup, in, count, descending), 0, count);
    const SortResult slabs = shader.run(kSortSubgroups, in, count % (slab + 1), descending);
    for (size_t first = 0; first < block; first += slab) {
      expect_sorted(slabs, first, count % (slab + 1));
    }
    expect_same(shader.run(kRank, in), in);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Spread, Headers,
    testing::Values(Variant{"Lanes4", "generic/subgroup4", "i64", {3, 5}},
                    Variant{"Lanes16", "generic/subgroup16", "f32+u32", {4, 2}},
                    Variant{"Portable", "generic/portable", "f64+u32", {2, 4}},
                    Variant{"Emulated64",
                            R"({"extends": "generic/portable", "device": {"lanes": 64}})",
                            "u32",
                            {2, 2}}),
    [](const auto& info) { return info.param.name; });

TEST(Header, WalksAndTransposesTheSortersSlabOrder) {
  const std::string config = R"({"extends": "generic/subgroup8",
                                 "bitonic": {"64": {"blocks": [{"rows": 3, "slabs": 2}]}}})";
  const Rig rig(config);
  const ReadySorter sorter = rig.sorter("u64", "bitonic");
  const size_t slab = size_t{sorter.target.slab_lanes} * sorter.target.slab_rows;
  SortCase job{HOTSORT_KEY_U64, Column::generate(8, 2 * slab, scramble)};
  const SortResult linear = reference_sort(job);
  job.flags = HOTSORT_SORT_SLAB_ORDER;
  const SortResult slabs = run_sort(rig.gpu(), sorter, job);

  HeaderShader shader(rig.gpu(), gen::make_glsl_header(test_config(config), "u64", {0, 2}),
                      sorter.spec.type);
  expect_same(shader.run(kUnrank, slabs), linear);
  EXPECT_TRUE(shader.run(kWalk, slabs).keys == Column::generate(8, 2 * slab, [&](size_t i) {
                return i % slab == 0 ? 0 : linear.keys[i - 1];
              }));
}

TEST(Header, LeavesTheWorkgroupSizeAndDeviceAddressesToTheApp) {
  const std::string header = gen::make_glsl_header(gen::load_config("nvidia/hopper"), "u64+u64");
  const gen::Reflection needs = gen::reflect(gen::compile_shader(
      concat(kBeforeHeader, header, header, "layout(local_size_x = 7) in; void main() {}")));
  EXPECT_EQ(needs.invocations, 7);
  EXPECT_THAT(header, testing::Not(HasSubstr("buffer_reference")));
}

TEST(Header, ComesFromTheCommandLineAndFromCMake) {
  const Shell shell;
  const std::string generate = "hotsort-gen generic/portable --emit=header -o sort.glsl ";
  EXPECT_THAT(shell.refused(generate + "--types=u32,u64"), HasSubstr("one config and one type"));
  EXPECT_THAT(shell.refused(generate + "--subgroups=17"), HasSubstr("from 1 to 16"));
  EXPECT_THAT(shell.refused(generate + "--rows=0"), HasSubstr("at least 1"));
  shell.ok(generate + "--types=f32+u32 --rows=2 --subgroups=3");
  EXPECT_EQ(shell.read("sort.glsl"),
            gen::make_glsl_header(gen::load_config("generic/portable"), "f32+u32", {2, 3}));

  shell.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(App NONE)
    set(HOTSORT_GENERATOR ")" BUILD_FOLDER R"(/bin/hotsort-gen")
    include(")" SOURCE_FOLDER R"(/cmake/HotSortBundle.cmake")
    hotsort_add_bundle(bundle CONFIGS generic/portable TYPES f32+u32 OPS runs
                       GLSL_HEADER shaders/sort.glsl HEADER_ROWS 2 HEADER_SUBGROUPS 3))");
  shell.ok("cmake -G Ninja -B made && cmake --build made");
  EXPECT_EQ(shell.read("made/shaders/sort.glsl"), shell.read("sort.glsl"));
}

}  // namespace
}  // namespace hotsort::test
