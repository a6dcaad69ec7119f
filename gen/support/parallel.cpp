#include "gen/support/parallel.h"

#include <llvm/Support/Threading.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace hotsort {

void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
  if (threads == 0) threads = llvm::hardware_concurrency().compute_thread_count();
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t item = next++; item < count; item = next++) {
      try {
        work(item);
      } catch (...) {
        failures[item] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::thread> others;
  for (size_t i = 1; i < threads && i < count; ++i) others.emplace_back(drain);
  drain();
  for (std::thread& other : others) other.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace hotsort
