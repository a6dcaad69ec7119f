#include "tools/cli/command.h"

#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/paths.h"
#include "tools/harness/config_fit.h"

namespace hotsort::tools {
namespace {

std::vector<Command*>& commands() {
  static std::vector<Command*> all;
  return all;
}

}  // namespace

Command::Command(const char* name, const char* description, void (*body)())
    : cl::SubCommand(name, description), body_(body) {
  commands().push_back(this);
}

void Command::run_chosen() {
  std::vector<std::string> names;
  for (const Command* command : commands()) {
    if (*command) return command->body_();
    names.push_back(command->getName().str());
  }
  throw Error("Name a command: ", join(names), ". Each takes --help.");
}

DeviceFlags::DeviceFlags(Command& command)
    : device_("device", cl::sub(command), cl::value_desc("N"),
              cl::desc("As `hotsort devices` numbers them (default: the first GPU)")),
      queue_("queue", cl::sub(command), cl::init(Queue::kGraphics), cl::desc("The kind of queue"),
             cl::values(
                 clEnumValN(Queue::kGraphics, "graphics", "Where renderers sort (default)"),
                 clEnumValN(Queue::kCompute, "compute", "One without graphics, if there is one"))),
      addressing_("addressing", cl::sub(command), cl::init(gen::Addressing::kAddresses),
                  cl::desc("How kernels reach memory"),
                  cl::values(clEnumValN(gen::Addressing::kAddresses, "addresses",
                                        "By device addresses (default, if the device has them)"),
                             clEnumValN(gen::Addressing::kBindings, "bindings",
                                        "Through storage-buffer bindings"))),
      targets_("target", cl::sub(command), cl::value_desc("BUNDLE"),
               cl::desc("Take the kernels from a bundle")),
      configs_("config", cl::sub(command), cl::value_desc("CONFIG"),
               cl::desc("Generate them from a config (default: the best shipped one)")),
      source_lines_("source-lines", cl::sub(command),
                    cl::desc("Generate kernels with their source lines, for a debugger")) {}

std::unique_ptr<Gpu> DeviceFlags::open_gpu() const {
  GpuOptions options;
  if (device_.getNumOccurrences() > 0) options.device = device_;
  options.compute_queue = queue_ == Queue::kCompute;
  options.bindings = addressing_ == gen::Addressing::kBindings;
  auto gpu = std::make_unique<Gpu>(std::make_shared<Instance>(), options);
  if (addressing_.getNumOccurrences() > 0 && gpu->binds() != options.bindings) {
    throw Error(gpu->properties().deviceName,
                " lacks bufferDeviceAddress; use --addressing=bindings.");
  }
  return gpu;
}

SorterSource DeviceFlags::source(const Gpu& gpu) const {
  if (targets_.size() + configs_.size() > 1)
    throw Error("Give one --target or one --config, not several.");
  return sources(gpu).front().second;
}

std::vector<std::pair<std::string, SorterSource>> DeviceFlags::sources(const Gpu& gpu) const {
  const auto stem = [](const std::string& path) { return as_text(as_path(path).stem()); };
  std::vector<std::pair<std::string, SorterSource>> sources;
  for (const std::string& path : targets_) {
    sources.emplace_back(stem(path), SorterSource::from_bundle(read_file(path, UINT32_MAX)));
  }
  gen::BuildOptions options = SorterSource::cached_build();
  options.keep_lines = source_lines_;
  for (const std::string& name : configs_) {
    sources.emplace_back(stem(name), SorterSource::from_config(gen::load_config(name), options));
  }
  if (sources.empty())
    sources.emplace_back("",
                         SorterSource::from_config(best_shipped_config(gpu.abilities()), options));
  return sources;
}

KeyFlags::KeyFlags(Command& command)
    : axis_("axis", cl::sub(command), cl::init(-1), cl::value_desc("N"),
            cl::desc("The axis to work along, as NumPy counts (default: -1, the last)")),
      bf16_("bf16", cl::sub(command), cl::desc("Read uint16 as bf16, as 2-byte void always is")),
      float_order_("float-order", cl::sub(command), cl::init(FloatOrder::kTotal),
                   cl::desc("The order of zeros and NaNs"),
                   cl::values(clEnumValN(FloatOrder::kTotal, "total",
                                         "-0 before +0, and NaNs by their bits (default)"),
                              clEnumValN(FloatOrder::kNumpy, "numpy",
                                         "The zeros tie, and so do all NaNs"))) {}

OrderFlags::OrderFlags(Command& command)
    : descending_("descending", cl::sub(command), cl::desc("Largest key first")),
      argsort_("argsort", cl::sub(command), cl::desc("The values are the keys' input positions")),
      ties_("ties", cl::sub(command), cl::init(Ties::kStable), cl::desc("The order of equal keys"),
            cl::values(clEnumValN(Ties::kStable, "stable", "As they came (default)"),
                       clEnumValN(Ties::kValue, "value", "By their values"))),
      value_bits_("value-bits", cl::sub(command), cl::value_desc("N"),
                  cl::desc("With --ties=value: the values use only their low N bits")),
      bits_("bits", cl::sub(command), cl::value_desc("LO:HI"),
            cl::desc("Compare only bits [LO, HI)")),
      no_scratch_("no-scratch", cl::sub(command), cl::desc("Forbid scratch memory")) {}

HotSortSort OrderFlags::request() const {
  auto request = sized<HotSortSort>();
  request.flags = (descending_ ? HOTSORT_SORT_DESCENDING : 0) |
                  (argsort_ ? HOTSORT_SORT_ARGSORT : 0) |
                  (ties_ == Ties::kValue ? HOTSORT_SORT_TIES_BY_VALUE : 0) |
                  (no_scratch_ ? HOTSORT_SORT_NO_SCRATCH : 0);
  request.value_bits = value_bits_;
  if (bits_.getNumOccurrences() > 0) {
    const auto [low, high] = parse_number_pair("--bits", bits_, UINT32_MAX);
    request.flags |= HOTSORT_SORT_BIT_RANGE;
    request.low_bit = static_cast<uint32_t>(low);
    request.high_bit = static_cast<uint32_t>(high);
  }
  return request;
}

}  // namespace hotsort::tools
