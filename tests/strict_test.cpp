// The shipped configs as they are, at their own subgroup sizes, on the strict device.
#include <gmock/gmock.h>

#include "gen/config/document.h"
#include "gen/support/error.h"
#include "tests/support/lavapipe.h"
#include "tests/support/shell.h"
#include "tools/harness/app_shader.h"
#include "tools/harness/buffer.h"

namespace hotsort::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// Two workgroups of two subgroups run each statement, with a pipeline barrier at an empty one.
// Returns what the device printed.
std::string complaint_about(const std::vector<std::string>& statements) {
  use_strict_device();
  const Gpu gpu(std::make_shared<Instance>());
  const Buffer memory(gpu, 1024);
  std::vector<AppShader> shaders;
  shaders.reserve(statements.size());
  for (const std::string& statement : statements) {
    const std::string coherence =
        statement.starts_with("/* Coherent */") ? "#define COHERENT_MEMORY\n" : "";
    shaders.emplace_back(gpu, concat(R"(#version 450
      #extension GL_KHR_shader_subgroup_arithmetic : require
      )",
                                     coherence, gen::shipped_templates().at("lib/memory.glsl"),
                                     R"(
      layout(local_size_x = 64) in;
      layout(push_constant) uniform Push { Address memory; };
      shared uint cells[64];
      #define own (gl_SubgroupID * 32u + gl_SubgroupInvocationID)
      #define global (gl_WorkGroupID.x * 64u + own)
      #define keep(word) store(memory, global, word)
      void main() {)",
                                     statement, "}"));
  }
  testing::internal::CaptureStderr();
  const std::string error = error_of([&] {
    gpu.run([&](VkCommandBuffer commands) {
      for (size_t i = 0; i < statements.size(); ++i) {
        if (statements[i].empty()) compute_barrier(commands);
        shaders[i].bind(commands, address_of(gpu, memory.whole()));
        vkCmdDispatch(commands, 2, 1, 1);
      }
    });
  });
  std::string complaint = testing::internal::GetCapturedStderr();
  EXPECT_EQ(error == "no error", complaint.empty()) << error;
  return complaint;
}

TEST(StrictDevice, StopsAtEachFaultButNotAtItsRepair) {
  struct Fault {
    std::vector<std::string> faulty, repaired;
    const char* complaint;
  };
  const std::string read_neighbour =
      "store(memory, global + 128u, load_word(memory, global ^ 1u));";
  const Fault faults[] = {
      {{"cells[own] = own; keep(cells[own ^ 1u]);"},
       {"cells[own] = own; subgroupBarrier(); keep(cells[own ^ 1u]);"},
       "read of .* shared memory races with the write"},
      {{"cells[own] = own; subgroupBarrier(); keep(cells[own ^ 32u]);"},
       {"cells[own] = own; barrier(); keep(cells[own ^ 32u]);"},
       "read of .* shared memory races with the write"},
      {{"keep(cells[own ^ 32u]); cells[own] = own;"},
       {"keep(cells[own ^ 32u]); barrier(); cells[own] = own;"},
       "write of .* shared memory races with the read"},
      {{"cells[0] = 1u; barrier(); keep(cells[0]);"},
       {"atomicOr(cells[0], 1u); barrier(); keep(cells[0]);"},
       "write of .* shared memory races with the write"},
      {{"store(memory, own, 1u);"}, {"keep(1u);"}, "races with the write of another workgroup"},
      {{"keep(1u);", "store(memory, global + 128u, load_word(memory, global));"},
       {"keep(1u);", "", "store(memory, global + 128u, load_word(memory, global));"},
       "read of .* device memory races with the write"},
      {{"keep(1u); groupMemoryBarrier(); barrier();" + read_neighbour},
       {"/* Coherent */ keep(1u); groupMemoryBarrier(); barrier();" + read_neighbour},
       "read of .* device memory races with the write"},
      {{"/* Coherent */ keep(1u); barrier(); groupMemoryBarrier();" + read_neighbour},
       {"/* Coherent */ keep(1u); memoryBarrierBuffer(); barrier();" + read_neighbour},
       "read of .* device memory races with the write"},
      {{"uint word = load_word(memory, global ^ 1u); memory_barrier(); keep(word);"},
       {"/* Coherent */ uint word = load_word(memory, global ^ 1u); memory_barrier(); keep(word);"},
       "write of .* device memory races with the read"},
      {{"store(memory, global + 129u, 1u);"},
       {"store(memory, global + 128u, 1u);"},
       "outside every buffer"},
      {{"keep(cells[own + 1u]);"}, {"keep(cells[own]);"}, "word 64 is outside a variable of 64"},
      {{"store(advance(memory, 1u), global / 2u, uvec2(1u));"},
       {"store(memory, global, uvec2(1u));"},
       "not a multiple of 8"},
      {{"if (own < 32u) barrier();"},
       {"if (gl_WorkGroupID.x == 0u) barrier();"},
       "not all of the workgroup need reach this barrier"},
      {{"if (own < 32u) { if (own == 1u) keep(0u); keep(subgroupAdd(own)); }"},
       {"if (own == 1u) keep(0u); keep(subgroupAdd(own));"},
       "not all of the subgroup need reach this operation"}};
  for (const Fault& fault : faults) {
    EXPECT_THAT(complaint_about(fault.faulty), ContainsRegex(fault.complaint)) << fault.faulty[0];
    EXPECT_EQ(complaint_about(fault.repaired), "") << fault.repaired[0];
  }
}

TEST(StrictDevice, StopsAtAnAddressThatIsGivenButNotUsed) {
  use_strict_device();
  const Gpu gpu(std::make_shared<Instance>());
  const AppShader shader(
      gpu, concat("#version 450\n", gen::shipped_templates().at("lib/memory.glsl"), R"(
      layout(local_size_x = 32) in;
      layout(push_constant) uniform Push { Address memory; };
      void main() { if (gl_WorkGroupID.x > 0u) store(memory, 0u, 0u); })"));
  testing::internal::CaptureStderr();
  EXPECT_THROW(gpu.run([&](VkCommandBuffer commands) {
    shader.bind(commands, uint64_t{0});
    vkCmdDispatch(commands, 1, 1, 1);
  }),
               Error);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("0x0 is outside every buffer"));
}

class Strict : public testing::TestWithParam<std::string> {};

// Generation takes most of the time, so these are the types whose kernels other tests make too.
TEST_P(Strict, ConfigGivesTheReferenceResults) {
  use_strict_device();
  const Shell shell;
  const std::string check = "hotsort check --cases=3 --max-count=30000 --config=" + GetParam();
  std::vector<std::string> choices = {" --ops=sort --types=u32+u32"};
  if (std::getenv("HOTSORT_TEST_THOROUGH") != nullptr) {
    choices = {""};
  } else if (GetParam() == "nvidia/hopper" || GetParam().starts_with("amd/")) {
    choices.emplace_back(" --types=u32");
  }
  for (const std::string& choice : choices) {
    EXPECT_THAT(shell.ok(check + choice),
                testing::AllOf(HasSubstr("strict device"), HasSubstr(GetParam() + " ")));
  }
}

INSTANTIATE_TEST_SUITE_P(Shipped, Strict, testing::ValuesIn(gen::shipped_config_names()),
                         [](const auto& info) { return test_name(info.param); });

}  // namespace
}  // namespace hotsort::test
