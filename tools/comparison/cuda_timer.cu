#include <vector>

#include "tools/comparison/cuda_timer.h"

namespace hotsort::comparison {
namespace {

// The time of one call, in each of `repeats` replays of `calls` calls. All are queued behind
// `burst` more, so that the host's pace is not timed.
std::vector<double> replay_us(const Call& call, int calls, int burst, int repeats) {
  const auto stream = own(cudaStreamDestroy, cudaStreamCreate);
  const auto graph = own(cudaGraphDestroy, [&](cudaGraph_t* made) {
    check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
    for (int i = 0; i < calls; ++i) call(stream.get());
    return cudaStreamEndCapture(stream.get(), made);
  });
  const auto replay = own(cudaGraphExecDestroy, [&](cudaGraphExec_t* made) {
    return cudaGraphInstantiateWithFlags(made, graph.get(), 0);
  });
  std::vector<std::shared_ptr<CUevent_st>> marks;
  for (int i = 0; i <= repeats; ++i) {
    marks.push_back(own(cudaEventDestroy, [](cudaEvent_t* made) { return cudaEventCreate(made); }));
  }

  for (int i = 0; i < burst; ++i) check(cudaGraphLaunch(replay.get(), stream.get()));
  for (int i = 0; i <= repeats; ++i) {
    check(cudaEventRecord(marks[i].get(), stream.get()));
    if (i < repeats) check(cudaGraphLaunch(replay.get(), stream.get()));
  }
  check(cudaStreamSynchronize(stream.get()));
  std::vector<double> times;
  for (int i = 0; i < repeats; ++i) {
    float ms = 0;
    check(cudaEventElapsedTime(&ms, marks[i].get(), marks[i + 1].get()));
    times.push_back(ms * 1000.0 / calls);
  }
  return times;
}

}  // namespace

double median_us(size_t count, const Call& call) {
  constexpr int kRepeats = 14, kDropped = 3;
  // The first burst raises the clocks, and later ones keep them up.
  static double burst_us = 300'000;
  const int calls = count <= 1 << 22 ? 20 : 1;
  const double replay_length_us = std::max(replay_us(call, calls, 1, 1).front() * calls, 10.0);
  std::vector<double> times =
      replay_us(call, calls, static_cast<int>(burst_us / replay_length_us) + 1, kRepeats);
  burst_us = 10'000;
  times.erase(times.begin(), times.begin() + kDropped);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace hotsort::comparison
