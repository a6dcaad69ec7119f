#include "tools/harness/check.h"
#include "gen/support/error.h"
#include "tools/operations/jobs/model.h"
#include "tools/operations/jobs/random_script.h"
#include "tools/operations/jobs/script_run.h"

namespace hotsort::tools {
namespace {

// A case is a frame. Those of one script share a queue, with no reset between them.
size_t run(const Gpu& gpu, const ReadySorter& sorter, const CheckEffort& effort) {
  constexpr uint32_t kFrames = 3;
  Random random(effort.seed);
  const AppShader shader = script_shader(gpu);
  size_t cases = 0;
  do {
    const Script script = random_script(random, sorter.spec.type, effort.max_count, kFrames);
    QueueModel model(script, sorter.spec.type);
    ScriptRun device(gpu, sorter, shader, script);
    device.reset();
    for (uint32_t frame = 0; frame < kFrames; ++frame, ++cases) try {
        expect_same(device.frame(), model.frame());
      } catch (const Error& error) {
        throw Error("Script ", cases / kFrames, ", frame ", frame, ": ", error.what());
      }
  } while (cases < effort.random_cases);
  return cases;
}

const bool registered = register_check(
    format::Operation::kJobs, {{"u32", "u64", "u32+u32", "u64+u32", "u32+u64", "u64+u64"}, run});

}  // namespace
}  // namespace hotsort::tools
