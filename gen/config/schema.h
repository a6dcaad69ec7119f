#pragma once

#include "gen/config/setting.h"

namespace hotsort::gen {

// Checks one file against configs/schema.json, the same that editors read, and throws at the first
// fault. It knows the keywords $ref, type, enum, pattern, minimum, maximum, properties, required,
// items, minItems and maxItems; every object is closed, as with "additionalProperties": false.
void check_against_schema(const Setting& config);

}  // namespace hotsort::gen
