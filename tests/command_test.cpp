// The hotsort command, on files that NumPy writes, against results that NumPy computes.
#include <gmock/gmock.h>

#include "gen/support/files.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/check.h"
#include "tools/harness/random.h"
#include "tools/operations/sort/load.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

class Command : public testing::Test {
 protected:
  Command() { use_lavapipe(); }

  // `run` calls the hotsort command.
  void numpy(const std::string& script) const {
    shell_.write("script.py",
                 "import subprocess\nimport numpy as np\nrandom = np.random.default_rng(1)\n"
                 "def run(line): subprocess.run('hotsort ' + line, shell=True, check=True)\n"
                 "def same(path, wanted):\n"
                 "  got = np.load(path)\n"
                 "  assert (got.dtype, got.shape, got.tobytes()) == (wanted.dtype, wanted.shape, "
                 "wanted.tobytes())\n" +
                     script);
    shell_.ok("/usr/bin/python3 script.py");
  }
  void write_bundle(const std::string& name, const gen::Order& order) const {
    shell_.write(name, make_bundle(order));
  }

  Shell shell_;
};

TEST_F(Command, SortsEveryKeyTypeAsNumPyDoes) {
  numpy(R"(
for kind in 'u4 i4 f4 u8 i8 f8'.split():
  keys = (random.normal(size=5003) * 1e9).astype('i8').astype(kind)
  if kind[0] == 'f': keys[:3] = np.nan, np.inf, -np.inf
  np.save('keys.npy', keys)
  run('sort keys.npy -o out.npy')
  same('out.npy', np.sort(keys))
run('sort keys.npy -o keys.npy --descending --in-place --algorithm=bitonic --queue=compute --device=0')
same('keys.npy', np.sort(keys)[::-1])

keys = np.array([3, -1, 2], 'i4')
for version in (1, 0), (2, 0), (3, 0):
  with open('keys.npy', 'wb') as file: np.lib.format.write_array(file, keys.astype('>i4'), version)
  run('sort keys.npy -o out.npy')
  same('out.npy', np.sort(keys))
np.save('keys.npy', keys[:0])
run('sort keys.npy -o out.npy')
same('out.npy', keys[:0])
)");
}

TEST_F(Command, SortsPairsAsNumPyDoes) {
  numpy(R"(
keys, values = random.integers(0, 300, 6000).astype('u4'), random.random(6000, 'f4')
np.save('keys.npy', keys)
np.save('values.npy', values)
def check(flags, order):
  run('sort keys.npy -o out.npy --values values.npy --values-out out2.npy ' + flags)
  same('out.npy', keys[order])
  same('out2.npy', values[order])
stable = lambda keys: np.argsort(keys, kind='stable')
check('', stable(keys))
check('--descending --in-place', stable(~keys))
check('--ties=value', np.lexsort((values, keys)))
check('--bits=2:0x6', stable(keys >> 2 & 15))
check('--device-count=4000', np.r_[stable(keys[:4000]), 4000:6000])
check('--device-count=0xFFFFFFFF', stable(keys))
run('sort keys.npy -o out.npy --argsort --values-out out2.npy --device-count=10')
same('out2.npy', np.r_[stable(keys[:10]), 10:6000].astype('u4'))
run('sort keys.npy -o out.npy --argsort')
same('out.npy', stable(keys).astype('u4'))
run('sort - -o - --argsort --descending < keys.npy > out.npy')
same('out.npy', stable(~keys).astype('u4'))
assert len(open('out.npy', 'rb').read()) == 128 + keys.nbytes

# So many are sorted in place unasked.
keys = random.integers(0, 256, 2**20 + 9).astype('u4')
np.save('keys.npy', keys)
run('sort keys.npy -o out.npy --argsort --bits=0:8 --device-count=5000')
same('out.npy', np.r_[stable(keys[:5000]), 5000:len(keys)].astype('u4'))
)");
}

