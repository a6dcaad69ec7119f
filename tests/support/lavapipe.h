// Sorters on Mesa's CPU driver, under the validation layer. Any message from it fails the test.
#pragma once

#include <gtest/gtest.h>

#include "tools/harness/sorter_source.h"

namespace hotsort::test {

using namespace tools;  // NOLINT(google-build-using-namespace)

// Sets the environment of this process and its children: lavapipe alone, reporting `lanes` lanes,
// with caches in the build folder, or in $HOTSORT_TEST_CACHE. Above 16 lanes it lies, and runs 16.
void use_lavapipe(uint32_t lanes = 8);

// The same with the strict device in its place.
void use_strict_device();

// The driver reads its width once, so one process can have only one.
std::shared_ptr<const Instance> validated_instance(uint32_t lanes = 8,
                                                   uint32_t api_version = VK_API_VERSION_1_3);

// A shipped name, or else JSON text, which may extend one.
gen::Config test_config(const std::string& name_or_json);

// Through the cache of compiled kernels.
std::string make_bundle(const gen::Order& order);

// A device, and sorters on it. Its lanes are the config's, or 4 if that emulates other than 8.
class Rig {
 public:
  enum Driver { kLavapipe, kStrictDevice };

  explicit Rig(const std::string& config = "generic/subgroup8", Driver driver = kLavapipe,
               const GpuOptions& options = {});

  const Gpu& gpu() const { return gpu_; }
  ReadySorter sorter(const std::string& type, const std::string& algorithm = "auto") const;
  ReadySorter sorter(const std::string& type, format::Operation operation) const;

  // The operation's suite of `hotsort check`.
  void check(const ReadySorter& sorter, uint32_t max_count, uint32_t random_cases) const;

 private:
  ReadySorter make(const SorterSpec& spec) const;

  gen::Config config_;
  Gpu gpu_;
};

// The sentence that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

// For the names of parameterized tests: letters and digits stay, the rest become underscores.
std::string test_name(std::string text);

}  // namespace hotsort::test
