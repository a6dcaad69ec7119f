#include "gen/support/program.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdio>
#include <iostream>
#include <new>
#include <optional>

#include "gen/support/error.h"
#include "gen/support/system.h"

namespace hotsort {

int run_program(int argc, char** argv, const char* name, const char* overview,
                const std::function<void()>& body) {
  // On Windows this also turns the arguments into UTF-8.
  std::optional<llvm::InitLLVM> started;
  set_signal_handlers([&] { started.emplace(argc, argv, /*InstallPipeSignalExitHandler=*/false); });
  llvm::setBugReportMsg("HotSort or the Vulkan driver has crashed.\n");
  // LLVM's own options stay out of --help.
  for (const auto& entry : llvm::cl::getRegisteredOptions()) {
    if (entry.second->Categories.front()->getName() == "Color Options") {
      entry.second->setHiddenFlag(llvm::cl::ReallyHidden);
    }
  }
  llvm::cl::SetVersionPrinter(
      [name](llvm::raw_ostream& out) { out << name << " " HOTSORT_VERSION "\n"; });
  if (!llvm::cl::ParseCommandLineOptions(argc, argv, overview, &llvm::errs())) return 1;
  try {
    body();
    if (!std::cout.flush() || std::ferror(stdout) != 0)
      throw Error("Cannot write the standard output.");
    return 0;
  } catch (const std::bad_alloc&) {
    std::cerr << name << ": The host is out of memory.\n";
  } catch (const std::exception& error) {
    std::cerr << name << ": " << error.what() << "\n";
  }
  return 1;
}

}  // namespace hotsort
