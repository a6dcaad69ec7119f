// examples/splats, under the validation layer.
#include <gmock/gmock.h>

#include <bit>

#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"

namespace hotsort::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// RGB bytes.
struct Picture {
  size_t side;
  std::string bytes;

  int channel(size_t pixel, size_t which) const { return uint8_t(bytes.at(3 * pixel + which)); }
  // 'r', 'g' or 'b' where one of them is bright, and otherwise '.'.
  char colour_at(size_t x, size_t y) const {
    for (size_t which = 0; which < 3; ++which) {
      if (channel(y * side + x, which) > 160) return "rgb"[which];
    }
    return '.';
  }
  size_t pixels_unlike(const Picture& other) const {
    size_t count = 0;
    for (size_t at = 0; at < 3 * side * side; at += 3)
      count += bytes.compare(at, 3, other.bytes, at, 3) != 0;
    return count;
  }
};

class Splats : public testing::Test {
 protected:
  Splats() {
    use_lavapipe();
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 1);
    setenv("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn,perf", 1);
  }

  // The layer prints its messages, so the example's one line must be all the output.
  Picture render(const std::string& arguments, size_t side = 64) const {
    EXPECT_THAT(shell_.ok(concat("example-splats --yaw=0 --pitch=0 --width=", side,
                                 " --height=", side, " ", arguments, " out.png 2>&1")),
                testing::MatchesRegex("Rendered [^\n]* sorting with generic/portable.\n"));
    const std::string file = shell_.ok("pngtopnm out.png && rm out.png");
    const std::string header = concat("P6\n", side, " ", side, "\n255\n");
    EXPECT_TRUE(file.starts_with(header));
    return {side, file.substr(header.size())};
  }

  Shell shell_;
};

TEST_F(Splats, DrawTheSameBunnyHoweverTheCulledListIsShuffled) {
  // Seen along an axis, some neighbours have the same depth. The zoom leaves points out of view.
  const std::string bunny = "/usr/share/glmark2/models/bunny.obj --zoom=1.4 ";
  const Picture picture = render(bunny, 256);
  std::set<int> shades;
  size_t bright = 0;
  for (size_t pixel = 0; pixel < 256 * 256; ++pixel) {
    shades.insert(picture.channel(pixel, 0));
    bright += picture.channel(pixel, 0) > 64;
  }
  EXPECT_GT(shades.size(), 150);
  EXPECT_THAT(bright, AllOf(testing::Gt(256 * 256 / 2), testing::Lt(256 * 256 * 9 / 10)));

  for (const char* shuffle : {"--shuffle=1", "--shuffle=4000000000"}) {
    EXPECT_EQ(render(bunny + shuffle, 256).pixels_unlike(picture), 0);
    // So the shuffle does move points whose order shows.
    EXPECT_GT(render(bunny + shuffle + " --ties=stable", 256).pixels_unlike(picture), 20);
  }
}

// x, y, z, red, green, blue. From the front, a red point hides a blue one in the middle, and a
// green one is at the top right. The first byte of a little-endian file is that of a line feed.
using Vertex = std::array<float, 6>;
const Vertex kVertices[] = {{std::bit_cast<float>(0x0AU), 0, 0.5F, 255, 0, 0},
                            {0, 0, -0.5F, 0, 0, 255},
                            {1, 1, 0, 0, 255, 0},
                            {-1, -1, 0, 0, 0, 0}};

std::string each_vertex(const std::function<std::string(const Vertex&)>& write) {
  std::string bytes;
  for (const Vertex& vertex : kVertices) bytes += write(vertex);
  return bytes;
}

template <class Number>
std::string binary(std::initializer_list<Number> numbers, bool big_endian = false) {
  std::string bytes;
  for (const Number& number : numbers) {
    const std::string one(reinterpret_cast<const char*>(&number), sizeof number);
    bytes += big_endian ? std::string(one.rbegin(), one.rend()) : one;
  }
  return bytes;
}

std::string properties(const std::string& type, const std::vector<std::string>& names) {
  std::string lines;
  for (const std::string& name : names) lines += concat("property ", type, " ", name, "\n");
  return lines;
}

