#include "tools/harness/runner.h"

#include <iterator>

namespace hotsort::tools {

void Runner::lay_out(const ReadySorter& sorter) {
  std::vector<Array> all;
  std::vector<Placed> places;
  for (size_t i = 0; i < case_count(); ++i) {
    std::vector<Array> own = arrays_of(i, sorter);
    places.emplace_back(gpu_, sorter, arrays_, all.size(), all.size() + own.size());
    std::move(own.begin(), own.end(), std::back_inserter(all));
  }
  arrays_.lay_out(std::move(all));
  places_ = std::move(places);
  sorter_ = &sorter;
}

void Runner::use(const ReadySorter& sorter) {
  lay_out(sorter);
  commands_.reset();
  call_ = make_call(sorter, places_);
  commands_.emplace(gpu_, [&](VkCommandBuffer commands) {
    call_.before(commands);
    call_.work(commands);
    call_.after(commands);
  });
}

void Runner::upload() {
  lay_out(*sorter_);  // The cases may have changed.
  arrays_.upload();
}

void Runner::verify() {
  check_guards();
  for (size_t i = 0; i < case_count(); ++i) verify_case(i);
}

void Runner::keep_only_arrays() {
  commands_.reset();
  call_ = {};
  arrays_.free_scratch();
}

}  // namespace hotsort::tools
