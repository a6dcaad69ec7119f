// Reads a config's text, and lays it over the configs that it extends.
#pragma once

#include <json/value.h>

#include <memory>
#include <string>
#include <vector>

namespace hotsort::gen {

struct ConfigText {
  std::string name;  // For messages. Relative paths in `extends` start from its folder.
  std::string text;
  bool on_disk = false;
};

// A path (`-` is standard input), or else the name of a shipped config.
ConfigText find_config(const std::string& path_or_name);
std::vector<std::string> shipped_config_names();

// One JsonCpp call, which takes a BOM, comments and trailing commas.
Json::Value parse_json(const ConfigText& source);

class Document {
 public:
  // Every file of the chain is checked against the schema.
  static std::shared_ptr<const Document> load(const ConfigText& source);

  // Objects are merged key by key; anything else, lists too, is replaced whole.
  const Json::Value& root() const { return root_; }
  // The file and line of a value under root().
  std::string locate(const Json::Value& value) const;
  // The config first, then what it extends.
  const std::vector<ConfigText>& sources() const { return sources_; }

 private:
  // Offsets in `root_` count through the texts of `sources_`, end to end.
  Json::Value root_;
  std::vector<ConfigText> sources_;
};

}  // namespace hotsort::gen