// Every bit pattern of each type, against the order map as the manual gives it.
TEST_F(Command, SortsNarrowTypesInTheirOwnOrder) {
  numpy(R"(
for kind, flag, mantissa in (('?', '', 0), ('u1', '', 0), ('i1', '', 0), ('u2', '', 0), ('i2', '', 0),
                             ('f2', '', 0x3FF), ('V2', '', 0x7F), ('u2', '--bf16', 0x7F)):
  width = np.dtype(kind).itemsize * 8
  sign = 1 << width - 1
  bits = (random.permutation(70000) % (2 if kind == '?' else 2 * sign)).astype(f'u{width // 8}')
  mapped = bits ^ np.where(bits >= sign, 2 * sign - 1, sign) if mantissa else bits ^ sign * (kind[0] == 'i')
  whole = (mapped.astype('i4') - mantissa) % (2 * sign)
  values = random.integers(-128, 128, len(bits)).astype('i1' if width == 8 else 'f2')
  np.save('keys.npy', bits.view(kind))
  np.save('values.npy', values)
  for flags, order in (('', whole), (f'--bits=0:{width} --descending', -whole),
                       (f'--bits=3:{width}', mapped >> 3), ('--bits=0:5', mapped & 31)):
    run(f'sort keys.npy -o out.npy --values values.npy --values-out out2.npy --algorithm=radix {flag} {flags}')
    same('out.npy', bits[np.argsort(order, kind='stable')].view(kind))
    same('out2.npy', values[np.argsort(order, kind='stable')])
)");
}

TEST_F(Command, SortsInNumPysFloatOrder) {
  numpy(R"(
keys = np.round(random.normal(size=3000), 0).astype('f4')
keys.view('u4')[::7] = random.choice([0x7FC00000, 0xFFC00000, 0x7F800001, 0xFF800000], len(keys[::7]))
np.save('keys.npy', keys)
run('sort keys.npy -o out.npy --argsort --values-out out2.npy --float-order=numpy --algorithm=radix')
same('out2.npy', np.argsort(keys, kind='stable').astype('u4'))
same('out.npy', keys[np.argsort(keys, kind='stable')])
run('sort keys.npy -o out.npy --argsort --float-order=total --algorithm=radix')
assert (np.load('out.npy') != np.load('out2.npy')).any()
)");
}

TEST_F(Command, SortsRecordsByEitherField) {
  numpy(R"(
records = np.zeros(3000, [('d\u00e9pth', '>f4'), ('\u7d22\u5f15', '<i4')])
records['d\u00e9pth'], records['\u7d22\u5f15'] = random.integers(-9, 9, (2, 3000))
np.save('keys.npy', records)
native = records.astype(records.dtype.newbyteorder('<'))
for field in records.dtype.names:
  order = np.argsort(records[field], kind='stable')
  run(f'sort keys.npy -o out.npy --key={field} --algorithm=radix')
  same('out.npy', native[order])
  run(f'sort keys.npy -o out.npy --key={field} --algorithm=radix --argsort --values-out out2.npy')
  same('out.npy', native[order])
  same('out2.npy', order.astype('u4'))

records = np.zeros(50, [('cl\u00e9', 'u4'), ('rgba', 'u1', 4)])
records['cl\u00e9'], records['rgba'] = random.integers(0, 5, 50), random.integers(0, 256, (50, 4))
np.save('keys.npy', records)
run('sort keys.npy -o out.npy --key=cl\u00e9 --algorithm=radix --descending')
same('out.npy', records[np.argsort(~records['cl\u00e9'], kind='stable')])
)");
}

