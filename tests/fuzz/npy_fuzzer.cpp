// Any bytes as a .npy file.
#include "gen/support/error.h"
#include "tests/support/require.h"
#include "tools/harness/npy.h"

namespace hotsort::test {
namespace {

using namespace tools;  // NOLINT(google-build-using-namespace)

void check(const NpyArray& array) {
  uint64_t count = 1;
  for (const uint64_t extent : array.shape) count *= extent;
  require(count * array.elements.width == array.elements.bytes.size(), "The shape is the data's.");
  const NpyArray again = parse_npy("again.npy", npy_bytes(array));
  require(again.type_name() == array.type_name() && again.shape == array.shape &&
              again.elements == array.elements,
          "What is written reads back the same.");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  const NpyArray array = parse_npy("fuzzed.npy", {data, data + size});
  check(array);
  constexpr uint32_t kLimit = 1000;
  for (const uint32_t offset : offsets_of("fuzzed.npy", array, kLimit)) {
    require(offset <= kLimit, "An offset is within its limit.");
  }
  key_type_of("fuzzed.npy", array);
  return 0;
} catch (const Error& error) {
  require(std::string_view(error.what()).starts_with("fuzzed.npy"), "A refusal names the file.");
  return 0;
}

}  // namespace hotsort::test
