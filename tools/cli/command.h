// What the subcommands of `hotsort` share. Each is a file that defines a Command: one of this
// folder, or an operation's command.cpp.
#pragma once

#include <llvm/Support/CommandLine.h>

#include "tools/harness/axis.h"
#include "tools/harness/file_keys.h"
#include "tools/harness/flag_values.h"
#include "tools/harness/sorter_source.h"

namespace hotsort::tools {

namespace cl = llvm::cl;

class Command : public cl::SubCommand {
 public:
  Command(const char* name, const char* description, void (*body)());

  // Runs the one that the command line names.
  static void run_chosen();

 private:
  void (*body_)();
};

// The flags of every command that uses a device.
class DeviceFlags {
 public:
  explicit DeviceFlags(Command& command);

  std::unique_ptr<Gpu> open_gpu() const;
  SorterSource source(const Gpu& gpu) const;
  // For a command that compares several: each --target and --config, with a short name.
  std::vector<std::pair<std::string, SorterSource>> sources(const Gpu& gpu) const;

 private:
  enum class Queue { kGraphics, kCompute };

  cl::opt<unsigned> device_;
  cl::opt<Queue> queue_;
  cl::opt<gen::Addressing> addressing_;
  cl::list<std::string> targets_;
  cl::list<std::string> configs_;
  cl::opt<bool> source_lines_;
};

// The flags that say how to read a file of keys.
class KeyFlags {
 public:
  explicit KeyFlags(Command& command);

  Axis axis(const std::string& name, const NpyArray& array) const { return {name, array, axis_}; }
  FileKeys keys(const std::string& name, const NpyArray& array) const {
    return {name, array, bf16_};
  }
  // For ElementType::options.
  uint32_t options() const {
    return float_order_ == FloatOrder::kNumpy ? HOTSORT_SORTER_NUMPY_ORDER : 0;
  }

 private:
  enum class FloatOrder { kTotal, kNumpy };

  cl::opt<int> axis_;
  cl::opt<bool> bf16_;
  cl::opt<FloatOrder> float_order_;
};

// The flags that choose a sort's order.
class OrderFlags {
 public:
  explicit OrderFlags(Command& command);

  // Its flags, its bit range and its value_bits.
  HotSortSort request() const;

 private:
  enum class Ties { kStable, kValue };

  cl::opt<bool> descending_;
  cl::opt<bool> argsort_;
  cl::opt<Ties> ties_;
  cl::opt<unsigned> value_bits_;
  cl::opt<std::string> bits_;
  cl::opt<bool> no_scratch_;
};

}  // namespace hotsort::tools
