// Any text as a config, through the schema, `extends` and a planner. The first byte chooses the
// type and the planner. The text is in no file, so it can extend only shipped configs.
#include <json/writer.h>

#include <array>
#include <random>

#include "gen/config/document.h"
#include "gen/config/schema.h"
#include "gen/generate.h"
#include "gen/sort/algorithms.h"
#include "gen/support/error.h"
#include "tests/support/require.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace hotsort::test {
namespace {

// One planner at a time, since they are slow.
gen::Order order_for(uint8_t choice, const gen::Config& config) {
  constexpr std::array kTypes = {"f32",     "u64",     "u32+u32", "u32+u64",
                                 "u64+u32", "u64+u64", "f16",     "u16+u32"};
  std::vector<gen::Order> orders;
  for (const std::string& family : gen::sort_families()) {
    orders.push_back({{}, {}, {"sort"}, {family}});
  }
  for (uint32_t id = 2; id < static_cast<uint32_t>(format::Operation::kEnd); ++id) {
    orders.push_back({{}, {}, {format::name_of(static_cast<format::Operation>(id))}});
  }
  gen::Order order = orders[choice % 16 % orders.size()];
  order.types = {kTypes[choice / 16 % kTypes.size()]};
  order.configs = {config};
  return order;
}

// Changes one setting below `value` to another that the schema allows, and adds what that requires.
void change_setting(Json::Value& value, const gen::SchemaRule& rule, std::minstd_rand& random) {
  const Json::Value& json = rule.json();
  const auto between = [&](const char* least, const char* most) {
    const uint64_t span = json[most].asUInt64() - json[least].asUInt64();
    const uint64_t power = uint64_t{1} << random() % 12;
    const uint64_t wanted[] = {0, span, random() % power, power - json[least].asUInt64()};
    return json[least].asUInt64() + wanted[random() % std::size(wanted)] % (span + 1);
  };
  if (json.isMember("enum")) {
    value = json["enum"][static_cast<Json::ArrayIndex>(random() % json["enum"].size())];
  } else if (json.isMember("maximum")) {
    value = between("minimum", "maximum");
  } else if (json["type"] == "boolean") {
    value = random() % 2 == 0;
  } else if (json["type"] == "array") {
    if (!value.isArray()) value = Json::arrayValue;
    const auto index = static_cast<Json::ArrayIndex>(random() % (value.size() + 1));
    change_setting(value[index], rule.item(), random);
  } else if (json["type"] == "object") {
    if (!value.isObject()) value = Json::objectValue;
    // Mostly what is there already, which leads deeper than a new key does.
    const bool known = !value.empty() && random() % 3 != 0;
    const std::vector<std::string> keys = (known ? value : json["properties"]).getMemberNames();
    const std::string& key = keys[random() % keys.size()];
    change_setting(value[key], rule[key], random);
    for (const Json::Value& name : json["required"]) {
      const std::string required = name.asString();
      if (!value.isMember(required)) change_setting(value[required], rule[required], random);
    }
  }
}

}  // namespace

// Few changes of bytes leave a config that gets to the planners, so some changes are of settings.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) try {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 4 != 0) return LLVMFuzzerMutate(data, size, max_size);
  Json::Value config = gen::parse_json({"", {data + 1, data + size}});
  change_setting(config, gen::SchemaRule(), random);
  if (random() % 8 == 0) data[0] = static_cast<uint8_t>(random());
  return 1 + Json::FastWriter().write(config).copy(reinterpret_cast<char*>(data + 1), max_size - 1);
} catch (const Error&) {
  return LLVMFuzzerMutate(data, size, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  if (size == 0) return 0;
  const gen::Order order = order_for(data[0], gen::config_from_text({data + 1, data + size}));
  gen::plan_targets(order);
  return 0;
} catch (const Error& error) {
  // The fault is in the text, in a config that it extends, or in the type or API for the operation.
  const std::string_view message = error.what();
  bool located = message.starts_with("<text>:") || message.find(" f16 ") != std::string::npos ||
                 message.find(" 16-bit keys") != std::string::npos ||
                 message.ends_with(" is for WebGPU.") || message.starts_with("webgpu/");
  for (const std::string& name : gen::shipped_config_names()) located |= message.starts_with(name);
  if (!located) std::fprintf(stderr, "%s\n", error.what());
  require(located, "A refusal names the config.");
  return 0;
}

}  // namespace hotsort::test
