#include <algorithm>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/harness/bench.h"
#include "tools/operations/top_k/scores.h"

namespace hotsort::tools {
namespace {

using format::Operation;

struct Shape {
  uint32_t rows, length, k;

  uint64_t keys() const { return uint64_t{rows} * length; }
};

// Sampling from a vocabulary, for one sequence and for a batch; routers; classifiers; searches.
constexpr Shape kShapes[] = {{1, 131072, 50},     {1, 262144, 16},   {1, 262144, 256},
                             {1, 262144, 1024},   {64, 65536, 64},   {64, 131072, 50},
                             {256, 131072, 1024}, {4096, 256, 8},    {1024, 1000, 5},
                             {1, 1 << 24, 100},   {1000, 65536, 100}};

// The usual shapes. --sizes picks those of that many keys, or else makes one row.
std::vector<Shape> chosen_shapes(const Bench& bench) {
  std::vector<Shape> shapes;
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
  TopKCase job;
};

// Cases are made many at a time, in parallel, since a GPU that waits for each drops its clocks.
void time_cases(Bench& bench, const std::vector<Contender>& contenders,
                std::span<TimedTopK> cases) {
  const uint32_t key_type = contenders.front().sorter.spec.type.key->id;
  parallel_for(cases.size(), 0, [&](size_t index) {
    TimedTopK& made = cases[cases.size() - 1 - index];  // The large ones first.
    made.job =
        scored_case(key_type, *made.scores, made.shape.rows, made.shape.length, made.shape.k);
    made.job.wanted = reference_top_k(made.job);
  });
  for (TimedTopK& timed : cases)
    bench.time(contenders, timed.name, timed.shape.keys(), std::move(timed.job));
}

void run(Bench& bench, Operation operation) {
  constexpr uint64_t kKeysAtOnce = uint64_t{1} << 29;
  const bool on_images = operation == Operation::kTopKImages;
  const std::vector<const Scores*> chosen = chosen_scores(bench.filters());
  for (const ElementType& type : bench.types(operation, {"f32"})) {
    const std::vector<Contender> contenders = bench.contenders(type, operation);
    std::vector<TimedTopK> cases;
    uint64_t keys = 0;
    for (const Shape& shape : chosen_shapes(bench)) {
      if (on_images && (shape.length + 3ULL) / 4 > bench.gpu().abilities().image_texels) continue;
      for (const Scores* scores : chosen) {
        if ((keys += shape.keys()) > kKeysAtOnce) {
          time_cases(bench, contenders, cases);
          cases.clear();
          keys = shape.keys();
        }
        cases.push_back(
            {concat(type.name(), on_images ? "-image/" : "/", shape.rows, "x", shape.length, "/k",
                    shape.k, scores == &all_scores().front() ? "" : concat("/", scores->name)),
             shape, scores});
      }
    }
    time_cases(bench, contenders, cases);
  }
}

const bool registered =
    register_bench(Operation::kTopK, [](Bench& bench) { run(bench, Operation::kTopK); }) &&
    register_bench(Operation::kTopKImages,
                   [](Bench& bench) { run(bench, Operation::kTopKImages); });

}  // namespace
}  // namespace hotsort::tools
