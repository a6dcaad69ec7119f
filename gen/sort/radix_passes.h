// The steps of a radix sort of many tiles. A histogram counts the digits of all passes, and each
// pass is Onesweep's, or else a count, a scan and a scatter. Grids are of a fixed size and loop
// over the live tiles, so a count on the device needs no indirect dispatch.
#pragma once

#include <span>

#include "gen/sort/radix_settings.h"
#include "gen/sort/request.h"

namespace hotsort::gen {

class RadixPasses {
 public:
  // The number under which the sorting of a prefix's runs counts as a pass: after every digit.
  static constexpr uint32_t kRunsPass = 30;

  RadixPasses(const Target& target, PlanBuilder& plan, const SortRequest& request,
              const RadixSettings& settings, Scratch& scratch);

  void plan_clear();
  // The summary must be clear, but for the digits that it says to skip.
  void plan_passes();
  // A kernel that includes templates/sort/radix/pass.glsl, after a barrier. `own` are its
  // `summary`, `table` and `workgroups`.
  void plan_pass_kernel(const KernelSource& kernel, const Value& grid, uint32_t pass,
                        bool moves_elements, const Arguments& own);

  // For templates/sort/radix/summary.glsl.
  Macros summary_macros() const;
  Arguments arguments() const;  // Its RADIX_MEMBERS.
  // For a kernel that takes such tiles.
  KernelSource tile_kernel(const std::string& name, const RadixTile& tile,
                           const Macros& more = {}) const;

  // As many workgroups as fill the device.
  Value filling(const RadixTile& tile) const {
    return multiprocessors(target_, plan_) * tile.workgroups_each;
  }
  const Array& summary() const { return summary_; }
  const Value& digits() const { return digits_; }
  uint32_t max_passes() const { return settings_.ranking.most_passes(request_.element); }
  Value some_in_place() const { return request_.keys_in_place() || request_.values_in_place(); }

 private:
  uint32_t radix() const { return settings_.ranking.radix(); }
  Value rest_bytes() const;
  uint32_t max_turns(const RadixTile& tile) const;
  Value workgroups(const RadixTile& tile, const Value& count) const;
  Value table_rows(std::span<const RadixTile> tiles) const;

  void plan_with(const RadixTile& tile);
  void plan_histogram(const RadixTile& tile);
  void plan_onesweep(const RadixTile& tile, uint32_t pass);
  void plan_count_scan_scatter(const RadixTile& tile, uint32_t pass);
  void plan_step(const KernelSource& kernel, const Value& grid, const RadixTile& tile,
                 uint32_t pass, bool moves_elements);

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  const RadixSettings& settings_;
  Value digits_;
  Elements spare_;
  Array keys_out_;
  Array rest_out_;
  Array rest_spare_;
  Array table_;
  Array summary_;
};

// One dispatch that sorts a live count of up to `most_count`, which fits the tile.
void plan_one_tile(const Target& target, PlanBuilder& plan, const SortRequest& request,
                   const RadixTile& tile, const Value& most_count);

}  // namespace hotsort::gen