TEST_F(Command, WorksAlongAnyAxisAsNumPyDoes) {
  numpy(R"(
keys, values = random.integers(-9, 9, (5, 3, 4)).astype('i1'), random.random((5, 3, 4), 'f4')
np.save('keys.npy', keys)
np.save('values.npy', np.asfortranarray(values))
for axis in 0, 1, -1, -3:
  run(f'sort keys.npy -o out.npy --values values.npy --values-out out2.npy --axis={axis}')
  order = np.argsort(keys, axis, 'stable')
  same('out.npy', np.sort(keys, axis))
  same('out2.npy', np.take_along_axis(values, order, axis))
  run(f'sort keys.npy -o out.npy --argsort --axis={axis}')
  same('out.npy', order.astype('u4'))
  run(f'top-k keys.npy -k 2 -o out.npy --indices-out=out2.npy --axis={axis}')
  order = np.argsort(-keys, axis, 'stable').take(range(2), axis)
  same('out.npy', np.take_along_axis(keys, order, axis))
  same('out2.npy', order.astype('u4'))
np.save('keys.npy', keys[:, :0])
for axis in 0, 1:
  run(f'sort keys.npy -o out.npy --argsort --axis={axis}')
  same('out.npy', np.zeros((5, 0, 4), 'u4'))
run('top-k keys.npy -k 2 -o out.npy --axis=1')
same('out.npy', np.zeros((5, 2, 4), 'i1'))
)");
}

TEST_F(Command, RefusesBadInputInOneSentence) {
  numpy(R"(
np.save('keys.npy', np.arange(10, dtype='u4'))
np.save('short.npy', np.arange(9, dtype='u4'))
np.save('bytes.npy', np.arange(10, dtype='u1'))
np.save('rows.npy', np.zeros((2, 3), 'u4'))
for name in 'complex64', 'complex128': np.save(name, np.zeros(3, name))
np.save('text.npy', np.array(['a']))
np.save('records.npy', np.zeros(3, 'u4,f4'))
np.save('three.npy', np.zeros(3, 'u4,u2,u2'))
np.save('named.npy', np.zeros(3, 'S4,u4'))
np.savez('archive.npz', np.arange(3))
whole = open('keys.npy', 'rb').read()
open('cut.npy', 'wb').write(whole[:-1])
open('header.npy', 'wb').write(whole[:40])
open('huge.npy', 'wb').write(whole.replace(b'(10,), }' + b' ' * 18, b'(18446744073709551615,), }'))
)");
  write_bundle("wide.hsb",
               {{gen::load_config("generic/subgroup16")}, {"u32"}, {"sort"}, {"bitonic"}});
  shell_.ok("head -c 1000 wide.hsb > cut.hsb");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"absent.npy", "Cannot read absent.npy: No such file"},
      {"script.py", "script.py is not a .npy file"},
      {"archive.npz", "is a .npz archive"},
      {"cut.npy",
       "cut.npy is cut short: it has 39 bytes of data, but uint32 of shape (10,) takes 40"},
      {"header.npy", "cut short within its header"},
      {"huge.npy", "is cut short"},
      {"complex64.npy", "holds complex64, but keys must be bool, integers or floats"},
      {"complex128.npy", "holds complex128, which has more than 8 bytes"},
      {"bytes.npy --bf16", "--bf16 takes uint16 or 2-byte void, but bytes.npy holds uint8"},
      {"bytes.npy --bits=0:9", "[0, 9) is not within the keys' 8 bits"},
      {"keys.npy --axis=1", "--axis=1 is out of range: keys.npy has shape (10,)"},
      {"rows.npy --axis=-3", "--axis=-3 is out of range: rows.npy has shape (2, 3)"},
      {"rows.npy --axis=0 --device-count=2", "takes no other --axis"},
      {"text.npy", "does not hold plain numbers"},
      {"records.npy", "holds records of f0 and f1; name the key with --key"},
      {"records.npy --key=depth", "has no field \"depth\"; it holds records of f0 and f1"},
      {"keys.npy --key=depth", "has no field \"depth\"; it holds uint32"},
      {"named.npy --key=f0", "must be uint32, int32 or float32"},
      {"three.npy --key=f0", "must have two fields of 4 bytes"},
      {"records.npy --key=f0 --values keys.npy --values-out v.npy", "takes no --values"},
      {"keys.npy --values short.npy --values-out v.npy", "has shape (9,), but the keys have (10,)"},
      {"keys.npy --values keys.npy --values-out v.npy --ties=value --value-bits=3", "Value 8 is 8"},
      {"keys.npy --values keys.npy", "needs --values-out"},
      {"keys.npy --argsort --values-out ''", "--values-out has an empty path"},
      {"keys.npy --argsort --values-out absent/v.npy", "Cannot write absent/v.npy"},
      {"keys.npy --argsort --values-out out.npy", "named for two outputs"},
      {"keys.npy --argsort --values-out ./out.npy", "named for two outputs"},
      {"keys.npy --bits=4", "two numbers with a colon"},
      {"keys.npy --bits=0:33", "[0, 33) is not within"},
      {"keys.npy --device-count=-1", "not a whole number"},
      {"keys.npy --device=7", "There is no device 7"},
      {"keys.npy --algorithm=quick", "\"quick\" is not one of"},
      {"keys.npy --target=cut.hsb", "The bundle is damaged: it is shorter than its header says"},
      {"keys.npy --target=wide.hsb", "needs subgroups of 16 lanes, but the device has 8"},
      {"keys.npy --target=wide.hsb --argsort", "--types=u32+u32"},
  };
  for (const auto& [arguments, sentence] : cases) {
    const std::string error = shell_.refused("hotsort sort -o out.npy " + arguments);
    EXPECT_THAT(error, HasSubstr(sentence));
    EXPECT_EQ(std::count(error.begin(), error.end(), '\n'), 1) << error;
  }
  for (const char* command : {"devices", "check", "bench", "sort keys.npy -o out.npy"}) {
    EXPECT_THAT(shell_.refused(std::string("VK_ICD_FILENAMES=/absent.json hotsort ") + command),
                HasSubstr("No Vulkan driver was found"));
  }
  EXPECT_THAT(shell_.refused("hotsort inspect wide.hsb >/dev/full"),
              HasSubstr("Cannot write the standard output"));
  EXPECT_THAT(shell_.refused("hotsort"), HasSubstr("Name a command"));
}

