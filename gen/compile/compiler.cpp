#include "gen/compile/compiler.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.hpp>

#include "gen/support/error.h"

namespace hotsort::gen {
namespace {

constexpr spv_target_env kEnvironment = SPV_ENV_VULKAN_1_1;

// Drivers leave nested [[unroll]] loops rolled, and a register array that is indexed in a loop then
// lives in memory, at nine times the cost. So this list inlines, unrolls and splits arrays into
// registers, and leaves finer work to the driver. Unrolling runs twice, for loops whose bounds
// become constant only in the first round.
const std::vector<std::string>& passes() {
  static const std::vector<std::string> list = [] {
    const std::vector<std::string> fold = {"--ccp", "--simplify-instructions",
                                           "--eliminate-dead-branches", "--merge-blocks"};
    const std::vector<std::string> to_registers = {
        "--convert-local-access-chains", "--eliminate-local-single-block",
        "--eliminate-local-single-store", "--ssa-rewrite", "--eliminate-dead-code-aggressive"};
    const std::vector<std::vector<std::string>> stages = {
        {"--eliminate-dead-branches", "--merge-return", "--inline-entry-points-exhaustive",
         "--eliminate-dead-functions", "--private-to-local", "--scalar-replacement=0"},
        to_registers,
        fold,
        {"--loop-unroll"},
        fold,
        {"--loop-unroll"},
        fold,
        {"--scalar-replacement=0"},
        to_registers,
        fold,
        {"--vector-dce", "--redundancy-elimination", "--eliminate-dead-code-aggressive"}};
    std::vector<std::string> all;
    for (const auto& stage : stages) all.insert(all.end(), stage.begin(), stage.end());
    return all;
  }();
  return list;
}

spvtools::MessageConsumer collect_into(std::string& log) {
  return
      [&log](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level <= SPV_MSG_ERROR) log += message;
      };
}

Spirv translate(const std::string& glsl) {
  static const bool initialized = glslang::InitializeProcess();
  glslang::TShader shader(EShLangCompute);
  const char* text = glsl.c_str();
  shader.setStrings(&text, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const auto first_line = [](const std::string& log) { return log.substr(0, log.find('\n')); };
  if (!initialized || !shader.parse(GetDefaultResources(), 450, false, messages)) {
    throw Error(first_line(shader.getInfoLog()));
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) throw Error(program.getInfoLog());
  Spirv spirv;
  glslang::SpvOptions options;
  options.generateDebugInfo = glsl.ends_with(kKeepLines);
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), spirv, &options);
  return spirv;
}

Spirv optimize(const Spirv& spirv, const std::vector<std::string>& flags) {
  std::string log;
  spvtools::Optimizer optimizer(kEnvironment);
  optimizer.SetMessageConsumer(collect_into(log));
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Spirv optimized;
  if (!optimizer.RegisterPassesFromFlags(flags) ||
      !optimizer.Run(spirv.data(), spirv.size(), &optimized, options)) {
    throw Error("the optimizer failed: ", log);
  }
  return optimized;
}

// The first instruction after the capabilities, which is where extensions are declared.
Spirv::iterator after_capabilities(Spirv& spirv) {
  constexpr ptrdiff_t kHeaderWords = 5;
  auto at = spirv.begin() + kHeaderWords;
  while ((*at & spv::OpCodeMask) == spv::OpCapability) at += *at >> spv::WordCountShift;
  return at;
}

}  // namespace

Spirv compile_shader(const std::string& glsl) {
  // Most passes do nothing beside an extension that is not on their lists, and SPIRV-Tools 2023
  // lacks SPV_KHR_physical_storage_buffer there. So the declarations are set aside meanwhile.
  Spirv spirv = translate(glsl);
  const auto first = after_capabilities(spirv);
  auto last = first;
  while ((*last & spv::OpCodeMask) == spv::OpExtension) last += *last >> spv::WordCountShift;
  const Spirv extensions(first, last);
  spirv.erase(first, last);
  spirv = optimize(spirv, passes());
  spirv.insert(after_capabilities(spirv), extensions.begin(), extensions.end());
  return spirv;
}

Spirv strip_names(const Spirv& spirv) {
  Spirv stripped = optimize(spirv, {"--strip-debug", "--compact-ids"});
  std::string log;
  spvtools::SpirvTools tools(kEnvironment);
  tools.SetMessageConsumer(collect_into(log));
  if (!tools.Validate(stripped)) throw Error("the SPIR-V is not valid: ", log);
  return stripped;
}

std::string compiler_identity() {
  return concat(glslang::GetGlslVersionString(), spvSoftwareVersionDetailsString(), join(passes()));
}

}  // namespace hotsort::gen
