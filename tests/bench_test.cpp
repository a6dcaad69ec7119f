// What `hotsort bench` times, and the parts of the harness that only large or timed work reaches.
#include <gmock/gmock.h>

#include <bit>
#include <set>

#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/flag_values.h"
#include "tools/harness/npy.h"
#include "tools/harness/random.h"
#include "tools/harness/ratios.h"
#include "tools/operations/sort/suites.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(BareArrays, ReadWhatMayBeWrittenAcrossPiecesOfStaging) {
  constexpr uint64_t kCount = 2'200'000, kPiece = 1 << 21;
  const Rig rig;
  Array output = Array::output("out", 8, kCount, true);
  output.written = {{kPiece - 3, 9}, {5, 2}, {kCount - 4, 1}, {7, 0}};
  DeviceArrays arrays(rig.gpu(), Guards::kOff);
  arrays.lay_out({Array::generated("in", 8, kCount, scramble), output});
  arrays.upload();
  EXPECT_TRUE(arrays.read(0) == Column::generate(8, kCount, scramble));

  Column wanted(8, std::string(kCount * 8, 'x'));
  const Column got = arrays.read_written(1, wanted);
  for (const Span& span : output.written) {
    for (uint64_t i = span.begin; i < span.end(); ++i) wanted.set(i, scramble(i));
  }
  EXPECT_TRUE(got == wanted);
}

TEST(BenchLoad, NoticesAnElementInTheWrongPartAndAnUnstableTie) {
  const auto verdict = [](const std::vector<uint64_t>& keys, const std::vector<uint64_t>& values) {
    SortLoad load{ElementType::parse("u32+u32"), {}, 4, [](uint64_t i) { return i % 2; }};
    load.part_end = [](uint64_t i) { return i < 3 ? 3 : 4; };
    return error_of([&] {
      load.verify_pieces([&](std::string_view name, Span) {
        return Column(4, name == "keys_out" ? keys : values);
      });
    });
  };
  EXPECT_EQ(verdict({0, 0, 1, 1}, {0, 2, 1, 3}), "no error");
  EXPECT_THAT(verdict({0, 0, 1, 1}, {2, 0, 1, 3}), HasSubstr("out of order at element 0"));
  EXPECT_THAT(verdict({0, 0, 1, 1}, {0, 2, 3, 1}), HasSubstr("does not hold the elements"));
}

TEST(BenchTimer, GivesEachCallInPlaceTheUnsortedInput) {
  const Rig rig;
  const ReadySorter sorter = rig.sorter("u32", "bitonic");
  SortLoad load{sorter.spec.type, {}, 1001, scramble};
  load.in_place = true;
  tools::Run<SortLoad> run(rig.gpu(), sorter, load, Guards::kOff);
  run.upload();
  const Refiller refiller(rig.gpu());
  const Work refill = refiller.keep(run.arrays());

  // Each call first notes the keys that it finds.
  constexpr uint64_t kBytes = 4004, kMostCalls = 16;
  const Buffer seen(rig.gpu(), kMostCalls * kBytes, Buffer::Place::kHost);
  uint64_t calls = 0;
  const Work call = [&](VkCommandBuffer commands) {
    const VkBufferCopy copy{0, calls++ % kMostCalls * kBytes, kBytes};
    full_barrier(commands);
    vkCmdCopyBuffer(commands, run.placed().memory("keys_in").buffer, seen.handle(), 1, &copy);
    full_barrier(commands);
    run.call().work(commands);
  };
  Timer timer(rig.gpu());
  timer.median_us(load.live, call, nullptr, refill);
  timer.phases_us(call, refill);
  run.verify();
  ASSERT_THAT(calls, AllOf(testing::Ge(6), testing::Le(kMostCalls)));
  for (uint64_t i = 0; i < calls; ++i) {
    EXPECT_TRUE(Column(4, std::string(seen.mapped() + i * kBytes, kBytes)) ==
                Column::generate(4, load.live, scramble))
        << "call " << i;
  }
}

TEST(BenchSizes, AreDrawnFromTheSeed) {
  const std::vector<uint64_t> sizes = parse_sizes({"random:200:1000:2^20"}, 1);
  ASSERT_EQ(sizes.size(), 200);
  EXPECT_TRUE(std::is_sorted(sizes.begin(), sizes.end()));
  EXPECT_GE(sizes.front(), 1000);
  EXPECT_LE(sizes.back(), 1 << 20);
  EXPECT_THAT(sizes[100], AllOf(testing::Gt(16'000), testing::Lt(64'000)));
  EXPECT_EQ(parse_sizes({"random:200:1000:2^20"}, 1), sizes);
  EXPECT_NE(parse_sizes({"random:200:1000:2^20"}, 2), sizes);
  EXPECT_THAT(parse_sizes({"9", "random:2:7:7", "2^2"}, 1), ElementsAre(9, 7, 7, 4));
  for (const char* text : {"random:2:7", "random:0:1:2", "random:2:8:7", "random:2:0:7"})
    EXPECT_THAT(error_of([&] { parse_sizes({text}, 1); }), HasSubstr("--sizes"));
}

