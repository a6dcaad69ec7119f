// Random changes to a part of a config. The schema says which knobs there are, so the tuner needs
// to know nothing of any algorithm.
#pragma once

#include <json/value.h>

#include "gen/config/schema.h"
#include "tools/harness/random.h"

namespace hotsort::tools {

// A kernel of more rows takes minutes to compile, and spills.
constexpr int kMostRows = 32;

// Turns one or more knobs under the object `value`, each within its own legal range. They may not
// go together; only the generator can tell. It starts from one of `keys`, and leaves thresholds and
// test switches alone.
void mutate(Random& random, const gen::SchemaRule& rule, Json::Value& value,
            const std::vector<std::string>& keys, uint32_t most_turns = 3);

}  // namespace hotsort::tools
