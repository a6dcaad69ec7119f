// hotsort-gen: configs in, one bundle out.
#include <llvm/Support/CommandLine.h>

#include <cctype>

#include "gen/generate.h"
#include "gen/header/header.h"
#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/paths.h"
#include "gen/support/program.h"

namespace hotsort::gen {
namespace {

namespace cl = llvm::cl;

enum class Emit { kBundle, kC, kGlsl, kWgsl, kHeader };

cl::list<std::string> configs(cl::Positional, cl::OneOrMore, cl::desc("CONFIG..."));
cl::opt<std::string> output("o", cl::Required, cl::value_desc("FILE"),
                            cl::desc("The output, or - for standard output"));
cl::list<std::string> types("types", cl::CommaSeparated, cl::value_desc("u32,f32+u32,..."),
                            cl::desc("Key types, with +u32 or +u64 for values (default: u32)"));
cl::list<std::string> operations("ops", cl::CommaSeparated, cl::value_desc("sort,..."),
                                 cl::desc("Operations (default: sort)"));
cl::list<std::string> algorithms(
    "algorithms", cl::CommaSeparated, cl::value_desc("bitonic,..."),
    cl::desc("Sort algorithms (default: all); with auto, none can be forced"));
cl::list<Addressing> addressings(
    "addressing", cl::CommaSeparated, cl::desc("How kernels reach memory; one or both"),
    cl::values(clEnumValN(Addressing::kAddresses, "addresses", "By device addresses (default)"),
               clEnumValN(Addressing::kBindings, "bindings", "Through storage-buffer bindings")));
cl::opt<Emit> emit(
    "emit", cl::init(Emit::kBundle), cl::desc("What to write"),
    cl::values(clEnumValN(Emit::kBundle, "bundle", "A bundle (default)"),
               clEnumValN(Emit::kC, "c", "The bundle as a C array, named after the output"),
               clEnumValN(Emit::kGlsl, "glsl", "The kernels, to read"),
               clEnumValN(Emit::kWgsl, "wgsl", "The kernels of a config for WebGPU, to read"),
               clEnumValN(Emit::kHeader, "header", "A GLSL header for your own shaders")));
cl::opt<unsigned> rows("rows", cl::value_desc("N"),
                       cl::desc("For a header: keys in each invocation (default: the slab's)"));
cl::opt<unsigned> subgroups("subgroups", cl::value_desc("N"),
                            cl::desc("For a header: of a workgroup (default: 128 invocations)"));
cl::opt<std::string> depfile("depfile", cl::value_desc("FILE"),
                             cl::desc("Also write the files read, as a Make rule"));
cl::opt<unsigned> threads("j", cl::Prefix, cl::value_desc("N"),
                          cl::desc("Threads (default: one for each core)"));

std::string symbol_for(const std::string& path) {
  if (is_stream(path) && !as_path(path).has_extension()) return "hotsort_bundle";
  std::string symbol = as_text(as_path(path).stem());
  for (char& letter : symbol) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '_';
  }
  return std::isalpha(static_cast<unsigned char>(symbol[0])) != 0 ? symbol : "bundle_" + symbol;
}

std::string escape_for_make(const std::string& path) {
  if (path.find_first_of("\r\n") != std::string::npos) {
    throw Error("--depfile cannot name a file that has a line break in its path.");
  }
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

std::string header_for(const Order& order) {
  if (order.configs.size() != 1 || order.types.size() != 1) {
    throw Error("A header is for one config and one type; generate one for each.");
  }
  for (const cl::opt<unsigned>* flag : {&rows, &subgroups}) {
    if (flag->getNumOccurrences() == 0 || *flag != 0) continue;
    throw Error("--", flag->ArgStr.str(), " must be at least 1.");
  }
  return make_glsl_header(order.configs[0], order.types[0], {rows, subgroups});
}

std::string kernels_for(const Order& order) {
  if (rows.getNumOccurrences() + subgroups.getNumOccurrences() > 0) {
    throw Error("--rows and --subgroups go with --emit=header.");
  }
  const std::deque<Target> targets = plan_targets(order);
  const BuildOptions options{threads};
  if (emit == Emit::kGlsl) return list_kernels(targets, options);
  if (emit == Emit::kWgsl) return list_wgsl_kernels(targets, options);
  const std::string bundle = build_bundle(targets, options);
  return emit == Emit::kC ? bundle_as_c(bundle, symbol_for(output)) : bundle;
}

std::string make_rule(const Order& order) {
  if (output == "-") throw Error("--depfile needs a file for its rule to name; give one with -o.");
  std::string rule = escape_for_make(output) + ":";
  for (const Config& config : order.configs) {
    for (const std::string& file : config.files) {
      if (!is_stream(file)) rule += " " + escape_for_make(file);
    }
  }
  return rule + "\n";
}

void check_output(const std::string& path, const Order& order) {
  const Place place(path, Direction::kWrite);
  for (const Config& config : order.configs) {
    for (const std::string& file : config.files) {
      if (llvm::sys::fs::is_regular_file(place.status) && place.same_as({file, Direction::kRead})) {
        throw Error("The output would replace the config ", file, ".");
      }
    }
  }
  check_writable(path);
}

void generate() {
  Order order{load_configs(configs)};
  const std::string rule = depfile.empty() ? "" : make_rule(order);
  check_output(output, order);
  if (!depfile.empty()) check_output(depfile, order);
  if (!types.empty()) order.types = types;
  if (!operations.empty()) order.operations = operations;
  if (!addressings.empty()) order.addressings = addressings;
  order.algorithms = algorithms;

  const std::string bytes = emit == Emit::kHeader ? header_for(order) : kernels_for(order);
  std::vector<OutputFile> files = {{output, bytes}};
  if (!depfile.empty()) files.push_back({depfile, rule});
  write_files(files);
}

}  // namespace
}  // namespace hotsort::gen

int main(int argc, char** argv) {
  return hotsort::run_program(
      argc, argv, "hotsort-gen",
      "Generates sorting kernels, and packs them into a bundle.\n\n"
      "A CONFIG is the path of a JSON file, a shipped name such as nvidia/hopper, or all.\n",
      hotsort::gen::generate);
}