TEST(FramesSuite, IsWhatRenderersSort) {
  const std::vector<NamedLoad> loads = frame_sorts({});
  ASSERT_EQ(loads.size(), 24);
  std::vector<std::string> shapes;
  for (size_t i = 0; i < loads.size(); ++i) {
    const SortLoad& load = loads[i].load;
    EXPECT_EQ(load.live, (std::array{300'000, 1'000'000, 2'500'000, 6'000'000}[i % 4]));
    if (i % 4 != 0) continue;
    shapes.push_back(concat(loads[i].name, " ", load.type.name(), " ", load.order.high_bit,
                            load.order.flags & HOTSORT_SORT_DESCENDING ? " descending" : "",
                            load.in_place ? " in place" : "", " ", load.capacity));
    std::set<uint64_t> keys;
    for (uint64_t at = 0; at < load.live; at += 100) keys.insert(load.key_at(at));
    EXPECT_GT(keys.size(), 1000) << loads[i].name;
    if (load.order.high_bit != 0) {
      EXPECT_EQ(std::bit_width(*keys.rbegin()), load.order.high_bit) << loads[i].name;
    }
  }
  EXPECT_THAT(shapes, ElementsAre("frames/depth f32+u32 0 descending in place 6000000",
                                  "frames/depth16 u32+u32 16 descending in place 6000000",
                                  "frames/tile-depth u64+u32 45 0", "frames/morton u32+u32 30 0",
                                  "frames/cells u32+u32 21 0", "frames/normal f32+u32 0 0"));
}

TEST(FramesSuite, TakesAndDerivesRealKeys) {
  const Shell shell;
  const auto save = [&](const std::string& name, char kind, const std::vector<uint64_t>& keys) {
    shell.write(name, npy_bytes({kind, {keys.size()}, {4, keys}}));
    return shell.path(name);
  };
  const auto bits = [](float number) { return std::bit_cast<uint32_t>(number); };
  BenchFilters filters;
  filters.sizes = {3};
  filters.frame_keys = {"depth:" + save("d.npy", 'f', {bits(6), bits(1), bits(2)}),
                        "morton:" + save("m.npy", 'u', {1 << 9, 1 << 10 | 511, 1 << 29})};
  std::map<std::string, std::vector<uint64_t>> keys;
  for (const auto& [name, load] : frame_sorts(filters))
    keys[name] = {load.key_at(0), load.key_at(1), load.key_at(2)};
  EXPECT_THAT(keys["frames/depth/file"], ElementsAre(bits(6), bits(1), bits(2)));
  EXPECT_THAT(keys["frames/depth16/file"], ElementsAre(65535, 0, 13107));
  EXPECT_THAT(keys["frames/cells/file"], ElementsAre(1, 128, 64 * 128 * 128));
  EXPECT_TRUE(keys.contains("frames/tile-depth"));

  const auto refusal = [&](const std::string& entry) {
    filters.frame_keys = {entry};
    return error_of([&] { frame_sorts(filters); });
  };
  EXPECT_THAT(refusal("d.npy"), HasSubstr("SHAPE:FILE.npy"));
  EXPECT_THAT(refusal("deep:d.npy"), HasSubstr("no shape \"deep\", only depth, depth16"));
  EXPECT_THAT(refusal("depth:" + shell.path("m.npy")),
              HasSubstr("holds uint32, but the shape depth takes float32"));
  EXPECT_THAT(refusal("morton:" + save("few.npy", 'u', {1})),
              HasSubstr("has 1 keys, but the suite needs 3"));
  EXPECT_THAT(refusal("depth:" + save("nan.npy", 'f', {0, 0x7FC00000, 0})),
              HasSubstr("depth 1 is not finite"));
}

TEST(BenchCommand, TimesFramesInPlaceAndBesideAPeer) {
  use_lavapipe();
  const Shell shell;
  shell.write("peer.csv",
              "slow,frames/depth,2000,9e9\nfast,frames/depth,2000,8e9\nslow,frames/cells,2000,1e9\n"
              "other,frames/cells,2001,1\n");
  const Outcome frames = shell.run(
      "hotsort bench --suite=frames --distributions=depth,depth16,cells --sizes=2000 "
      "--capacity=5000 "
      "--algorithm=radix --compare=peer.csv --csv=-");
  ASSERT_EQ(frames.status, 0) << frames.err;
  // The standard output holds the CSV and nothing else.
  const std::vector<Measurement> rows = measurements_from_csv("output", frames.out);
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[1].case_name, "frames/depth16");
  EXPECT_THAT(frames.err, AllOf(ContainsRegex("frames/depth +2,000 +[0-9.]+ +fast"),
                                ContainsRegex("frames/cells +2,000 +[0-9.]+ +slow"),
                                HasSubstr("over 2 of 3 rows")));

  EXPECT_THAT(shell.ok("hotsort bench --types=u32 --sizes=random:2:100:200 --seed=7 --in-place "
                       "--arrays=3 --algorithm=bitonic,radix --profile"),
              ContainsRegex("radix +u32 +[3-6][0-9][0-9] .*checked"));
  EXPECT_THAT(shell.refused("hotsort bench --in-place --ops=top-k"), HasSubstr("not top-k"));
  EXPECT_THAT(shell.refused("hotsort bench --suite=frames --types=u32"),
              HasSubstr("its own types"));
}

TEST(BenchRatios, AreToTheBestPeer) {
  testing::internal::CaptureStdout();
  print_ratios({{"auto", "a", 1, 10}, {"auto", "a", 2, 10}, {"auto", "b", 1, 10}},
               {{"x", "a", 1, 90}, {"y", "a", 1, 80}, {"x", "a", 2, 5}});
  EXPECT_THAT(testing::internal::GetCapturedStdout(),
              AllOf(ContainsRegex("y +80.0 +8.00\n"),
                    HasSubstr("auto: worst 0.50, geometric mean 2.00, over 2 of 3 rows.")));
}

}  // namespace
}  // namespace hotsort::test