std::string with_crlf(const std::string& text) {
  std::string changed;
  for (const char letter : text) changed += letter == '\n' ? "\r\n" : std::string(1, letter);
  return changed;
}

const std::string kXyz = properties("float", {"x", "y", "z"});
const std::string kRgb = properties("uchar", {"red", "green", "blue"});

std::string header(const std::string& format, const std::string& rest = kXyz + kRgb,
                   const std::string& count = "4") {
  return concat("ply\nformat ", format, " 1.0\nelement vertex ", count, "\n", rest, "end_header\n");
}

std::string text_of(const Vertex& v) {
  return concat(v[0], " ", v[1], " ", v[2], " ", v[3], " ", v[4], " ", v[5]);
}
std::string ascii_vertices() {
  return each_vertex([](const Vertex& v) { return text_of(v) + "\n"; });
}
std::string binary_vertices() {
  return each_vertex([](const Vertex& v) {
    return binary({v[0], v[1], v[2]}) + binary({uint8_t(v[3]), uint8_t(v[4]), uint8_t(v[5])});
  });
}

TEST_F(Splats, DrawNearOverFarFromFilesAsPeopleSaveThem) {
  shell_.write("plain.ply", header("ascii") + ascii_vertices());
  const Picture plain = render("plain.ply");
  EXPECT_EQ(plain.colour_at(32, 32), 'r');
  EXPECT_EQ(plain.colour_at(59, 4), 'g');
  EXPECT_EQ(plain.colour_at(4, 4), '.');
  EXPECT_EQ(render("plain.ply --yaw=180").colour_at(32, 32), 'b');
  EXPECT_EQ(render("plain.ply --up=-y").colour_at(59, 59), 'g');

  std::vector<std::string> splat = {"f_dc_0", "f_dc_1", "f_dc_2"};
  for (int term = 0; term < 45; ++term) splat.push_back(concat("f_rest_", term));
  splat.emplace_back("opacity");
  const std::pair<const char*, std::string> files[] = {
      {"notepad.ply",
       "\xEF\xBB\xBF" +
           with_crlf("ply\nformat ascii 1.0\ncomment not the end_header\nobj_info \xC3\xA9\n"
                     "element face 1\nproperty list uchar int vertex_indices\nelement vertex 4\n" +
                     kXyz + kRgb + "end_header\n3 0 1 2" +
                     each_vertex([](const Vertex& v) { return " \n\n\t" + text_of(v); }))},
      {"little.ply", header("binary_little_endian") + binary_vertices()},
      {"windows.ply", with_crlf(header("binary_little_endian")) + binary_vertices()},
      {"survey.ply",
       header("binary_big_endian", properties("double", {"x", "y", "z"}) +
                                       properties("ushort", {"red", "green", "blue"})) +
           each_vertex([](const Vertex& v) {
             const auto wide = [&](size_t at) { return uint16_t(v[at] * 257); };
             return binary({v[0] + 5e8, v[1] - 4e9, v[2] + 1e8}, true) +
                    binary({wide(3), wide(4), wide(5)}, true);
           })},
      {"gaussian.ply", header("binary_little_endian", kXyz + properties("float", splat)) +
                           each_vertex([](const Vertex& v) {
                             return binary({v[0], v[1], v[2], v[3] - 2, v[4] - 2, v[5] - 2}) +
                                    std::string(45 * 4, '\xFF') + binary({INFINITY});
                           })},
      {"coloured.obj", with_crlf("# A scan\nmtllib absent.mtl\n" + each_vertex([](const Vertex& v) {
                                   return "vn 0 0 1\nv " + text_of(v) + " # A point\n";
                                 }) +
                                 "f 1 2 3")}};
  for (const auto& [name, bytes] : files) {
    shell_.write(name, bytes);
    EXPECT_EQ(render(name).pixels_unlike(plain), 0) << name;
  }
  shell_.write("one.obj", "v 1 2 3");
  EXPECT_EQ(render("one.obj").colour_at(32, 32), 'r');
}

