#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <iostream>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/harness/bench.h"
#include "tools/harness/flag_values.h"
#include "tools/harness/sweep.h"
#include "tools/operations/top_k/scores.h"

namespace hotsort::tools {
namespace {

using format::Operation;

struct Shape {
  uint32_t rows, length, k;

  uint64_t keys() const { return uint64_t{rows} * length; }
};

// Sampling from a vocabulary, for one sequence and for a batch; routers; classifiers; searches;
// sparse attention.
constexpr Shape kShapes[] = {
    {1, 131072, 50},      {1, 262144, 16},     {1, 262144, 256},    {1, 262144, 1024},
    {64, 65536, 64},      {64, 131072, 50},    {256, 131072, 1024}, {4096, 256, 8},
    {1024, 1000, 5},      {1, 1 << 24, 100},   {1000, 65536, 100},  {1, 151936, 20},
    {128, 151936, 50},    {32, 384, 8},        {16384, 128, 8},     {1, 1000000, 10000},
    {100, 1000000, 1000}, {10000, 10000, 100}, {8, 200000, 6000},   {1, 131072, 2048},
    {64, 65536, 2048},    {2048, 32768, 2048}};

Shape parse_shape(const std::string& text) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, 'x');
  if (parts.size() != 3) throw Error("--top-k-shapes: \"", text, "\" is not ROWSxLENGTHxK.");
  const auto size = [&](size_t part) {
    return static_cast<uint32_t>(parse_size("--top-k-shapes", parts[part]));
  };
  const Shape shape{size(0), size(1), size(2)};
  if (uint64_t{shape.rows} * std::max(shape.length, shape.k) > UINT32_MAX)
    throw Error("--top-k-shapes: the arrays of ", text, " would pass 4 GiB.");
  return shape;
}

// The usual shapes, unless others are named. --sizes picks those of that many keys, or else makes
// one row.
std::vector<Shape> chosen_shapes(const Bench& bench) {
  std::vector<Shape> shapes;
  for (const std::string& text : bench.filters().top_k_shapes) shapes.push_back(parse_shape(text));
  for (const uint64_t size : bench.filters().sizes) {
    const size_t before = shapes.size();
    std::copy_if(std::begin(kShapes), std::end(kShapes), std::back_inserter(shapes),
                 [&](const Shape& shape) { return shape.keys() == size; });
    if (shapes.size() == before) shapes.push_back({1, static_cast<uint32_t>(size), 100});
  }
  if (!shapes.empty()) return shapes;
  std::copy_if(
      std::begin(kShapes), std::end(kShapes), std::back_inserter(shapes),
      [&](const Shape& shape) { return !bench.gpu().is_software() || shape.keys() <= 1 << 18; });
  return shapes;
}

std::vector<const Scores*> chosen_scores(const BenchFilters& filters) {
  std::vector<const Scores*> chosen;
  for (const std::string& name : filters.distributions) {
    for (const Scores& scores : name == "all" ? all_scores() : std::span(&find_scores(name), 1)) {
      chosen.push_back(&scores);
    }
  }
  if (chosen.empty()) chosen = {&all_scores().front()};
  return chosen;
}

struct TimedTopK {
  std::string name;
  Shape shape;
  const Scores* scores;
  bool unsorted;
  TopKCase job;
};

// Cases are made many at a time, in parallel, since a GPU that waits for each drops its clocks.
void time_batch(Bench& bench, const std::vector<Contender>& contenders,
                std::span<TimedTopK> cases) {
  const ElementType& type = contenders.front().sorter.spec.type;
  parallel_for(cases.size(), 0, [&](size_t index) {
    TimedTopK& made = cases[cases.size() - 1 - index];  // The large ones first.
    made.job =
        scored_case(type.key->id, *made.scores, made.shape.rows, made.shape.length, made.shape.k);
    made.job.options = type.options;
    if (made.unsorted) made.job.flags = HOTSORT_TOP_K_UNSORTED;
    made.job.wanted = reference_top_k(made.job);
  });
  for (TimedTopK& timed : cases)
    bench.time(contenders, timed.name, timed.shape.keys(), std::move(timed.job));
}

