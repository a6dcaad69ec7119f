#include "tools/tune/config_text.h"

#include <json/writer.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace hotsort::tools {
namespace {

constexpr size_t kColumns = 100;
constexpr const char* kFirstKeys[] = {"$schema", "format", "name",  "description",
                                      "match",   "device", "above", "up_to"};

// Then come the other words, and last the widths, rising.
std::vector<std::string> ordered_keys(const Json::Value& object) {
  std::vector<std::string> keys = object.getMemberNames();
  std::ranges::sort(keys, {}, [](const std::string& key) {
    return std::tuple(std::ranges::find(kFirstKeys, key), std::strtoul(key.c_str(), nullptr, 10),
                      key);
  });
  return keys;
}

std::string quoted_key(const std::string& key) {
  return Json::valueToQuotedString(key.c_str()) + ": ";
}

std::string one_line(const Json::Value& value) {
  std::string text;
  const auto add = [&](const std::string& item) { text += (text.empty() ? "" : ", ") + item; };
  if (value.isObject()) {
    for (const std::string& key : ordered_keys(value)) add(quoted_key(key) + one_line(value[key]));
    return "{" + text + "}";
  }
  for (const Json::Value& item : value) add(one_line(item));
  return value.isArray() ? "[" + text + "]" : Json::writeString(Json::StreamWriterBuilder(), value);
}

std::string lines(const std::string& indent, const std::string& label, const Json::Value& value) {
  std::string line = indent + label + one_line(value);
  const bool has_several_tiers = line.find("}, {") != std::string::npos;
  const bool is_small = !indent.empty() && line.size() < kColumns && !has_several_tiers;
  if (is_small || value.size() == 0) return line;

  const std::string deeper = indent + "  ";
  std::string text;
  const auto add = [&](const std::string& item) { text += (text.empty() ? "" : ",\n") + item; };
  if (value.isArray()) {
    for (const Json::Value& item : value) add(deeper + one_line(item));
    return indent + label + "[\n" + text + "\n" + indent + "]";
  }
  for (const std::string& key : ordered_keys(value))
    add(lines(deeper, quoted_key(key), value[key]));
  return indent + label + "{\n" + text + "\n" + indent + "}";
}

}  // namespace

std::string config_text(const Json::Value& config) { return lines("", "", config) + "\n"; }

}  // namespace hotsort::tools
