#include "tools/tune/sections.h"

#include <json/writer.h>

#include <algorithm>

#include "gen/config/document.h"
#include "gen/generate.h"
#include "gen/support/error.h"

namespace hotsort::tools {
namespace {

// The entry for a width that means the same as none.
Json::Value default_entry(const gen::Target& target, const std::string& path) {
  if (rule_at(path).json()["type"] == "object") return Json::objectValue;
  Json::Value list;
  uint64_t taken = 0;
  for (const Algorithm* algorithm : gen::sort_algorithms()) {
    if (!path.starts_with("auto.") || !is_rung(*algorithm) || !algorithm->own_band) continue;
    const uint64_t end = algorithm->own_band(target).high;
    if (end <= taken) continue;
    Json::Value& band = list.append(Json::objectValue);
    band["algorithm"] = algorithm->name;
    band["up_to"] = Json::UInt64{taken = end};
  }
  if (list.empty()) list.append(Json::objectValue);
  return list;
}

// The path of its holder, which is empty at the top, and its key there.
std::pair<std::string, std::string> split_last(const std::string& path) {
  const size_t dot = path.rfind('.');
  return {dot == std::string::npos ? "" : path.substr(0, dot), path.substr(dot + 1)};
}

}  // namespace

gen::Config as_config(const Json::Value& config) {
  return gen::config_from_text(Json::writeString(Json::StreamWriterBuilder(), config));
}

gen::SchemaRule rule_at(const std::string& path) {
  const auto [holder, key] = split_last(path);
  return path.empty() ? gen::SchemaRule() : rule_at(holder)[key];
}

bool is_follower(const Algorithm& algorithm) {
  return rule_at(algorithm.section)[gen::ElementWidth().name()].json().isNull();
}

const Algorithm& yardstick() {
  return **std::ranges::find(gen::sort_algorithms(), nullptr, &Algorithm::max_count);
}

size_t plan_every_operation(const gen::Config& config, const std::string& type) {
  size_t legal = 0;
  for (uint32_t id = 0; id < static_cast<uint32_t>(format::Operation::kEnd); ++id) {
    try {
      gen::plan_targets({{config}, {type}, {format::name_of(format::Operation{id})}});
      ++legal;
    } catch (const Error&) {
      continue;  // A config need not suit every operation and width.
    }
  }
  return legal;
}

Loans::Loans(const gen::Config& start) : stated_(start.root.json()) {
  stated_.removeMember("extends");
  for (const char* type : kWidths) {
    // A width first gets entries of its own, so that the loans inside them are its own too.
    for (const bool entries_only : {true, false}) {
      const gen::Target target{as_config(stated_), gen::parse_element_type(type)};
      if (entries_only && target.element.value_bytes == 0) continue;
      plan_every_operation(target.config, type);
      for (const auto& [path, loan] : target.config.root.document().loans()) {
        if (entries_only && split_last(path).second != target.element.name()) continue;
        state(path, loan.value.isNull() ? default_entry(target, path) : loan.value, loan.lender);
      }
    }
  }
}

void Loans::state(const std::string& path, const Json::Value& value, const std::string& lender) {
  const std::string holder = split_last(path).first;
  if (value_at(stated_, holder).isNull()) state(holder, Json::objectValue, holder);
  place(stated_, path) = value;
  statements_.push_back({path, config_text(value), lender, config_text(value_at(stated_, lender))});
}

// As text, since JsonCpp tells signed numbers from unsigned ones.
Json::Value Loans::without_needless(Json::Value tuned) const {
  for (auto one = statements_.rbegin(); one != statements_.rend(); ++one) {
    const auto [holder, key] = split_last(one->path);
    if (config_text(value_at(tuned, one->path)) == one->text &&
        config_text(value_at(tuned, one->lender)) == one->lender_text)
      place(tuned, holder).removeMember(key);
  }
  return tuned;
}

}  // namespace hotsort::tools
