// The peers of scan, select, unique and gather, behind a plain interface. All run out of place,
// with the count on the host. Keys have 4 or 8 bytes.
#pragma once

#include "tools/harness/column.h"

namespace hotsort::comparison {

struct PeerOutcome {
  double median_us;
  tools::Column elements;
  tools::Column lengths;  // Of runs.
};

PeerOutcome time_cub_scan(const tools::Column& words);
PeerOutcome time_cub_select(const tools::Column& keys, const tools::Column& flags);
PeerOutcome time_cub_run_lengths(const tools::Column& keys);
// Of elements of 1 to 4 words.
PeerOutcome time_thrust_gather(const tools::Column& words, uint32_t element_words,
                               const tools::Column& indices);

}  // namespace hotsort::comparison