TEST_F(Command, ListsInspectsChecksAndTimes) {
  EXPECT_THAT(shell_.ok("hotsort devices"),
              AllOf(HasSubstr("0: llvmpipe"), ContainsRegex("generic/subgroup8 +chosen"),
                    HasSubstr("Multiprocessors: 32, from the config"),
                    ContainsRegex("nvidia/hopper +does not fit: needs subgroups of 32 lanes")));

  write_bundle("my.hsb", {{gen::load_config("generic/subgroup8")}, {"u32"}, {"sort"}, {"bitonic"}});
  EXPECT_THAT(
      shell_.ok("hotsort inspect my.hsb --count 5000"),
      AllOf(HasSubstr("subgroups of 8 lanes"), HasSubstr("bitonic, for 5,000: 0 bytes of scratch"),
            ContainsRegex("barrier, +flip_merge")));
  EXPECT_THAT(shell_.ok("hotsort check --target=my.hsb --cases=5 --max-count=5000"),
              HasSubstr("All 2 checks passed."));

  EXPECT_THAT(shell_.ok("hotsort bench --target=my.hsb --start-up --types=u32"),
              ContainsRegex("generic/subgroup8 +sort +u32( +[0-9]+\\.[0-9]){3} +[1-9]"));
  EXPECT_THAT(shell_.refused("hotsort bench --start-up"), HasSubstr("needs --types"));
  shell_.ok(
      "hotsort bench --target=my.hsb --sizes=2^12 --distributions=uniform,zipf --algorithm=bitonic "
      "--profile --csv=a.csv");
  EXPECT_THAT(shell_.read("a.csv"),
              ContainsRegex("\nbitonic,u32,4096,[0-9.]+\nbitonic,u32/zipf,4096,[0-9.]+\n"));
  numpy("np.save('mine.npy', random.random(3000, 'f4'))");
  EXPECT_THAT(shell_.ok("hotsort bench --keys=mine.npy --arrays=2"),
              ContainsRegex("f32.u32/mine +6,000 .*checked"));
  EXPECT_THAT(shell_.ok("hotsort bench --types=u32+u32 --sizes=3000 --capacity=9000 "
                        "--distributions=all --ties=value"),
              ContainsRegex("u32.u32/morton +3,000 .*checked"));
}

