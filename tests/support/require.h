#pragma once

#include <cstdio>
#include <cstdlib>

namespace hotsort::test {

// An assertion for code that also runs in fuzzers, which notice only a crash.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "A promise is broken: %s\n", promise);
  std::abort();
}

}  // namespace hotsort::test
