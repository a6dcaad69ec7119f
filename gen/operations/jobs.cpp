// The job queue: its reset, or one round. The queue's memory is the plan's scratch, and the plan's
// count is that of the longest sort.
//
// A round wakes the jobs whose waits are over, lists them by kind and class, runs them with one
// indirect dispatch for each, and retires what is complete. Its sorts are a segmented sort.
#include "gen/operations/operations.h"
#include "gen/operations/segmented_long.h"
#include "gen/operations/segmented_short.h"

namespace hotsort::gen {
namespace {

using format::Input;

constexpr uint64_t kMaxJobs = uint64_t{1} << 20;  // And events.
constexpr uint32_t kMaxKinds = 32;
constexpr uint64_t kMaxArgumentBytes = 128;

// These are the layout of hotsort/jobs.glsl and of templates/jobs/, in words.
constexpr uint64_t kHeadWords = 64;
constexpr uint64_t kWordsBeforeArguments = 20;
constexpr uint64_t kEventWords = 3;
constexpr uint64_t kKindWords = 6;
constexpr uint64_t kEntryWords = 3;
constexpr uint64_t kSortWords = 6;
constexpr uint64_t kTallyWords = uint64_t{2} * (kSegmentClasses + kMaxKinds);

// Of the loops of jobs/start.comp: for each slot of an invocation, and in all beside those.
constexpr uint64_t kTurnIterations = 90, kOtherIterations = 1000;

// The part of the memory that the app's shaders see.
class Queue {
 public:
  Queue(PlanBuilder& plan, ElementWidth element, const Value& max_sort_count,
        const Value& round_sort_count, Scratch& scratch)
      : jobs(plan.input(Input::kJobCount, kMaxJobs)),
        events(plan.input(Input::kEventCount, kMaxJobs)),
        argument_words(plan.input(Input::kArgumentBytes, kMaxArgumentBytes) / 4),
        kinds(plan.input(Input::kKindCount, kMaxKinds)) {
    // A record begins on a sector of the cache.
    const Value record_words = round_up(kWordsBeforeArguments + argument_words, 8);
    const Array head = scratch.take(kHeadWords * 4);
    const auto place = [&](const char* name, const Value& words) {
      const Array array = scratch.take(words * 4);
      arguments_.emplace_back(name, (array.address - head.address) / 4);
      return array;
    };
    place("states", jobs);
    place("records", jobs * record_words);
    place("free_jobs", jobs);
    place("events", events * kEventWords);
    place("free_events", events);
    place("entries", jobs * kEntryWords);
    kind_table_.emplace(place("kinds", kinds * kKindWords));
    memory_.emplace(Array{head.address, scratch.bytes()});

    const uint32_t widths = element.key_bits + element.value_bytes;
    const Value signature =
        mix(0, widths, jobs, events, argument_words, kinds, max_sort_count, round_sort_count);
    arguments_ = arguments_ + Arguments{{"queue", writes(*memory_)},
                                        {"signature", signature},
                                        {"job_count", jobs},
                                        {"event_count", events},
                                        {"record_words", record_words}};
  }

  const Array& memory() const { return *memory_; }
  Array grid(uint32_t kind) const { return kind_table_->part(kind * kKindWords * 4, 12); }
  // What templates/jobs/queue.glsl begins its push block with.
  const Arguments& arguments() const { return arguments_; }

  const Value jobs;
  const Value events;
  const Value argument_words;
  const Value kinds;

 private:
  static Value mix(const Value& hash) { return hash; }
  static Value mix(const Value& hash, const Value& word, const auto&... more) {
    return mix((hash + word) * 0x9E3779B1, more...);
  }

  std::optional<Array> memory_;
  std::optional<Array> kind_table_;
  Arguments arguments_;
};

// Sort jobs order whole keys, in place.
SortRequest read_order(PlanBuilder& plan, ElementWidth element) {
  return {.element = element,
          .count = plan.count(),
          .order = {.key_kind =
                        plan.input(Input::kKeyKind, static_cast<uint64_t>(format::KeyKind::kFloat)),
                    .descending = plan.flag(Input::kDescending),
                    .ties_by_value = plan.input(Input::kTiesByValue, element.value_bytes > 0)}};
}

class JobsPlanner {
 public:
  JobsPlanner(const Target& target, PlanBuilder& plan)
      : target_(target),
        plan_(plan),
        scratch_(plan.scratch()),
        order_(read_order(plan, target.element)),
        round_sort_count_(plan.input(Input::kRoundCount, target.element.max_count())),
        queue_(plan, target.element, order_.count, round_sort_count_, scratch_),
        source_{Macros().code("SEGMENTS", "\"jobs/segments.glsl\""), queue_.jobs, order_.count,
                round_sort_count_},
        short_(target, source_, order_.ties_visible()),
        summary_(source_.take_summary(scratch_)),
        long_(plan, target, source_, short_.most_keys(), summary_, scratch_),
        sorts_(scratch_.take((order_.count > 0) * queue_.jobs * kSortWords * 4)),
        spare_(take_elements(scratch_, target.element, (!short_.all_fit()) * round_sort_count_)) {}

