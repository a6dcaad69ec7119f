#pragma once

#include "gen/config/setting.h"

namespace hotsort::gen {

// A part of configs/schema.json, with its references followed.
class SchemaRule {
 public:
  SchemaRule();  // That of a whole config.

  const Json::Value& json() const { return *json_; }
  SchemaRule operator[](const std::string& key) const;  // Null if there is no such key.
  SchemaRule item() const;

 private:
  SchemaRule(std::string file, const Json::Value& json);

  std::string file_;  // What its references are relative to.
  const Json::Value* json_;
};

// Checks one file against configs/schema.json, the same that editors read, and throws at the first
// fault. It knows the keywords $ref, type, enum, pattern, minimum, maximum, properties, required,
// items, minItems and maxItems; every object is closed, as with "additionalProperties": false.
void check_against_schema(const Setting& config);

}  // namespace hotsort::gen
