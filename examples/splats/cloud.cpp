// The usual mesh libraries fill a cut or damaged file with made-up points, so this reads its own.
#include "cloud.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace {

using Text = std::string_view;

[[noreturn]] void fail(const std::string& message) { throw std::runtime_error(message); }

std::string quoted(Text word) {
  std::string shown(word.substr(0, 32));
  std::replace_if(
      shown.begin(), shown.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return '"' + shown + '"';
}

Text take_line(Text& text) {
  const Text line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

// Empty at the end of the line.
Text take_word(Text& line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
  const Text word = line.substr(0, line.find_first_of(" \t\r"));
  line.remove_prefix(word.size());
  return word;
}

template <class Number>
Number parse_number(Text word) {
  if (word.empty()) fail("a number is missing");
  const char* const end = word.data() + word.size();
  Number number = 0;
  const auto [stop, error] = std::from_chars(word.data() + (word[0] == '+'), end, number);
  if (error != std::errc() || stop != end) fail(quoted(word) + " is not a valid number");
  return number;
}

// What a file may say of a point.
enum Field { kX, kY, kZ, kRed, kGreen, kBlue, kOpacity, kFieldCount };
using Fields = std::array<double, kFieldCount>;
constexpr Fields kWhitePoint = {0, 0, 0, 1, 1, 1, 1};

class CloudBuilder {
 public:
  void add(Fields fields, bool has_colour) {
    // A survey's coordinates are too large for floats to tell its points apart.
    if (cloud_.points.empty()) origin_ = {fields[kX], fields[kY], fields[kZ]};
    for (const Field axis : {kX, kY, kZ}) fields[axis] -= origin_[axis];
    for (const double field : fields) {
      if (!(std::abs(field) < 1e30)) fail("a number is not finite, or is huge");
    }
    const auto at = [&](Field field) { return static_cast<float>(fields[field]); };
    cloud_.points.push_back(
        {{at(kX), at(kY), at(kZ)}, {at(kRed), at(kGreen), at(kBlue)}, at(kOpacity)});
    cloud_.has_colours |= has_colour;
    brightest_ = std::max({brightest_, at(kRed), at(kGreen), at(kBlue)});
  }

  Cloud finish() {
    if (cloud_.points.empty()) fail("it has no points");
    // Writers disagree on what white is, whatever type they declare.
    const float white = brightest_ < 2 ? 1.0F : brightest_ < 256 ? 255.0F : 65535.0F;
    for (Point& point : cloud_.points) {
      for (float& channel : point.colour) channel = std::clamp(channel / white, 0.0F, 1.0F);
    }
    return std::move(cloud_);
  }

 private:
  Cloud cloud_;
  std::array<double, 3> origin_{};
  float brightest_ = 0;
};

// A vertex is "v x y z", and then perhaps a weight or a colour.
Cloud parse_obj(Text text) {
  CloudBuilder builder;
  for (size_t line_number = 1; !text.empty(); ++line_number) {
    Text line = take_line(text);
    line = line.substr(0, line.find('#'));
    if (take_word(line) != "v") continue;
    try {
      Fields fields = kWhitePoint;
      size_t count = 0;
      for (; count <= kBlue; ++count) {
        const Text word = take_word(line);
        if (word.empty() && count > kZ) break;
        fields[count] = parse_number<double>(word);
      }
      if (count <= kBlue) fields[kRed] = fields[kGreen] = 1;
      builder.add(fields, count > kBlue);
    } catch (const std::runtime_error& error) {
      fail("line " + std::to_string(line_number) + ": " + error.what());
    }
  }
  return builder.finish();
}

struct PlyType {
  Text name, other_name;
  size_t bytes;
  double (*from_bits)(uint64_t bits);
};

template <class Number, class Bits = Number>
constexpr PlyType ply_type(Text name, Text other_name) {
  return {name, other_name, sizeof(Number),
          [](uint64_t bits) -> double { return std::bit_cast<Number>(static_cast<Bits>(bits)); }};
}

const PlyType& find_type(Text name) {
  static constexpr PlyType kTypes[] = {ply_type<int8_t>("char", "int8"),
                                       ply_type<uint8_t>("uchar", "uint8"),
                                       ply_type<int16_t>("short", "int16"),
                                       ply_type<uint16_t>("ushort", "uint16"),
                                       ply_type<int32_t>("int", "int32"),
                                       ply_type<uint32_t>("uint", "uint32"),
                                       ply_type<float, uint32_t>("float", "float32"),
                                       ply_type<double, uint64_t>("double", "float64")};
  for (const PlyType& type : kTypes) {
    if (name == type.name || name == type.other_name) return type;
  }
  fail("the type " + quoted(name) + " is unknown");
}

// What a vertex's property gives to its point.
struct Meaning {
  Text name;
  Field field;
  double (*convert)(double) = [](double number) { return number; };
};

// A Gaussian splat has its colour as a spherical harmonic, and its opacity as a logit.
double from_harmonic(double term) { return std::clamp(0.5 + 0.2820948 * term, 0.0, 1.0); }
double from_logit(double logit) { return 1 / (1 + std::exp(-logit)); }

const Meaning* find_meaning(Text name) {
  static const Meaning kMeanings[] = {{"x", kX},
                                      {"y", kY},
                                      {"z", kZ},
                                      {"red", kRed},
                                      {"green", kGreen},
                                      {"blue", kBlue},
                                      {"f_dc_0", kRed, from_harmonic},
                                      {"f_dc_1", kGreen, from_harmonic},
                                      {"f_dc_2", kBlue, from_harmonic},
                                      {"opacity", kOpacity, from_logit}};
  if (name.starts_with("diffuse_")) name.remove_prefix(8);
  for (const Meaning& meaning : kMeanings) {
    if (name == meaning.name) return &meaning;
  }
  return nullptr;
}

struct PlyProperty {
  const PlyType* length_type = nullptr;  // Only a list has one.
  const PlyType* type = nullptr;
  const Meaning* meaning = nullptr;
};

struct PlyElement {
  Text name;
  uint64_t count;
  std::vector<PlyProperty> properties;

  bool has(Field field) const {
    return std::any_of(properties.begin(), properties.end(), [&](const PlyProperty& property) {
      return property.meaning != nullptr && property.meaning->field == field;
    });
  }
};

class PlyReader {
 public:
  // `bytes` begin after the line "ply".
  explicit PlyReader(Text bytes) : rest_(bytes) {}

  // Whatever follows the vertices, such as faces, is left unread.
  Cloud read() {
    CloudBuilder builder;
    for (const PlyElement& element : read_header()) {
      const bool vertices = element.name == "vertex", has_colour = element.has(kRed);
      if (vertices && !(element.has(kX) && element.has(kY) && element.has(kZ)))
        fail("its vertices lack x, y or z");
      for (uint64_t index = 0; index < element.count && !element.properties.empty(); ++index) {
        try {
          const Fields fields = read_item(element);
          if (vertices) builder.add(fields, has_colour);
        } catch (const std::runtime_error& error) {
          fail(quoted(element.name) + " " + std::to_string(index + 1) + " of " +
               std::to_string(element.count) + ": " + error.what());
        }
      }
      if (vertices) break;
    }
    return builder.finish();
  }

 private:
  std::vector<PlyElement> read_header() {
    std::vector<PlyElement> elements;
    Text format;
    while (true) {
      if (rest_.empty()) fail("it is cut short within its header");
      Text line = take_line(rest_);
      const Text keyword = take_word(line), word = take_word(line);
      if (keyword == "end_header") break;
      if (keyword == "format") format = word;
      if (keyword == "element") elements.push_back({word, parse_number<uint64_t>(take_word(line))});
      if (keyword != "property") continue;
      if (elements.empty()) fail("a property comes before any element");
      PlyProperty& property = elements.back().properties.emplace_back();
      if (word == "list") property.length_type = &find_type(take_word(line));
      property.type = &find_type(word == "list" ? take_word(line) : word);
      if (word != "list") property.meaning = find_meaning(take_word(line));
    }
    ascii_ = format == "ascii";
    big_endian_ = format == "binary_big_endian";
    if (!ascii_ && !big_endian_ && format != "binary_little_endian")
      fail("the format " + quoted(format) + " is unknown");
    return elements;
  }

  Fields read_item(const PlyElement& element) {
    while (ascii_ && line_.find_first_not_of(" \t\r") == Text::npos) {
      if (rest_.empty()) fail("the file is cut short");
      line_ = take_line(rest_);
    }
    Fields fields = kWhitePoint;
    for (const PlyProperty& property : element.properties) {
      const double length = property.length_type ? read_number(*property.length_type) : 1;
      for (uint64_t index = 0; static_cast<double>(index) < length; ++index) {
        const double number = read_number(*property.type);
        if (property.meaning) fields[property.meaning->field] = property.meaning->convert(number);
      }
    }
    if (!take_word(line_).empty()) fail("it has more numbers than the header says");
    return fields;
  }

  double read_number(const PlyType& type) {
    if (ascii_) return parse_number<double>(take_word(line_));
    if (rest_.size() < type.bytes) fail("the file is cut short");
    uint64_t bits = 0;
    for (size_t i = 0; i < type.bytes; ++i)
      bits = bits << 8 | static_cast<uint8_t>(rest_[big_endian_ ? i : type.bytes - 1 - i]);
    rest_.remove_prefix(type.bytes);
    return type.from_bits(bits);
  }

  Text rest_;
  Text line_;  // What is left of an ASCII item.
  bool ascii_ = false;
  bool big_endian_ = false;
};

}  // namespace

Cloud parse_cloud(Text bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.empty()) fail("it is empty");
  Text rest = bytes, first_line = take_line(rest);
  return take_word(first_line) == "ply" ? PlyReader(rest).read() : parse_obj(bytes);
}
