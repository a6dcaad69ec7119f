#include "gen/sort/bands.h"

#include <algorithm>

#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

using Memory = SortAlgorithm::Memory;

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::count(names.begin(), names.end(), name) > 0;
}

bool is_named(const SortAlgorithm& algorithm, const std::string& name) {
  return algorithm.name == name || (algorithm.family != nullptr && algorithm.family == name);
}

bool serves_all(const SortAlgorithm* algorithm) { return algorithm->max_count == nullptr; }

// One that has no family serves too few requests to be worth its kernels beside any but one that
// serves all.
std::vector<const SortAlgorithm*> included_algorithms(const Target& target) {
  const std::vector<std::string> families = included_families(target);
  std::vector<const SortAlgorithm*> included;
  for (const SortAlgorithm* algorithm : sort_algorithms()) {
    if (algorithm->family == nullptr || lists(families, algorithm->family))
      included.push_back(algorithm);
  }
  if (std::none_of(included.begin(), included.end(), serves_all))
    std::erase_if(included, [](const SortAlgorithm* one) { return one->family == nullptr; });
  return included;
}

Value last_count(const Target& target, const SortRequest& request, const Band& band) {
  const SortAlgorithm& algorithm = *band.algorithm;
  const Value served = algorithm.max_count ? algorithm.max_count(target, request) : UINT32_MAX;
  const Value last = min(std::min<uint64_t>(band.counts.high, UINT32_MAX), served);
  return algorithm.memory == Memory::kNoScratch ? select(request.no_scratch, UINT32_MAX, last)
                                                : last;
}

class BandPlanner {
 public:
  BandPlanner(const Target& target, PlanBuilder& plan, const SortRequest& request, Scratch& scratch)
      : target_(target),
        plan_(plan),
        request_(request),
        scratch_(scratch),
        alternatives_(scratch),
        by_count_(plan, request.count) {}

  void plan(std::span<const Band> bands) {
    const Band& band = bands.front();
    if (bands.size() == 1) return plan_rung(band, UINT32_MAX);
    const Value last = last_count(target_, request_, band);
    if (band.algorithm->memory != Memory::kOutOfPlace) {
      plan_rung(band, last);
      return plan(bands.subspan(1));
    }
    // This is no rung, so the later bands size the scratch as if it were not there: that size may
    // depend on no address. For the same reason it spares no request a refusal.
    const Value taken = request_.out_of_place && !request_.no_scratch &&
                        request_.count > by_count_.taken() && request_.count >= band.counts.low &&
                        request_.count <= last;
    plan_.when(taken, [&] { band.algorithm->plan(target_, plan_, request_, scratch_); });
    plan_.when(!taken, [&] { plan(bands.subspan(1)); });
  }

 private:
  void plan_rung(const Band& band, const Value& last) {
    const Range usual{usual_after_ + 1, band.counts.high};
    const auto plan_with = [&](const Value& count, Scratch& scratch) {
      if (guest_ != nullptr && band.algorithm->hosts_above != nullptr)
        return plan_with_guest(*band.algorithm, count, usual, scratch);
      band.algorithm->plan(target_, plan_, request_.with(count, usual), scratch);
    };
    if (band.algorithm->memory == Memory::kScratch) {
      by_count_.up_to(last, alternatives_, plan_with);
    } else {
      by_count_.up_to(last, [&] { plan_with(request_.count, scratch_); });
    }
    const SortRequest plain{request_.element, request_.count, request_.in, request_.out};
    usual_after_ = std::max(usual_after_, last_count(target_, plain, band).constant().value_or(0));
    if (band.algorithm->guests != nullptr) guest_ = &band;
  }

  void plan_with_guest(const SortAlgorithm& host, const Value& count, Range usual,
                       Scratch& scratch) {
    const Value shares = request_.device_count.given && count > host.hosts_above(target_);
    SortRequest request =
        request_.with(count, usual, shares * last_count(target_, request_, *guest_));
    Alternatives either(scratch);
    const std::vector<Guest> guests = guest_->algorithm->guests(target_, plan_, request, either);
    const auto plan_guests = [&](size_t phase) {
      for (uint32_t way = 2; const Guest& guest : guests)
        plan_.as_way(way++, [&] { plan_.when(guest.present, guest.phases.at(phase)); });
    };
    request.after_first_barrier = [&] { plan_guests(1); };
    plan_guests(0);
    either.add(1, [&](Scratch& own) {
      plan_.as_way(1, [&] { host.plan(target_, plan_, request, own); });
    });
    plan_guests(2);
  }

  const Target& target_;
  PlanBuilder& plan_;
  const SortRequest& request_;
  Scratch& scratch_;
  Alternatives alternatives_;
  ByCount by_count_;
  uint64_t usual_after_ = 0;  // Earlier bands take a sort of whole keys up to this count.
  const Band* guest_ = nullptr;
};

}  // namespace

std::vector<std::string> included_families(const Target& target) {
  std::vector<std::string> families = sort_families();
  std::vector<std::string> named = target.algorithms;
  std::erase(named, "auto");
  for (const std::string& name : named) {
    if (lists(families, name)) continue;
    throw Error("The algorithm \"", name, "\" is not one of auto, ", join(families), ".");
  }
  if (!named.empty())
    std::erase_if(families, [&](const auto& name) { return !lists(named, name); });
  return families;
}

std::vector<Band> family_bands(const std::string& family) {
  std::vector<Band> bands;
  for (const SortAlgorithm* algorithm : sort_algorithms()) {
    if (is_named(*algorithm, family)) bands.push_back({algorithm, {}});
  }
  return bands;
}

std::vector<Band> auto_bands(const Target& target) {
  const std::vector<const SortAlgorithm*> included = included_algorithms(target);
  std::vector<Band> bands;
  const auto add = [&](const SortAlgorithm* algorithm, Range counts) {
    if (bands.empty() || bands.back().algorithm != algorithm ||
        algorithm->memory == Memory::kOutOfPlace) {
      bands.push_back({algorithm, counts});
    }
    bands.back().counts.high = counts.high;
  };
  for (const SortAlgorithm* algorithm : included) {
    if (algorithm->own_band == nullptr) continue;
    const Range counts = algorithm->own_band(target);
    if (counts.low <= counts.high) add(algorithm, counts);
  }
  uint32_t previous = 0;
  for (const Setting& band : target.settings("auto").items()) {
    const uint32_t up_to = band["up_to"].number(UINT32_MAX);
    if (up_to <= previous)
      band["up_to"].fail(concat("must be above the band before it, ", previous));
    for (const SortAlgorithm* algorithm : included) {
      if (is_named(*algorithm, band["algorithm"].text())) add(algorithm, {0, up_to});
    }
    previous = up_to;
  }
  if (bands.empty() || bands.back().counts.high < UINT32_MAX ||
      !serves_all(bands.back().algorithm)) {
    const auto general = std::find_if(included.begin(), included.end(), serves_all);
    const SortAlgorithm* last = general != included.end() ? *general : included.back();
    for (const Band& band : family_bands(last->family)) add(band.algorithm, band.counts);
  }
  return bands;
}

void plan_bands(const Target& target, PlanBuilder& plan, const SortRequest& request,
                Scratch& scratch, std::span<const Band> bands) {
  BandPlanner(target, plan, request, scratch).plan(bands);
}

}  // namespace hotsort::gen
