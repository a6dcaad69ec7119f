// A HotSortTopK, as a planner sees it, and what all kernels of templates/top_k are given.
#pragma once

#include "gen/operations/top_k_settings.h"

namespace hotsort::gen {

struct TopKRequest {
  // Declares the inputs. The plan's operation chooses between buffers and images.
  TopKRequest(const Target& target, PlanBuilder& plan);

  const Target& target;
  PlanBuilder& plan;
  bool images;
  uint32_t key_bytes;  // In registers and in scratch.
  uint32_t key_bits;   // That tell keys apart, as kernels read them.
  TopKSettings settings;
  Value length, rows, k;
  Value filled;  // The results of a row that are not spare, at most.
  Value writes_keys, writes_indices;
  Value unsorted;

  KernelSource kernel(const std::string& name, const std::string& shape, uint32_t invocations,
                      const Macros& macros) const;
  // For kernels whose invocations each hold `held` candidates, and exchange none by lane.
  Macros row_macros(uint32_t held) const;

  // TOP_K_MEMBERS, ROWS_MEMBERS and RESULTS_MEMBERS.
  Arguments common_arguments() const { return common_arguments(k); }
  Arguments common_arguments(const Value& pushed_k) const;
  Arguments input_arguments() const;
  Arguments output_arguments() const;

  // On images these have no bytes.
  Array keys_out() const;
  Array indices_out() const;
};

}  // namespace hotsort::gen
