#pragma once

#include <cstddef>
#include <functional>

namespace hotsort {

// Runs work(0) to work(count - 1) on up to `threads` threads; 0 means one for each core. After an
// exception no more items begin, and that of the lowest item is thrown, whatever the timing.
void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work);

}  // namespace hotsort
