#include "tools/harness/bench.h"

#include <algorithm>

#include "gen/support/error.h"
#include "gen/support/parallel.h"
#include "tools/harness/table.h"

namespace hotsort::tools {
namespace {

const std::vector<int> kRowWidths = {-18, -22, 13, 10, 11, 10};

}  // namespace

Bench::Bench(const Gpu& gpu, std::vector<std::pair<std::string, SorterSource>> sources,
             BenchFilters filters)
    : gpu_(gpu), sources_(std::move(sources)), filters_(std::move(filters)), timer_(gpu) {}

std::vector<ElementType> Bench::types(format::Operation operation,
                                      const std::vector<std::string>& usual) const {
  std::vector<ElementType> types;
  for (const std::string& name : filters_.types.empty() ? usual : filters_.types) {
    const ElementType type = ElementType::parse(name);
    if (!filters_.types.empty() || sources_.front().second.has(type, operation))
      types.push_back(type);
  }
  return types;
}

std::vector<Contender> Bench::contenders(const ElementType& type,
                                         format::Operation operation) const {
  std::vector<std::string> algorithms = filters_.algorithms;
  if (algorithms.empty() || operation != format::Operation::kSort) algorithms = {"auto"};
  std::vector<Contender> contenders(sources_.size() * algorithms.size());
  parallel_for(contenders.size(), 0, [&](size_t index) {
    const auto& [name, source] = sources_[index / algorithms.size()];
    const std::string& algorithm = algorithms[index % algorithms.size()];
    SorterSpec spec{type, operation, algorithm};
    spec.loader = Timer::get_instance_proc_addr;
    contenders[index] = {sources_.size() > 1 ? algorithm + ":" + name : algorithm,
                         source.make(gpu_, spec)};
  });
  return contenders;
}

void Bench::time_all(std::span<const Contender> contenders, Measurement row, Runner& run,
                     bool refill) {
  if (!filters_.case_name.empty()) row.case_name = filters_.case_name;
  run.upload();
  if (refill && !refiller_) refiller_.emplace(gpu_);
  const Work restore = refill ? refiller_->keep(run.arrays()) : nullptr;
  for (const Contender& contender : contenders) {
    if (&contender != &contenders.front()) run.use(contender.sorter);
    row.algorithm = contender.label;
    row.scratch_bytes = run.placed().array("scratch").bytes();
    measure(row, run, restore);
  }
}

void Bench::measure(Measurement row, Runner& run, const Work& refill) {
  const std::string label =
      concat(row.algorithm, ", ", row.case_name, ", ", with_commas(row.count));
  std::string phases;
  try {
    Progress progress("Timing", 1);
    progress.advance(label);
    const Call& call = run.call();
    run.arrays().spoil_outputs();
    gpu_.run(call.before);
    row.median_us = timer_.median_us(row.count, call.work, nullptr, refill);
    gpu_.run(call.after);
    run.verify();
    if (filters_.profile) {
      for (const double phase : timer_.phases_us(call.work, refill))
        phases += " " + fixed(phase, 1);
    }
  } catch (const Error& error) {
    throw Error(label, ": ", error.what());
  }
  if (measurements_.empty()) {
    print_row(kRowWidths,
              {"algorithm", "case", "count", "time/us", "Gelements/s", "scratch/MB", "result"});
  }
  print_row(kRowWidths,
            {row.algorithm, row.case_name, with_commas(row.count), fixed(row.median_us, 1),
             fixed(static_cast<double>(row.count) / row.median_us / 1000, 3),
             fixed(static_cast<double>(row.scratch_bytes) / 1e6, 1), "checked" + phases});
  measurements_.push_back(row);
}

}  // namespace hotsort::tools
