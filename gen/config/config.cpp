#include "gen/config/config.h"

#include <algorithm>

#include "gen/config/document.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// The schema cannot demand these, since a config may inherit them.
Setting required(const Setting& setting) {
  if (!setting.present()) setting.fail("missing; state it, or extend a config that does");
  return setting;
}

DeviceLimits read_limits(const Setting& device) {
  // The defaults are the least that Vulkan allows.
  DeviceLimits limits{required(device["lanes"]).number(),
                      device["subgroups"].text() == "emulated",
                      device["max_invocations"].number(128),
                      device["shared_bytes"].number(16384),
                      device["int64"].flag(),
                      device["forward_progress"].flag(),
                      device["multiprocessors"].number(32)};
  // lavapipe runs any target that is emulated, or that has at most 16 lanes.
  constexpr uint32_t kLavapipeIterations = 65535;
  const bool fits_lavapipe = limits.emulated || limits.lanes <= 16;
  limits.loop_iterations =
      device["loop_iterations"].number(fits_lavapipe ? kLavapipeIterations : UINT32_MAX);
  limits.outlasts_lavapipe = fits_lavapipe && limits.loop_iterations > kLavapipeIterations;
  limits.webgpu = device["api"].text() == "webgpu";
  if (limits.webgpu && limits.int64) device["int64"].fail("WebGPU has no 64-bit integers");
  return limits;
}

std::vector<uint32_t> read_device_ids(const Setting& match) {
  std::vector<uint32_t> ids;
  for (const Setting& range : match["device_ids"].items()) {
    const uint32_t first = range.items().front().number();
    const uint32_t last = range.items().back().number();
    if (first > last) range.fail("the first id must not be above the last");
    required(match["vendor_id"]);
    ids.insert(ids.end(), {first, last});
  }
  return ids;
}

}  // namespace

Config load_config(const ConfigText& source) {
  const std::shared_ptr<const Document> document = Document::load(source);
  const Setting root(document, document->root(), "");
  required(root["format"]);
  Config config{required(root["name"]).text(),
                root["match"]["vendor_id"].number(),
                read_device_ids(root["match"]),
                read_limits(root["device"]),
                root,
                {}};
  for (const ConfigText& text : document->sources()) {
    if (text.on_disk) config.files.push_back(text.name);
  }
  return config;
}

Config load_config(const std::string& path_or_name) {
  return load_config(find_config(path_or_name));
}

std::vector<Config> load_configs(const std::vector<std::string>& paths_or_names) {
  std::vector<Config> configs;
  bool all = false;
  for (const std::string& name : paths_or_names) {
    if (name == "all" && !names_a_file(name)) {
      all = true;
    } else {
      configs.push_back(load_config(name));
    }
  }
  if (!all) return configs;
  for (const std::string& name : shipped_config_names()) {
    if (std::ranges::count(configs, name, &Config::name) == 0) configs.push_back(load_config(name));
  }
  return configs;
}

Config without(const Config& config, const InheritedMisfit& misfit) {
  const std::shared_ptr<const Document> document = config.root.document().without(misfit.path);
  if (document->root() == config.root.json()) throw Error(misfit.what());
  Config rest = config;
  rest.root = {document, document->root(), ""};
  return rest;
}

Config config_from_text(const std::string& json) { return load_config(ConfigText{"<text>", json}); }

}  // namespace hotsort::gen
