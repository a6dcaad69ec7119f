#pragma once

#include "tools/harness/random.h"
#include "tools/operations/jobs/script.h"

namespace hotsort::tools {

// A random graph of jobs, with children, failures, refusals, early releases and drains that end too
// soon. Its sorts add up to about `max_count` elements. It ends with every event released and
// every job done that can be, and its queue has just the room that `frames` frames need.
Script random_script(Random& random, const ElementType& width, uint32_t max_count, uint32_t frames);

}  // namespace hotsort::tools
