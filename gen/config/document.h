// Reads a config's text, and lays it over the configs that it extends.
#pragma once

#include <json/value.h>

#include <map>
#include <memory>
#include <mutex>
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
bool names_a_file(const std::string& path_or_name);
// Those for Vulkan. The ones in webgpu/ must be asked for by name.
std::vector<std::string> shipped_config_names();

// One JsonCpp call, which takes a BOM, comments and trailing commas.
Json::Value parse_json(const ConfigText& source);

// A default that a planner took from another place of the config.
struct Loan {
  std::string lender;  // A path, such as "radix.32.tiles".
  Json::Value value;
};

class Document {
 public:
  // Every file of the chain is checked against the schema.
  static std::shared_ptr<const Document> load(const ConfigText& source);

  // Objects are merged key by key; anything else, lists too, is replaced whole.
  const Json::Value& root() const { return root_; }
  // The file and line of a value under root().
  std::string locate(const Json::Value& value) const;
  // Whether such a value comes from a shipped config, though this is none itself.
  bool inherits_from_shipped(const Json::Value& value) const;
  // A copy that lacks the list that a path such as "radix.32.tiles[1].rows" leads into, or else the
  // last key on its way that is there.
  std::shared_ptr<const Document> without(const std::string& path) const;
  // The config first, then what it extends.
  const std::vector<ConfigText>& sources() const { return sources_; }

  void note_loan(const std::string& path, const std::string& lender,
                 const Json::Value& value) const;
  // Those of everything that has been planned from it, by the path of the empty place.
  std::map<std::string, Loan> loans() const;

 private:
  // Its text, and where in that it begins.
  std::pair<const ConfigText*, size_t> origin_of(const Json::Value& value) const;

  // Offsets in `root_` count through the texts of `sources_`, end to end.
  Json::Value root_;
  std::vector<ConfigText> sources_;
  mutable std::mutex mutex_;  // Threads may plan from one config.
  mutable std::map<std::string, Loan> loans_;
};

}  // namespace hotsort::gen