TEST_F(Command, ChecksSortsFromThreads) {
  write_bundle("my.hsb", {{gen::load_config("generic/subgroup8")}, {"u32+u32"}});
  const std::string check =
      "hotsort check --target=my.hsb --types=u32+u32 --cases=150 --max-count=20000 ";
  const std::string report = shell_.ok(check + "--threads=8");
  EXPECT_THAT(report, HasSubstr("All 150 sorts passed, from 8 threads sharing 4 sorters"));
  // The sorts follow from the seed alone.
  const auto sizes = [](const std::string& text) { return text.substr(text.find("They held")); };
  EXPECT_EQ(sizes(shell_.ok(check + "--threads=3")), sizes(report));
  EXPECT_THAT(shell_.refused(check + "--threads=0"), HasSubstr("from 1 to 256, not 0"));
  EXPECT_THAT(shell_.refused(check + "--threads=2 --ops=runs"), HasSubstr("only sorts"));
}

// The templates are inside the generator, so a copy of it gets the #error.
TEST_F(Command, OfTheGeneratorFailsAtABrokenKernelAndKeepsTheOldBundle) {
  shell_.write("out.hsb", "old");
  for (const char* path : {"sort/bitonic/block_clean.comp", "lib/kernel.glsl"}) {
    const std::string source = gen::shipped_templates().at(path);
    std::string generator = read_file(BUILD_FOLDER "/bin/hotsort-gen");
    const size_t at = generator.find(source);
    ASSERT_NE(at, std::string::npos);
    shell_.write("broken-gen", generator.replace(at, 16, "#error broken //"));
    EXPECT_THAT(shell_.refused("chmod +x broken-gen && ./broken-gen generic/subgroup8 "
                               "--algorithms=bitonic -j 8 -o out.hsb"),
                HasSubstr(std::string(path) + ":1: '#error' : broken"));
    EXPECT_EQ(shell_.read("out.hsb"), "old");
  }
}

// The benchmark's own check must be able to fail.
TEST(BenchLoad, NoticesAWrongResult) {
  const Rig rig;
  const ReadySorter sorter = rig.sorter("u32", "bitonic");
  tools::Run<SortLoad> run(rig.gpu(), sorter, {sorter.spec.type, {}, 1000, scramble}, Guards::kOff);
  run.upload();
  run.arrays().spoil_outputs();
  EXPECT_THAT(error_of([&] { run.verify(); }),
              HasSubstr("does not hold the elements of the input"));
  run.submit();
  EXPECT_EQ(error_of([&] { run.verify(); }), "no error");
}

// So must the check from threads. Here its reference is given the wrong slabs.
TEST(CheckFromThreads, NoticesAWrongResult) {
  const Rig rig;
  std::vector<ReadySorter> sorters;
  sorters.push_back(rig.sorter("u32", "bitonic"));
  const auto error = [&] {
    return error_of([&] { check_sorts_from_threads(rig.gpu(), sorters, {1, 1000, 100}, 4); });
  };
  EXPECT_EQ(error(), "no error");
  sorters[0].target.slab_lanes /= 2;
  sorters[0].target.slab_rows *= 2;
  EXPECT_THAT(error(), AllOf(HasSubstr("bitonic sorter"), HasSubstr("slab order")));
}

}  // namespace
}  // namespace hotsort::test