// The driver claims the 32 lanes of the bundle's other target. At this width it crashes on any
// drawing, so both points are out of view.
TEST_F(Splats, TakeThePortableTargetOnALyingDriverAndCullAll) {
  use_lavapipe(32);
  shell_.write("ends.obj", "v -1 0 0\nv 1 0 0\n");
  const Picture picture = render("ends.obj --zoom=9");
  EXPECT_EQ(picture.bytes.substr(3), picture.bytes.substr(0, picture.bytes.size() - 3));
}

TEST_F(Splats, RefuseBadInputAndKeepTheOldPicture) {
  shell_.write("out.png", "old");
  const std::string little = header("binary_little_endian") + binary_vertices();
  const std::pair<std::string, const char*> files[] = {
      {"", "Cannot read cloud: it is empty."},
      {"\x89PNG\r\n", "it has no points"},
      {header("ascii", kXyz, "0"), "it has no points"},
      {little.substr(0, 70), "cut short within its header"},
      {little.substr(0, little.size() - 1), "4 of 4: the file is cut short"},
      {header("binary_little_endian", kXyz, "18446744073709551615"), "the file is cut short"},
      {header("ascii", kXyz) + "1 2 3\n", "2 of 4: the file is cut short"},
      {header("ascii", kXyz) + "1 2\n3 4 5\n", "1 of 4: a number is missing"},
      {header("ascii", kXyz) + ascii_vertices(), "more numbers than the header says"},
      {header("ascii", kXyz) + "1,5 2 3\n", "\"1,5\" is not a valid number"},
      {header("ascii", kXyz, "2") + "1 2 3\n1 nan 3\n", "2 of 2: a number is not finite"},
      {header("binary_little_endian", kXyz, "1") + binary({0.0F, INFINITY, 0.0F}), "not finite"},
      {header("ascii", kRgb), "lack x, y or z"},
      {header("ascii", "property half x\n"), "the type \"half\" is unknown"},
      {header("zipped"), "the format \"zipped\" is unknown"},
      {"v 1 2 3\nv 4 5", "line 2: a number is missing"},
      {"v 1 2 3\nv 4 -inf 6\n", "line 2: a number is not finite"}};
  for (const auto& [bytes, sentence] : files) {
    shell_.write("cloud", bytes);
    EXPECT_THAT(shell_.refused("example-splats cloud out.png"), HasSubstr(sentence));
  }

  shell_.write("cloud", little);
  shell_.ok("mkdir folder.png");
  const std::pair<std::string, const char*> commands[] = {
      {"example-splats absent.ply out.png", "Cannot read absent.ply: No such file"},
      {"example-splats . out.png", "Cannot read .: Is a directory"},
      {"example-splats out.png cloud", "must end in .png"},
      {"example-splats cloud", "Usage: "},
      {"example-splats cloud out.png --fast", "--fast is not an option"},
      {"example-splats cloud out.png --width=0", "from 1 to 4096"},
      {"example-splats cloud out.png --zoom=nan", "from 0.125 to 1000"},
      {"example-splats cloud absent/out.png", "Cannot write absent/out.png: No such file"},
      {"example-splats cloud folder.png", "Cannot write folder.png: Is a directory"},
      {"ln -s /dev/full out.png.part; example-splats cloud out.png", "out.png: No space left"},
      {"VK_ICD_FILENAMES=/absent.json example-splats cloud out.png", "No Vulkan driver"}};
  for (const auto& [command, sentence] : commands)
    EXPECT_THAT(shell_.refused(command), HasSubstr(sentence));
  EXPECT_EQ(shell_.read("out.png"), "old");
  EXPECT_EQ(shell_.read("cloud"), little);
}

TEST_F(Splats, FindTheLoaderAndTheLayerAtRunTime) {
  EXPECT_THAT(shell_.ok("ldd \"$(command -v example-splats)\""),
              AllOf(HasSubstr("libpng"), testing::Not(HasSubstr("vulkan"))));
  shell_.write("one.obj", "v 1 2 3");
  EXPECT_THAT(shell_.ok("VK_LOADER_DEBUG=layer example-splats one.obj out.png --width=8 2>&1"),
              testing::ContainsRegex("device layer .?VK_LAYER_KHRONOS_validation"));
}

}  // namespace
}  // namespace hotsort::test
