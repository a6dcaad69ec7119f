// The GLSL header for an app's own shaders: templates/app/header.glsl, for one config and type.
#pragma once

#include "gen/config/config.h"

namespace hotsort::gen {

struct HeaderShape {
  uint32_t rows = 0;       // 0 means those of the sorter's slab order.
  uint32_t subgroups = 0;  // 0 means enough for 128 invocations.
};

// `type` is as in `hotsort-gen --types`.
std::string make_glsl_header(const Config& config, const std::string& type,
                             const HeaderShape& shape = {});

}  // namespace hotsort::gen
