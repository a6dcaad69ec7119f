// The "top_k" section of a config, checked against its device.
#pragma once

#include <bit>

#include "gen/sort/block_shape.h"

namespace hotsort::gen {

// A workgroup that selects from one row, for templates/top_k/shortlist.glsl.
struct SelectShape {
  uint32_t invocations = 0;
  uint32_t capacity = 0;  // Of its list, which bounds k.
  uint32_t quads = 0;     // That an invocation reads at a time.
  uint32_t digit_bits = 0;

  uint32_t keys_at_once() const { return invocations * quads * 4; }
  // What an invocation holds while the list is sorted: whole quads, which divide the capacity.
  uint32_t rows() const {
    return std::bit_ceil((capacity + 4 * invocations - 1) / (4 * invocations)) * 4;
  }
};

// A workgroup whose teams each take a row, for templates/top_k/teams.comp.
struct TeamsShape {
  uint32_t invocations = 0;
  uint32_t quads = 0;

  uint32_t keys() const { return invocations * quads * 4; }
};

// A workgroup that takes a row or a chunk a tile at a time, for templates/top_k/tile.glsl.
struct TopKTile {
  uint32_t invocations = 0;
  uint32_t quads = 0;
  uint32_t digit_bits = 0;
  uint32_t samples = 0;  // That an invocation takes.
  uint32_t per_multiprocessor = 0;
  uint32_t staged_words = 0;
  uint64_t most_keys = 0;  // That the limit on loops lets it read.

  uint32_t keys() const { return invocations * quads * 4; }
  bool operator==(const TopKTile&) const = default;
};

// For a k that is not listed.
struct CompactionSettings {
  TopKTile narrow;           // For throughput.
  TopKTile wide;             // For latency.
  uint32_t whole_up_to = 0;  // The most keys that one workgroup selects from, if the rows are few.
};

struct TopKSettings {
  // `words` is the size of a candidate: a key and its index.
  TopKSettings(const Target& target, uint32_t words);

  const SelectShape& widest() const { return selects.back(); }

  BlockShape short_rows;
  std::vector<TeamsShape> teams;  // A row takes the first that holds it.
  uint32_t teams_up_to_k;
  uint32_t keys_per_winner;          // A row that fits a slab, and has fewer, takes the network.
  std::vector<SelectShape> selects;  // A row takes the first that holds its work, or the last.
  uint32_t stream_invocations;       // Of the kernels that use no shared memory.
  uint32_t direct_length;            // Rows up to this long are read whole by one workgroup.
  uint32_t top_level_keys;           // A longer level gets another above it.
  uint32_t many_rows_direct_length;  // Where the rows are many times what the device takes at once.
  uint32_t many_rows_reads;          // That a smaller workgroup may then need for a row.
  uint32_t listed_up_to;             // A larger k takes a compaction.
  uint32_t long_listed_up_to;        // Of a row past direct_length.
  uint32_t unsorted_listed_up_to;
  CompactionSettings compaction;
};

}  // namespace hotsort::gen
