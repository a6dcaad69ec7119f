// Compiled kernels on disk, named by a hash of their source. Each file ends in its checksum.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

#include <cstring>

#include "gen/compile/compiler.h"
#include "gen/support/error.h"
#include "gen/support/files.h"
#include "gen/support/paths.h"
#include "runtime/format/bundle.h"

namespace hotsort::gen {
namespace {

uint32_t checksum_of(const Spirv& spirv) {
  return static_cast<uint32_t>(format::checksum({spirv.data(), spirv.size()}));
}

// Empty if the file is absent or damaged.
Spirv load(const std::string& path) try {
  const std::string bytes = read_file(path);
  Spirv spirv(bytes.size() / 4);
  if (spirv.empty()) return {};
  std::memcpy(spirv.data(), bytes.data(), spirv.size() * 4);
  const uint32_t stored = spirv.back();
  spirv.pop_back();
  return stored == checksum_of(spirv) ? spirv : Spirv();
} catch (const Error&) {
  return {};
}

bool store(const std::string& path, Spirv spirv) try {
  std::filesystem::create_directories(as_path(path).parent_path());
  spirv.push_back(checksum_of(spirv));
  write_files(
      {{path, std::string_view(reinterpret_cast<const char*>(spirv.data()), spirv.size() * 4)}});
  return true;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

Spirv compile_shader_cached(const std::string& glsl, const std::string& folder) {
  if (folder.empty()) return compile_shader(glsl);
  const std::string key = compiler_identity() + glsl;
  const std::string path =
      folder + "/" + llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(key)), true);
  Spirv spirv = load(path);
  if (spirv.empty()) {
    spirv = compile_shader(glsl);
    store(path, spirv);
  }
  return spirv;
}

}  // namespace hotsort::gen
