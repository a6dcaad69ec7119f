#include "gen/config/schema.h"

#include <json/writer.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <filesystem>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "gen/support/file_set.h"

namespace hotsort::gen {
namespace {

const Json::Value& schema_file(const std::string& path) {
  static const std::map<std::string, Json::Value> files = [] {
    std::map<std::string, Json::Value> parsed;
    for (const auto& [name, text] : shipped_configs()) {
      if (name.starts_with("schema")) parsed[name] = parse_json({name, text});
    }
    return parsed;
  }();
  return files.at(path);
}

std::string show(const Json::Value& value) {
  if (value.isObject()) return "an object";
  if (value.isArray()) return concat("a list of ", value.size());
  Json::StreamWriterBuilder writer;
  writer["emitUTF8"] = true;
  return Json::writeString(writer, value).substr(0, 80);
}

// What `rule` allows, to follow "must be".
std::string legal_values(const Json::Value& rule) {
  if (rule.isMember("x-legal")) return rule["x-legal"].asString();
  if (rule.isMember("enum")) {
    std::vector<std::string> choices;
    for (const Json::Value& choice : rule["enum"]) choices.push_back(show(choice));
    return (choices.size() > 1 ? "one of " : "") + join(choices);
  }
  const std::string type = rule["type"].asString();
  if (type == "integer") {
    return concat("a whole number from ", show(rule["minimum"]), " to ", show(rule["maximum"]));
  }
  if (type == "array") {
    return concat("a list of ", show(rule["minItems"]), " to ", show(rule["maxItems"]), " items");
  }
  return type == "boolean" ? "true or false" : type == "object" ? "an object" : "a string";
}

bool is_legal(const Json::Value& value, const Json::Value& rule, const std::string& type) {
  if (type == "object") return value.isObject();
  if (type == "boolean") return value.isBool();
  if (type == "integer") {
    return value.isInt64() && value.asInt64() >= rule["minimum"].asInt64() &&
           value.asInt64() <= rule["maximum"].asInt64();
  }
  if (type == "array") {
    return value.isArray() && value.size() >= rule["minItems"].asUInt() &&
           value.size() <= rule["maxItems"].asUInt();
  }
  return value.isString() &&
         llvm::Regex(rule.get("pattern", ".*").asString()).match(value.asString());
}

bool is_legal(const Json::Value& value, const Json::Value& rule) {
  const auto equals = [&](const Json::Value& choice) {
    return value.isInt64() && choice.isInt64() ? value.asInt64() == choice.asInt64()
                                               : value == choice;
  };
  const auto fits = [&](const Json::Value& type) { return is_legal(value, rule, type.asString()); };
  const Json::Value& choices = rule["enum"];
  const Json::Value& type = rule["type"];
  if (choices.isArray()) return std::any_of(choices.begin(), choices.end(), equals);
  return type.isArray() ? std::any_of(type.begin(), type.end(), fits) : fits(type);
}

std::string nearest_key(llvm::StringRef key, const Json::Value& properties) {
  const std::vector<std::string> known = properties.getMemberNames();
  const std::string lower = key.take_front(100).lower();
  const auto distance = [&](const std::string& to) {
    return llvm::StringRef(lower).edit_distance(to);
  };
  return *std::min_element(known.begin(), known.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

void check(const Setting& setting, const SchemaRule& rule) {
  const Json::Value& value = setting.json();
  if (!is_legal(value, rule.json())) {
    setting.fail(concat("must be ", legal_values(rule.json()), ", not ", show(value)));
  }
  if (value.isArray()) {
    for (const Setting& item : setting.items()) check(item, rule.item());
  }
  if (!value.isObject()) return;

  const Json::Value& properties = rule.json()["properties"];
  // A later format may have keys that this release lacks; its number is the better message.
  if (properties.isMember("format") && value.isMember("format"))
    check(setting["format"], rule["format"]);
  for (const std::string& key : value.getMemberNames()) {
    if (!properties.isMember(key)) {
      setting[key].fail(
          concat("unknown key; the nearest is \"", nearest_key(key, properties), "\""));
    }
    check(setting[key], rule[key]);
  }
  for (const Json::Value& required : rule.json()["required"]) {
    const std::string key = required.asString();
    if (!value.isMember(key))
      setting[key].fail("missing; it must be " + legal_values(rule[key].json()));
  }
}

}  // namespace

SchemaRule::SchemaRule() : SchemaRule("schema.json", schema_file("schema.json")) {}

// References look like "file.json", "#/$defs/name" or "file.json#/$defs/name".
SchemaRule::SchemaRule(std::string file, const Json::Value& json)
    : file_(std::move(file)), json_(&json) {
  while (json_->isMember("$ref")) {
    const std::string reference = (*json_)["$ref"].asString();
    const auto [path, name] = llvm::StringRef(reference).split("#/$defs/");
    if (!path.empty()) {
      file_ = (std::filesystem::path(file_).parent_path() / path.str())
                  .lexically_normal()
                  .generic_string();
    }
    json_ = name.empty() ? &schema_file(file_) : &schema_file(file_)["$defs"][name.str()];
  }
}

SchemaRule SchemaRule::operator[](const std::string& key) const {
  return {file_, json()["properties"][key]};
}

SchemaRule SchemaRule::item() const { return {file_, json()["items"]}; }

void check_against_schema(const Setting& config) { check(config, SchemaRule()); }

}  // namespace hotsort::gen
