#include "tools/operations/gather/case.h"

#include "tools/operations/sort/random_cases.h"

namespace hotsort::tools {

std::vector<Array> GatherCase::arrays(const ReadySorter& /*sorter*/) const {
  const uint64_t out_words = indices.size() * element_words;
  if (out_words > UINT32_MAX / 4) {
    throw Error("The output would have ", out_words * 4,
                " bytes, but an array must be under 4 GiB.");
  }
  std::vector<Array> arrays = {
      Array::input("elements_in", 4, words.bytes),
      partly_written("elements_out", 4, out_words, live_count() * element_words),
      Array::input("indices", 4, indices.bytes), Array::word("device_count", device_count),
      Array::scratch(0)};
  arrays[0].alignment = in_alignment;
  arrays[1].alignment = out_alignment;
  return arrays;
}

Call GatherCase::call(const ReadySorter& sorter, std::span<const GatherCase> cases,
                      std::span<const Placed> places) {
  std::vector<HotSortGather> requests;
  for (size_t i = 0; i < cases.size(); ++i) {
    HotSortGather& request = requests.emplace_back(sized<HotSortGather>());
    request.flags = cases[i].device_count ? HOTSORT_GATHER_COUNT_ON_DEVICE : 0;
    request.count = static_cast<uint32_t>(cases[i].indices.size());
    request.element_bytes = cases[i].element_words * 4;
    request.elements_in = places[i].memory("elements_in");
    request.indices = places[i].memory("indices");
    request.elements_out = places[i].memory("elements_out");
    request.device_count = places[i].memory("device_count");
  }
  return {recording(sorter, std::move(requests))};
}

std::string GatherCase::describe() const {
  return concat("gather of ", indices.size(), " (", live_count(), " live) among ",
                words.size() / element_words, " elements of ", element_words, " words");
}

void GatherCase::verify(const Placed& placed) const {
  expect_same("words", placed.read_written("elements_out"), reference_gather(*this));
}

Column reference_gather(const GatherCase& job) {
  const uint64_t width = job.element_words, input_count = job.words.size() / width;
  return Column::generate(4, job.live_count() * width, [&](size_t i) {
    const uint64_t index = job.indices[i / width];
    return index < input_count ? job.words[index * width + i % width] : 0;
  });
}

GatherCase random_gather_case(Random& random, const ElementType& /*type*/, size_t count) {
  // Large elements come with fewer indices, so that `count` is about the output's words.
  uint32_t width = random.one_in(2) ? 1U << random.below(4) : 1 + random_count(random, 300);
  if (random.one_in(4)) width = 1;
  const size_t outputs = (count + width - 1) / width;
  const size_t inputs = random_count(random, 2 * outputs + 1);
  // Past the end lie the next element, and those whose offsets would wrap into the array.
  const auto index = [&](size_t) -> uint64_t {
    if (!random.one_in(16)) return random.below(inputs + 1);
    return random.one_in(2) ? UINT32_MAX : 1U << (24 + random.below(8));
  };
  // The input may end within an element.
  const size_t words = inputs * width + random.below(width);
  return {.words = Column::generate(4, words, [&](size_t) { return random.bits(); }),
          .element_words = width,
          .indices = Column::generate(4, outputs, index),
          .device_count = random_device_count(random, outputs),
          .in_alignment = 4U << random.below(4),
          .out_alignment = 4U << random.below(4)};
}

std::vector<TimedCase<GatherCase>> timed_gathers() {
  std::vector<TimedCase<GatherCase>> cases;
  // Indices are random over the whole array, or only among neighbours.
  for (const auto& [name, reach] :
       {std::pair("gather", UINT32_MAX), std::pair("gather-near", 256U)}) {
    cases.push_back({name, [reach = uint64_t{reach}](const ElementType& type, uint64_t count) {
                       const uint32_t width = (type.key_bytes() + type.value_bytes + 3) / 4;
                       const auto index = [&](size_t i) {
                         return (i + scramble(~i) % std::min(reach, count)) % count;
                       };
                       return GatherCase{Column::generate(4, count * width, scramble), width,
                                         Column::generate(4, count, index)};
                     }});
  }
  return cases;
}

}  // namespace hotsort::tools
