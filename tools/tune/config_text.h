#pragma once

#include <json/value.h>

#include <string>

namespace hotsort::tools {

// A config for people to read: what it is for comes first, and a tier takes one line.
std::string config_text(const Json::Value& config);

}  // namespace hotsort::tools
