#include "gen/operations/segmented_rank.h"

#include <algorithm>

#include "gen/plan/by_count.h"
#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

// So few are over in about the time that another method takes to start.
constexpr uint64_t kQuickComparisonsPerMultiprocessor = 98304;
constexpr uint64_t kComparisonsOfMoving = 32;  // What loading and storing an element costs.
constexpr uint64_t kTinySegment = 3;           // It would leave much of a network empty.
constexpr uint64_t kReciprocalUnit = 1 << 20;  // Exact for up to 1,024 places.

}  // namespace

RankedSegments::RankedSegments(const Target& target, PlanBuilder& plan,
                               const SegmentedRequest& request)
    : target_(target),
      plan_(plan),
      request_(request),
      source_(request.source()),
      settings_(target.settings("segmented")["rank"]),
      invocations_(target.invocations(settings_["invocations"], 128)),
      rows_(settings_["rows"].number(2)) {
  const uint32_t most =
      std::min(1024U, target.device().shared_bytes / 4 /
                          (2 * target.element.key_words() + target.element.words() + 1));
  if (places() > most) {
    settings_["rows"].fail(
        concat("times the invocations must be at most ", most, ", not ", places()));
  }
}

Value RankedSegments::serves() const {
  const uint32_t most = std::min(settings_["up_to"].number(160), places());
  const Value longest = min(source_.longest, most);
  const Value quick = source_.segments * (longest + kComparisonsOfMoving) * longest <=
                      multiprocessors(target_, plan_) * kQuickComparisonsPerMultiprocessor;
  return source_.longest <= most && !request_.sort.order.ties_by_value &&
         (quick || longest <= kTinySegment);
}

void RankedSegments::plan() const {
  const uint32_t slots = 2 * places();
  const Value longest = max(min(source_.longest, places()), 1);
  const Value fitting = min(places() / longest, slots / round_up(longest, 4));
  // Few segments are spread over the device.
  const Value each =
      max(min(fitting, ceil_div(source_.segments, multiprocessors(target_, plan_))), 1);
  plan_.dispatch(
      source_.kernel(target_, "segmented/rank_sort.comp", "of segments", invocations_,
                     Macros().number("ROWS", rows_).number("SLOTS", slots)),
      ceil_div(source_.segments, each),
      request_.sort_arguments(0) + Arguments{{"longest", longest},
                                             {"reciprocal", ceil_div(kReciprocalUnit, longest)},
                                             {"segments_each", each}});
}

}  // namespace hotsort::gen