  void plan() {
    const Value reset = plan_.flag(Input::kReset);
    plan_.when(reset, [&] { plan_reset(); });
    plan_.when(!reset, [&] {
      plan_schedule();
      plan_.indirect_barrier();
      plan_work_and_retire();
    });
    plan_.set_scratch_bytes(scratch_.bytes());
  }

 private:
  // With an invocation for each slot and for each event.
  void dispatch_over_queue(const char* path, const Arguments& arguments) {
    const uint32_t invocations = target_.invocations(256);
    plan_.dispatch(target_.kernel(path, "", invocations),
                   ceil_div(max(queue_.jobs, queue_.events), invocations),
                   queue_.arguments() + arguments);
  }

  void plan_reset() {
    dispatch_over_queue("jobs/reset.comp",
                        {{"argument_words", queue_.argument_words},
                         {"kind_count", queue_.kinds},
                         {"grid_limit_x", plan_.input(Input::kGridLimitX, UINT32_MAX)},
                         {"grid_limit_y", plan_.input(Input::kGridLimitY, UINT32_MAX)},
                         {"grid_limit_z", plan_.input(Input::kGridLimitZ, UINT32_MAX)},
                         {"max_sort_count", order_.count}});
  }

  void plan_schedule() {
    // Every workgroup reads the tallies of all, so they are few; but not so few that a loop grows
    // long. One turn may list as many pieces as the longest sort has.
    const uint64_t limit = target_.device().loop_iterations;
    const uint32_t invocations = list_invocations(target_);
    const Value listing = ceil_div(long_.piece_room(), kPiecesAtOnce);
    const Value turns = min(ceil_div(queue_.jobs, invocations * multiprocessors(target_, plan_)),
                            select(listing > limit / 8 * 5, 1, limit / 512));
    const Value stretch_slots = turns * invocations;
    const Value stretches = ceil_div(queue_.jobs, stretch_slots);
    const Value pieces =
        min(listing, turns * (order_.count / long_.piece_keys() / kPiecesAtOnce + 1));
    plan_.refuse_when(stretches * kTallyWords / invocations + turns * kTurnIterations + pieces >
                          limit - kOtherIterations,
                      "So many jobs would pass device.loop_iterations; use a config with more "
                      "segmented.list_invocations.");
    const Array tallies = scratch_.take(stretches * kTallyWords * 4);
    const Arguments shared = queue_.arguments() + Arguments{{"stretch_slots", stretch_slots},
                                                            {"piece_keys", long_.piece_keys()}};
    for (const bool stable : {false, true}) {
      const auto kernel = [&](const char* path) {
        return source_.kernel(target_, path, "", invocations,
                              short_.class_macros(stable).number("MAX_KINDS", kMaxKinds));
      };
      plan_.when(short_.stable() == stable, [&] {
        plan_.dispatch(kernel("jobs/wake.comp"), stretches,
                       shared + Arguments{{"stretch_tallies", writes(tallies)}});
        plan_.barrier();
        plan_.dispatch(kernel("jobs/start.comp"), stretches,
                       shared + long_.piece_list_arguments() +
                           Arguments{{"stretch_tallies", reads(tallies)},
                                     {"summary", writes(summary_)},
                                     {"sorts", writes(sorts_)},
                                     {"stretches", stretches},
                                     {"kind_count", queue_.kinds},
                                     {"round_sort_count", round_sort_count_}});
      });
    }
  }

  // What templates/jobs/segments.glsl begins its push block with.
  Arguments sort_arguments(bool loads_spare, bool stores_spare, uint32_t share = 0) const {
    const auto spare = [&](const Array& array) {
      return Access{loads_spare || stores_spare ? array : Array{0, 0}, stores_spare, share};
    };
    return {{"sorts", reads(sorts_)},
            {"spare_keys", spare(spare_.keys)},
            {"spare_values", spare(spare_.values)},
            {"job_count", queue_.jobs},
            {"request", order_.word()},
            {"from_spare", loads_spare},
            {"to_spare", stores_spare}};
  }

  // The jobs of a round are independent, so all begin together. Only long sorts take more steps.
  void plan_work_and_retire() {
    for (uint32_t kind = 0; kind < kMaxKinds; ++kind) {
      plan_.when(queue_.kinds > kind,
                 [&] { plan_.dispatch_kind(kind, queue_.grid(kind), queue_.memory()); });
    }
    const auto source = [&](const LongSegments::Step& step) {
      const bool in_spare = step.later_merges % 2 == 1;
      return sort_arguments(step.merges && !in_spare, step.stores && in_spare, step.share);
    };
    long_.plan_pieces(source);
    short_.plan_listed(plan_, summary_, [&](uint32_t) { return sort_arguments(false, false); });
    plan_.barrier();
    // Nothing can see that a sort has retired before the round ends, so that need not come last.
    dispatch_over_queue("jobs/retire.comp", {});
    long_.plan_merges(source);
  }

  const Target& target_;
  PlanBuilder& plan_;
  Scratch scratch_;
  SortRequest order_;
  Value round_sort_count_;
  Queue queue_;
  SegmentSource source_;
  ShortSegments short_;
  Array summary_;
  LongSegments long_;
  Array sorts_;
  Elements spare_;
};

}  // namespace

void plan_jobs(Target& target) {
  JobsPlanner(target, target.add_plan(format::Operation::kJobs, "jobs", target.element.max_count()))
      .plan();
}

}  // namespace hotsort::gen
