// Where things lie in a config, and what the fields of an algorithm mean to the tuner.
#pragma once

#include "gen/config/schema.h"
#include "gen/sort/algorithms.h"
#include "tools/tune/config_text.h"

namespace hotsort::tools {

using Algorithm = gen::SortAlgorithm;

// One type of each width. Pairs come first, since they borrow from plain keys.
constexpr const char* kWidths[] = {"u32+u32", "u32+u64", "u64+u32", "u64+u64", "u32", "u64"};

// As the generator would read it from a file.
gen::Config as_config(const Json::Value& config);
// A path is keys with dots between them. The first makes the place if need be.
inline Json::Value& place(Json::Value& config, std::string_view path) {
  return Json::Path(std::string(path)).make(config);
}
inline const Json::Value& value_at(const Json::Value& config, std::string_view path) {
  return Json::Path(std::string(path)).resolve(config);
}
gen::SchemaRule rule_at(const std::string& path);

// Whether it can be on the ladder of `auto`. The others lie over that, in a band of their own.
inline bool is_rung(const Algorithm& algorithm) {
  return algorithm.memory != Algorithm::Memory::kOutOfPlace;
}
// Whether it has only knobs that all widths share. It then runs on other sections' tiers.
bool is_follower(const Algorithm& algorithm);
// The first algorithm that serves every request.
const Algorithm& yardstick();

// Plans each operation, and returns how many of them the config is legal for.
size_t plan_every_operation(const gen::Config& config, const std::string& type);

// Some defaults are borrowed from values that the tuner changes, and would change with them.
class Loans {
 public:
  explicit Loans(const gen::Config& start);

  // The start, with every such default stated.
  const Json::Value& stated() const { return stated_; }
  // Takes back each statement for which neither it nor its lender has changed.
  Json::Value without_needless(Json::Value tuned) const;

 private:
  struct Statement {
    std::string path, text;
    std::string lender, lender_text;
  };

  void state(const std::string& path, const Json::Value& value, const std::string& lender);

  Json::Value stated_;
  std::vector<Statement> statements_;
};

}  // namespace hotsort::tools