void time_cases(Bench& bench, const std::vector<Contender>& contenders,
                std::span<TimedTopK> cases) {
  constexpr uint64_t kKeysAtOnce = uint64_t{1} << 29;
  while (!cases.empty()) {
    size_t count = 1;
    for (uint64_t keys = cases[0].shape.keys(); count < cases.size(); ++count) {
      // The reference is held too, and may be as large as the input.
      const Shape& shape = cases[count].shape;
      if ((keys += shape.keys() + uint64_t{2} * shape.rows * shape.k) > kKeysAtOnce) break;
    }
    time_batch(bench, contenders, cases.first(count));
    cases = cases.subspan(count);
  }
}

TimedTopK named_case(const std::string& type, const Shape& shape, const Scores* scores,
                     bool unsorted) {
  return {concat(type, "/", shape.rows, "x", shape.length, "/k", shape.k,
                 scores == &all_scores().front() ? "" : concat("/", scores->name),
                 unsorted ? "/unsorted" : ""),
          shape, scores, unsorted};
}

// --sizes gives the most keys of a shape.
Sweep make_sweep(const Bench& bench) {
  const std::vector<uint64_t>& sizes = bench.filters().sizes;
  const bool is_software = bench.gpu().is_software();
  const auto most = static_cast<uint32_t>(
      sizes.empty() ? (is_software ? 1 << 12 : 1 << 25)
                    : std::clamp<uint64_t>(*std::ranges::max_element(sizes), 1, UINT32_MAX));
  const auto allowed = [&](const SweepPoint& point) {
    return uint64_t{point[0]} * point[1] <= most && point[2] <= point[1];
  };
  return {{{"rows", 1, std::min(most, 1U << 20)}, {"length", 1, most}, {"k", 1, most}},
          allowed,
          is_software ? 1U : 2U,
          bench.filters().seed};
}

void run_sweep(Bench& bench) {
  const Sweep sweep = make_sweep(bench);
  std::string ratios;
  for (const ElementType& type : bench.types(Operation::kTopK, {"f32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, Operation::kTopK);
    for (const Scores* scores : chosen_scores(bench.filters())) {
      for (const bool unsorted : {false, true}) {
        std::vector<TimedTopK> cases;
        for (const SweepPoint& point : sweep.points())
          cases.push_back(
              named_case(type.name(), {point[0], point[1], point[2]}, scores, unsorted));
        const size_t earlier = bench.measurements().size();
        time_cases(bench, contenders, cases);
        ratios += sweep.worst_ratios(std::span(bench.measurements()).subspan(earlier));
      }
    }
  }
  std::cout << '\n' << ratios;
}

void run(Bench& bench, Operation operation) {
  if (bench.filters().sweep) return run_sweep(bench);
  const bool on_images = operation == Operation::kTopKImages;
  const std::vector<const Scores*> chosen = chosen_scores(bench.filters());
  for (const ElementType& type : bench.types(operation, {"f32"})) {
    const std::string name = concat(type.name(), on_images ? "-image" : "");
    std::vector<TimedTopK> cases;
    for (const Shape& shape : chosen_shapes(bench)) {
      if (on_images && (shape.length + 3ULL) / 4 > bench.gpu().abilities().image_texels) continue;
      for (const Scores* scores : chosen) {
        for (const bool unsorted : {false, true})
          cases.push_back(named_case(name, shape, scores, unsorted));
      }
    }
    time_cases(bench, bench.contenders(type, operation), cases);
  }
}

const bool registered =
    register_bench(Operation::kTopK, [](Bench& bench) { run(bench, Operation::kTopK); }) &&
    register_bench(Operation::kTopKImages,
                   [](Bench& bench) { run(bench, Operation::kTopKImages); });

}  // namespace
}  // namespace hotsort::tools
