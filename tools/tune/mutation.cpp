#include "tools/tune/mutation.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace hotsort::tools {
namespace {

struct Knob {
  Json::Value* holder;
  std::string key;
  gen::SchemaRule rule;
};

// Picks a knob by a random walk down the schema, and makes the objects on the way.
std::optional<Knob> pick_knob(Random& random, const gen::SchemaRule& rule, Json::Value& value,
                              std::vector<std::string> keys) {
  std::erase_if(keys, [](const std::string& key) {
    return key == "above" || key == "up_to" || key == "test";
  });
  if (keys.empty()) return std::nullopt;
  const std::string key = keys[random.below(keys.size())];
  const Json::Value type = rule[key].json()["type"];
  if (type != "object" && type != "array") return Knob{&value, key, rule[key]};
  const bool is_list = type == "array";
  const gen::SchemaRule inner = is_list ? rule[key].item() : rule[key];
  Json::Value& child =
      is_list ? value[key][random.below(std::max(value[key].size(), 1U))] : value[key];
  if (child.isNull()) child = Json::objectValue;
  return pick_knob(random, inner, child, inner.json()["properties"].getMemberNames());
}

// The legal number nearest to `wanted`.
Json::Value nearest(const Json::Value& rule, double wanted) {
  if (!rule.isMember("enum")) {
    return static_cast<Json::Int64>(
        std::clamp(std::round(wanted), rule["minimum"].asDouble(), rule["maximum"].asDouble()));
  }
  const auto distance = [&](const Json::Value& choice) {
    return std::abs(choice.asDouble() - wanted);
  };
  return *std::min_element(rule["enum"].begin(), rule["enum"].end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

void turn(Random& random, const Knob& knob, double factor) {
  const Json::Value& rule = knob.rule.json();
  Json::Value& value = (*knob.holder)[knob.key];
  if (!value.isNull() && random.one_in(10)) {
    knob.holder->removeMember(knob.key);
  } else if (rule["type"] == "boolean") {
    value = !value.asBool();
  } else if (value.isNumeric()) {
    const double now = value.asDouble();
    value = nearest(rule,
                    factor > 1 ? std::max(now * factor, now + 1) : std::min(now * factor, now - 1));
  } else if (rule.isMember("enum")) {
    value = rule["enum"][random.below(rule["enum"].size())];
  } else {
    // Its default is unknown here, so any power of two is as good a guess.
    const double low = std::log2(std::max(rule["minimum"].asDouble(), 1.0));
    value = nearest(rule,
                    std::exp2(std::round(low + random.fraction() *
                                                   (std::log2(rule["maximum"].asDouble()) - low))));
  }
  if (knob.key == "rows" && knob.holder->get("rows", 0).asInt() > kMostRows)
    (*knob.holder)["rows"] = kMostRows;
}

}  // namespace

void mutate(Random& random, const gen::SchemaRule& rule, Json::Value& value,
            const std::vector<std::string>& keys, uint32_t most_turns) {
  // One factor, up or down for each knob, so that shapes can trade rows for slabs.
  constexpr double kFactors[] = {2, 2, 2, 1.5, 1.25, 1.1};
  const double factor = kFactors[random.below(std::size(kFactors))];
  for (uint32_t turns = 1 + random.below(most_turns); turns > 0; --turns) {
    if (const auto knob = pick_knob(random, rule, value, keys)) {
      turn(random, *knob, random.one_in(2) ? factor : 1 / factor);
    }
  }
}

}  // namespace hotsort::tools
