#include <llvm/Support/FileSystem.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <future>
#include <iostream>

#include "gen/sort/algorithms.h"
#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/progress.h"
#include "tools/cli/command.h"
#include "tools/harness/table.h"
#include "tools/tune/tuner.h"

namespace hotsort::tools {
namespace {

using Clock = std::chrono::steady_clock;

void run();

Command command("tune", "Search for this device's best config, starting from --config", run);
DeviceFlags device_flags(command);
cl::opt<std::string> output("o", cl::Required, cl::sub(command), cl::value_desc("CONFIG.json"),
                            cl::desc("The best config, written at each gain"));
cl::opt<unsigned> budget("budget", cl::init(300), cl::sub(command), cl::value_desc("SECONDS"),
                         cl::desc("How long to search, shared among the types (default: 300)"));
cl::list<std::string> types("types", cl::CommaSeparated, cl::sub(command),
                            cl::value_desc("u32,u64+u32,..."),
                            cl::desc("Element types (default: u32)"));
cl::list<std::string> algorithms("algorithm", cl::CommaSeparated, cl::sub(command),
                                 cl::value_desc("NAME,..."),
                                 cl::desc("Only these, and not the bands of auto"));
cl::opt<unsigned> max_count(
    "max-count", cl::sub(command), cl::value_desc("N"),
    cl::desc("The largest count to time (default: 2^25, or 2^14 on a CPU)"));
cl::opt<unsigned> seed("seed", cl::init(1), cl::sub(command), cl::value_desc("N"),
                       cl::desc("For the search"));

std::atomic<bool> interrupted = false;

void on_interrupt(int signal) {
  interrupted = true;
  std::signal(signal, on_interrupt);  // Some systems drop a handler once it has run.
}

// No signal may cost the search: one can come twice, as from `timeout`, and Ctrl-C also ends a
// `tee` that reads the output.
void catch_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);
#endif
}

// The config gets the device's multiprocessors. One that was not this vendor's becomes this
// device's.
void claim_for(const runtime::Abilities& device, const gen::Config& start, Json::Value& config) {
  config.removeMember("$schema");
  config.removeMember("extends");
  if (device.multiprocessors > 0) config["device"]["multiprocessors"] = device.multiprocessors;
  if (start.vendor_id == device.vendor_id) return;
  const auto hex = [](uint32_t id) { return concat("0x", std::hex, std::uppercase, id); };
  config["name"] = concat("tuned/", hex(device.vendor_id), "-", hex(device.device_id));
  config["description"] = concat("Tuned from ", start.name, ".");
  config["match"] = Json::objectValue;
  config["match"]["vendor_id"] = hex(device.vendor_id);
  config["match"]["device_ids"][0][0] = hex(device.device_id);
}

// The best so far, in the output file and in words. After finish(), a search that goes on is held
// at its next call.
class Findings {
 public:
  Findings(const Gpu& gpu, const gen::Config& start)
      : gpu_(gpu), start_(start), best_{start.root.json()} {}

  void begin_type(const std::string& name) {
    const std::lock_guard lock(mutex_);
    print_type();
    type_ = name;
    best_ = {best_.config};
  }

  void note(const TuneResult& result) {
    const std::lock_guard lock(mutex_);
    best_ = result;
    save_so_far();
  }

  void show(Clock::duration left) {
    const std::lock_guard lock(mutex_);
    const auto seconds = std::max<int64_t>(left / std::chrono::seconds(1), 0);
    progress_.advance(concat(type_, ", ", seconds, " s left, ", status()));
  }

  void finish() {
    mutex_.lock();
    save();
    print_type();
  }

 private:
  std::string status() const {
    return concat(fixed(best_.speedup, 3), "x as fast as at the start, after ", best_.tried,
                  " candidates");
  }

  // A stream gets only the last config.
  void save_so_far() {
    if (!is_stream(output)) save();
  }

  void save() {
    Json::Value config = best_.config;
    claim_for(gpu_.abilities(), start_, config);
    const std::string text = config_text(config);
    if (text != saved_) write_files({{output, saved_ = text}});
  }

  void print_type() {
    progress_.clear();
    if (type_.empty()) return;
    std::cout << type_ << ": " << status() << ", of which " << best_.wrong << " sorted wrongly."
              << std::endl;
  }

  const Gpu& gpu_;
  const gen::Config& start_;
  std::mutex mutex_;
  Progress progress_{"Tuning", 0};
  std::string type_, saved_;
  TuneResult best_;
};

// Returns false if the search is late by then: after `end`, or after an interrupt.
bool wait_for_search(const std::future<void>& search, Clock::time_point end, Findings& findings) {
  using namespace std::chrono_literals;
  while (search.wait_for(100ms) != std::future_status::ready) {
    if (interrupted) end = std::min(end, Clock::now());
    if (Clock::now() > end + 2s) return false;
    findings.show(end - Clock::now());
  }
  return true;
}

void run() {
  const Clock::time_point began = Clock::now();
  check_writable(output);
  make_way_for_output(output);
  catch_interrupts();
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const SorterSource source = device_flags.source(*gpu);
  if (!source.config()) throw Error("A bundle cannot be tuned; give --config instead of --target.");
  const std::vector<std::string> names = types.empty() ? std::vector<std::string>{"u32"} : types;
  // Refuses wrong names and an unfit config now, with the reason.
  check_algorithm_names(algorithms);
  gen::plan_targets({{*source.config()}, names});
  const SorterSpec smallest{ElementType::parse(names[0]), format::Operation::kSort,
                            gen::sort_families().front(), 1};
  if (source.make(*gpu, smallest).target.config_name != source.config()->name)
    throw Error("Start from generic/portable on this device.");

  // Candidates share most of their kernels, but thousands of losers should not fill the user's
  // cache.
  const std::string folder = make_temporary_folder();
  auto cleaner = on_release([&] { llvm::sys::fs::remove_directories(folder); });

  const auto end_of = [&](size_t done) {
    return began + std::chrono::milliseconds(uint64_t{budget} * 1000 * done / names.size());
  };
  const unsigned usual_largest = gpu->is_software() ? 1 << 14 : 1 << 25;
  const unsigned largest = max_count != 0 ? max_count : usual_largest;
  const gen::BuildOptions build{.threads = 1, .cache_folder = folder, .quiet = true};
  Findings findings(*gpu, *source.config());
  std::vector<TuneResult> results;
  // On a thread of its own, since a driver may keep it waiting for minutes.
  std::future<void> search = std::async(std::launch::async, [&] {
    for (size_t index = 0; index < names.size(); ++index) {
      findings.begin_type(names[index]);
      TuneOptions options{algorithms, seed, index == 0, end_of(index + 1)};
      options.interrupted = [] { return interrupted.load(); };
      options.report = [&](const TuneResult& so_far) { findings.note(so_far); };
      const gen::Config start = index == 0 ? *source.config() : as_config(results.back().config);
      results.push_back(
          tune(std::make_unique<Trials>(*gpu, ElementType::parse(names[index]), largest, build),
               start, options));
      if (interrupted) return;
    }
  });
  const bool ended = wait_for_search(search, end_of(names.size()), findings);
  if (ended) search.get();
  findings.finish();
  if (!ended) std::cerr << "hotsort: The driver was still busy, and was not waited for.\n";

  // A return would wait for that, and for builds that are of no use now.
  cleaner.reset();
  if (!std::cout.flush()) std::cerr << "hotsort: Cannot write the standard output.\n";
  std::_Exit(std::cout ? 0 : 1);
}

}  // namespace
}  // namespace hotsort::tools
