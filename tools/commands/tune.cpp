#include <llvm/Support/FileSystem.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/progress.h"
#include "tools/commands/command.h"
#include "tools/host/table.h"
#include "tools/tune/trials.h"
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
                                 cl::value_desc("radix,..."),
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

// A config that was not this vendor's becomes this device's.
void claim_for(const runtime::Abilities& device, const gen::Config& start, Json::Value& config) {
  config.removeMember("$schema");
  if (start.vendor_id == device.vendor_id) return;
  const auto hex = [](uint32_t id) { return concat("0x", std::hex, std::uppercase, id); };
  config["name"] = concat("tuned/", hex(device.vendor_id), "-", hex(device.device_id));
  config["description"] = concat("Tuned from ", start.name, ".");
  config["match"] = Json::objectValue;
  config["match"]["vendor_id"] = hex(device.vendor_id);
  config["match"]["device_ids"][0][0] = hex(device.device_id);
}

void run() {
  const Clock::time_point began = Clock::now();
  check_writable(output);
  catch_interrupts();  // After the first file, for which LLVM sets its own handlers.
  const std::unique_ptr<Gpu> gpu = device_flags.open_gpu();
  const SorterSource source = device_flags.source(*gpu);
  if (!source.config()) throw Error("A bundle cannot be tuned; give --config instead of --target.");
  const std::vector<std::string> names = types.empty() ? std::vector<std::string>{"u32"} : types;
  // Refuses wrong names and an unfit config now, with the reason.
  gen::plan_targets({{*source.config()}, names, {"sort"}, algorithms});
  if (source.make(*gpu, {ElementType::parse(names[0]), format::Operation::kSort, "bitonic", 1})
          .target.config_name != source.config()->name) {
    throw Error("Start from generic/portable on this device.");
  }

  // Candidates share most of their kernels, but thousands of losers should not fill the user's
  // cache.
  llvm::SmallString<128> folder;
  if (llvm::sys::fs::createUniqueDirectory("hotsort-tune", folder)) folder.clear();
  auto cleaner = on_release([&] { llvm::sys::fs::remove_directories(folder); });

  gen::Config config = *source.config();
  const auto save = [&](Json::Value tuned) {
    claim_for(gpu->abilities(), *source.config(), tuned);
    write_files({{output, config_text(tuned)}});
  };
  std::vector<TuneResult> results;
  for (size_t index = 0; index < names.size(); ++index) {
    const Clock::time_point end =
        began + std::chrono::milliseconds(uint64_t{budget} * 1000 * (index + 1) / names.size());
    Progress progress("Tuning " + names[index], 0);
    TuneOptions options{ElementType::parse(names[index]), algorithms, max_count, seed, index == 0};
    if (max_count == 0) options.max_count = gpu->is_software() ? 1 << 14 : 1 << 25;
    options.build = {1, std::string(folder)};
    options.build.quiet = true;
    options.end = end;
    options.save = save;
    options.interrupted = [] { return interrupted.load(); };
    options.show = [&](const std::string& status) {
      progress.advance(
          concat(status, ", ", (end - Clock::now()) / std::chrono::seconds(1), " s left"));
    };
    const TuneResult& result = results.emplace_back(tune(*gpu, config, options));
    save(result.config);
    config = gen::config_from_text(config_text(result.config));
    progress.clear();
    std::cout << names[index] << ": " << fixed(result.speedup, 3)
              << "x as fast as at the start, after " << result.tried << " candidates, of which "
              << result.wrong << " sorted wrongly." << std::endl;
  }
  // Nothing is left to do but wait for builds that are of no use.
  cleaner.reset();
  if (std::cout.flush()) std::_Exit(0);
}

}  // namespace
}  // namespace hotsort::tools
